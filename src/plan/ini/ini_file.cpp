#include "plan/ini/ini_file.hpp"

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "plan/ini/keys.hpp"
#include "plan/ini/settings.hpp"
#include "plan/ini/xrt_reader.hpp"

namespace aieutil::settings {
namespace {

/// Text pasted from a web page has no-break spaces where the blanks were.
constexpr std::string_view no_break_space = "\xC2\xA0";

class IniReader {
 public:
  IniReader(std::string file, Diagnostics& diagnostics) : file_(std::move(file)), diagnostics_(diagnostics) {}

  void check_encoding(std::string_view encoding, std::string_view bytes) {
    if (encoding == "UTF-8") {
      drops_file({file_, 1, 1}, "the file starts with a byte order mark", "save it as UTF-8 without one");
    } else if (!encoding.empty()) {
      drops_file({file_, 1, 1}, "the file is UTF-16", "save it as UTF-8");
    } else if (bytes.find('\n') == std::string_view::npos && trim(bytes).find('\r') != std::string_view::npos) {
      drops_file({file_, 1, 1}, "the lines end in a carriage return alone", "save it with LF or CRLF");
    }
  }

  void read_line(std::string_view text, std::uint32_t number) {
    if (text.find('\0') != std::string_view::npos) throw Error("{} is not an xrt.ini: it is not text", file_);
    Phrase whole{.text = std::string(text), .at = {file_, number, 1}};
    replace_no_break_spaces(whole);
    const Phrase line = part_of(whole, trim(whole.text));
    if (line.text.empty() || line.text.starts_with('#') || line.text.starts_with(';')) return;
    if (line.text.starts_with("//")) {
      // With an '=' in it, XRT takes the line for a key that it has no use for.
      if (line.text.find('=') == std::string::npos) drops_file(line.at, "'//' starts no comment", "write '#'");
    } else if (line.text.starts_with('[')) {
      read_header(line);
    } else if (const std::size_t equals = line.text.find('='); equals != std::string::npos) {
      read_setting(line, equals);
    } else {
      read_line_without_equals(line);
    }
  }

  /// Also parse it as XRT does, in case XRT rejects something that the checks above miss.
  std::vector<IniSection> finish(const std::string& bytes) && {
    const std::optional<XrtRejection> rejection = xrt_rejection(bytes);
    if (rejection && !dropped_) drops_file({file_, rejection->line, 1}, rejection->reason, "mend this line");
    return std::move(sections_);
  }

 private:
  void drops_file(Location at, std::string_view fault, std::string_view remedy) {
    dropped_ = true;
    diagnostics_.warning(std::move(at), fmt::format("{}, so XRT would ignore the whole file; {}", fault, remedy));
  }

  void replace_no_break_spaces(Phrase& line) {
    std::size_t at = line.text.find(no_break_space);
    if (at < line.text.find('#')) {
      diagnostics_.warning(line.at, "XRT would misread this line, which has a no-break space; write a plain blank");
    }
    for (; at != std::string::npos; at = line.text.find(no_break_space, at)) line.text[at] = line.text[at + 1] = ' ';
  }

  void read_header(const Phrase& line) {
    const std::size_t end = line.text.find(']');
    if (end == std::string::npos) drops_file(line.at, "the ']' is missing", "add it");
    Phrase name = part_of(line, trim(std::string_view(line.text).substr(0, end).substr(1)));
    if (filled_sections_.contains(name.text)) {
      drops_file(line.at, fmt::format("the section {} is repeated", quote(name.text)), "merge the two");
    }
    sections_.push_back({.name = std::move(name)});
    section_keys_.clear();
  }

  void read_setting(const Phrase& line, std::size_t separator) {
    const std::string_view text = line.text;
    Phrase key = part_of(line, trim(text.substr(0, separator)));
    if (key.text.empty()) return unreadable(line, "there is no key before the '='");
    if (!section_keys_.insert(key.text).second) {
      drops_file(key.at, fmt::format("the key {} is repeated", quote(key.text)), "keep one");
    }
    IniSection& section = sections_.back();
    if (section.settings.empty()) filled_sections_.insert(section.name.text);
    section.settings.push_back({.key = std::move(key), .value = {part_of(line, trim(text.substr(separator + 1)))}});
  }

  void read_line_without_equals(const Phrase& line) {
    const std::size_t separator = line.text.find_first_of(": \t");
    if (separator != std::string::npos && !sections_with(line.text.substr(0, separator)).empty()) {
      drops_file(line.at, "the line has no '='", "write KEY = VALUE");
      const std::size_t next = line.text.find_first_not_of(" \t", separator);
      read_setting(line, line.text[next] == ':' ? next : separator);
      std::string& key = sections_.back().settings.back().key.text;
      key.resize(std::min(key.size(), separator));
    } else if (continues_list(line)) {
      drops_file(line.at, "a value cannot go on in the next line", "join the lines");
      sections_.back().settings.back().value.push_back(line);
    } else {
      unreadable(line, fmt::format("expected KEY = VALUE, found {}", quote(line.text)));
    }
  }

  [[nodiscard]] bool continues_list(const Phrase& line) const {
    const std::vector<IniSetting>& settings = sections_.back().settings;
    if (settings.empty() || line.text.find(':') == std::string::npos) return false;
    const std::string& before = settings.back().value.back().text;
    return before.empty() || before.ends_with(';') || before.ends_with('\\');
  }

  /// Among our own settings such a line may have been meant to change what is measured.
  void unreadable(const Phrase& line, std::string_view fault) {
    if (!find_section(sections_.back().name.text)) return drops_file(line.at, fault, "start a comment with '#'");
    dropped_ = true;
    diagnostics_.error(line.at, fmt::format("{}; XRT would ignore the whole file", fault));
  }

  std::string file_;
  Diagnostics& diagnostics_;
  std::vector<IniSection> sections_{1};
  std::set<std::string> filled_sections_;
  std::set<std::string> section_keys_;
  bool dropped_ = false;
};

}  // namespace

std::vector<IniSection> read_ini(const SharedSource& source, Diagnostics& diagnostics) {
  const std::string bytes = source->read_all(ini_limit, "an xrt.ini");
  IniReader reader(source->name(), diagnostics);
  refuse_unmarked_utf16(*source);
  reader.check_encoding(marked_encoding(*source), bytes);
  LineReader lines(memory_source(source->name(), bytes));
  while (const std::optional<std::string_view> line = lines.next()) {
    reader.read_line(*line, static_cast<std::uint32_t>(lines.line_number()));
  }
  return std::move(reader).finish(bytes);
}

Phrase part_of(const Phrase& whole, std::string_view part) {
  Phrase result{.text = std::string(part), .at = whole.at, .read_by_xrt = whole.read_by_xrt};
  if (result.at.column != 0) result.at.column += static_cast<std::uint32_t>(part.data() - whole.text.data());
  return result;
}

}  // namespace aieutil::settings
