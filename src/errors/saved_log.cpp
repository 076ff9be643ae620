#include "errors/saved_log.hpp"

#include <algorithm>
#include <iterator>

#include "base/text_source.hpp"
#include "boards/error_nodes.hpp"
#include "boards/kernel_log.hpp"
#include "boards/log_time.hpp"
#include "boards/scan.hpp"

namespace aieutil::errors {
namespace {

/// An application may fill a console for a long time before the kernel says anything.
constexpr std::size_t recognition_window = 1 << 20;

/// Gives lines as the kernel wrote them: without the colours of dmesg and journalctl, or a web page's no-break spaces.
class PlainLines {
 public:
  explicit PlainLines(SharedSource source) : lines_(std::move(source)) {}

  [[nodiscard]] std::optional<std::string_view> next() {
    const std::optional<std::string_view> line = lines_.next();
    if (!line || (line->find('\x1b') == std::string_view::npos && line->find('\xA0') == std::string_view::npos))
      return line;
    plain_.clear();
    for (std::string_view rest = *line; !rest.empty();) {
      if (rest.starts_with("\x1b[")) {
        rest.remove_prefix(std::min(rest.find_first_not_of("0123456789;?", 2), rest.size() - 1) + 1);
      } else if (rest.starts_with(no_break_space)) {
        plain_ += ' ';
        rest.remove_prefix(no_break_space.size());
      } else {
        plain_ += rest.front();
        rest.remove_prefix(1);
      }
    }
    return plain_;
  }

 private:
  static constexpr std::string_view no_break_space = "\xC2\xA0";

  LineReader lines_;
  std::string plain_;
};

bool is_kernel_line(std::string_view line) {
  const boards::LineTime time = boards::time_of_line(line);
  if (time.uptime) return true;
  const bool is_dated = time.wall_time || !time.local_time.empty();
  if (is_dated && (line.starts_with('[') || boards::mentions(line, "kernel:"))) return true;
  const std::optional<boards::PhraseMatch> match = boards::find_phrase(line);
  return match && match->phrase != boards::Phrase::xdna_module && match->phrase != boards::Phrase::xdna_category;
}

/// XRT's codes leave their top 16 bits clear.
bool has_only_codes(const boards::NodeErrors& node, std::uint64_t least) {
  return !node.problem && std::ranges::all_of(node.records, [&](const ErrorRecord& record) {
    return *record.code >= least && *record.code >> 48U == 0;
  });
}

}  // namespace

std::optional<ErrorLog> read_saved_node(const SharedSource& source) {
  constexpr std::size_t largest_node = 4096;
  if (source->size() > largest_node) return std::nullopt;
  const std::string bytes = source->head(largest_node);
  boards::NodeErrors node = boards::parse_xocl_errors(bytes);
  const bool is_xocl = has_only_codes(node, 1) && bytes.compare(1, 7, std::string(7, '\0')) == 0;
  if (!is_xocl) {
    node = boards::parse_zocl_errors(bytes);
    // Each of zocl's codes has a class, which tells it from other columns of numbers.
    if (node.records.empty() || !has_only_codes(node, std::uint64_t{1} << 40U)) return std::nullopt;
  }
  ErrorLog log;
  boards::add_source(log, source->name(), std::move(node));
  return log;
}

bool looks_like_kernel_log(const Source& source) {
  std::string head = source.head(recognition_window);
  const Encoding encoding = detect_encoding(head);
  if (encoding == Encoding::utf16_little || encoding == Encoding::utf16_big) head.resize(head.size() / 2 * 2);
  PlainLines lines(memory_source(source.name(), std::move(head)));
  while (const std::optional<std::string_view> line = lines.next()) {
    if (is_kernel_line(*line)) return true;
  }
  return false;
}

ErrorLog read_kernel_log(const SharedSource& source) {
  boards::KernelLogParser parser(source->name());
  PlainLines lines(source);
  while (const std::optional<std::string_view> line = lines.next()) parser.add_line(*line);
  return std::move(parser).finish();
}

void merge(ErrorLog& log, ErrorLog more) {
  if (log.records.empty()) std::swap(log.records, more.records);
  std::ranges::move(more.records, std::back_inserter(log.records));
  std::ranges::move(more.sources, std::back_inserter(log.sources));
  log.design_loaded = std::max(log.design_loaded, more.design_loaded);
  log.read_at = std::max(log.read_at, more.read_at);
  if (!log.boot_time) log.boot_time = more.boot_time;
}

}  // namespace aieutil::errors
