#include "plan/ini/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "plan/ini/ini_file.hpp"
#include "plan/ini/xrt_reader.hpp"

namespace aieutil::settings {
namespace {

constexpr std::uint64_t largest_size = std::uint64_t{1} << 40;
/// Two chained counters of 32 bits reach further, but no one waits for a month.
constexpr double longest_delay_seconds = 1e6;

struct QuotePair {
  std::string_view open;
  std::string_view close;
};
constexpr auto quote_pairs = std::to_array<QuotePair>({{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}});

struct TimeUnit {
  std::string_view name;
  double seconds;
};
constexpr auto time_units = std::to_array<TimeUnit>({{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}});

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// A ';' also separates the entries of a list. What follows it is prose if it has no ':', or has two words in a row.
bool is_prose(std::string_view text) {
  text = trim(text);
  if (text.find(':') == std::string_view::npos) return !text.empty() && text != "\\";
  constexpr std::string_view joints = ":,{}+- \t";
  bool after_word = false;
  bool after_gap = false;
  for (const char letter : text) {
    const bool in_word = joints.find(letter) == std::string_view::npos;
    if (in_word && after_word && after_gap) return true;
    after_gap = is_blank(letter);
    if (!after_gap) after_word = in_word;
  }
  return false;
}

/// Just past the closing quote; 0 if the text is not in quotes.
std::size_t quoted_length(std::string_view text) {
  for (const auto& [open, close] : quote_pairs) {
    const std::size_t end = text.starts_with(open) ? text.find(close, open.size()) : std::string_view::npos;
    if (end != std::string_view::npos) return end + close.size();
  }
  return 0;
}

std::size_t comment_start(std::string_view text, const Key& key) {
  const std::size_t from = quoted_length(text);
  const std::size_t marked = std::min(text.find('#', from), text.find("//", from));
  text = text.substr(0, marked);
  for (std::size_t at = text.find(';', from); at != std::string_view::npos; at = text.find(';', at + 1)) {
    if (!key.is_list() || from != 0) return at;
    const std::string_view next = text.substr(at + 1, text.find(';', at + 1) - at - 1);
    const bool set_apart = (at != 0 && is_blank(text[at - 1])) || (!next.empty() && is_blank(next.front()));
    if (set_apart && is_prose(next)) return at;
  }
  return marked;
}

/// The digits, and the unit after them in lower case.
std::pair<std::string, std::string> number_and_unit(std::string_view text) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  return {std::string(text.substr(0, end)), to_lower(trim(text.substr(end)))};
}

std::nullopt_t not_a(std::string_view wanted, const Phrase& value, Diagnostics& diagnostics) {
  diagnostics.error(value.at, fmt::format("expected {}, found {}", wanted, quote(value.text)));
  return std::nullopt;
}

void xrt_takes_default(const Phrase& value, std::string_view instead, Diagnostics& diagnostics) {
  warn_about_xrt(value,
                 fmt::format("XRT would not understand {} and take its default; write {}", quote(value.text), instead),
                 diagnostics);
}

/// For a key in microseconds, a time with its unit.
std::optional<std::uint64_t> parse_microseconds(std::string_view text) {
  const auto [digits, unit] = number_and_unit(text);
  const auto* known = std::ranges::find(time_units, unit, &TimeUnit::name);
  const std::optional<double> count = parse_real(digits);
  if (known == time_units.end() || !count) return std::nullopt;
  const double exact = *count * known->seconds * 1e6;
  if (exact > UINT32_MAX || std::abs(exact - std::round(exact)) > 1e-6) return std::nullopt;
  return std::llround(exact);
}

}  // namespace

Phrase bare_value(const Phrase& written, const Key& key, Diagnostics& diagnostics) {
  std::string_view text = written.text;
  if (key.kind == ValueKind::text) return written;
  if (const std::size_t comment = comment_start(text, key); comment != std::string_view::npos) {
    const Phrase remark = part_of(written, text.substr(comment));
    // XRT never sees a `--set`, but there a comment is more likely a slip, so it is named all the same.
    diagnostics.warning(remark.at, fmt::format("{} is taken as a comment, but XRT would take it as part of the value; "
                                               "put it on a line of its own",
                                               quote(remark.text)));
    text = trim(text.substr(0, comment));
  }
  for (const auto& [open, close] : quote_pairs) {
    if (text.size() < open.size() + close.size() || !text.starts_with(open) || !text.ends_with(close)) continue;
    if (open != "\"" || key.kind == ValueKind::flag || key.kind == ValueKind::number) {
      warn_about_xrt(written, "XRT would take the quotes as part of the value and drop the setting; remove them",
                     diagnostics);
    }
    text = trim(text.substr(open.size(), text.size() - open.size() - close.size()));
    break;
  }
  if (key.is_list() && text.ends_with('\\')) text.remove_suffix(1);
  return part_of(written, text);
}

std::string without_blanks(std::string_view text) {
  std::string result(text);
  std::erase_if(result, is_blank);
  return result;
}

std::optional<bool> parse_flag(std::string_view text) {
  const std::string word = to_lower(text);
  if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "off" || word == "no" || word == "0") return false;
  return std::nullopt;
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  if (const std::optional<std::uint64_t> plain = parse_unsigned(text)) return plain;
  const auto [digits, unit] = number_and_unit(text);
  const std::optional<std::uint64_t> count = parse_unsigned(digits);
  if (!count || unit.empty()) return std::nullopt;
  if (unit == "b") return count;
  const std::size_t power = std::string_view("kmg").find(unit.front());
  const std::string_view rest = std::string_view(unit).substr(1);
  if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) return std::nullopt;
  const std::size_t shift = 10 * (power + 1);
  return *count > UINT64_MAX >> shift ? std::nullopt : std::optional(*count << shift);
}

std::optional<bool> read_flag(const Phrase& value, Diagnostics& diagnostics) {
  const std::optional<bool> flag = parse_flag(value.text);
  if (!flag) return not_a("true or false", value, diagnostics);
  // In the environment XRT takes only the word `true` as true.
  const bool in_file = value.at.line != 0;
  if ((in_file ? xrt_flag(value.text) : value.text == "true") != flag) {
    xrt_takes_default(value, *flag ? "true" : "false", diagnostics);
  }
  return flag;
}

std::optional<std::uint32_t> read_number(const Phrase& value, const Key& key, Diagnostics& diagnostics) {
  const std::string_view text = value.text;
  std::optional<std::uint64_t> number = parse_unsigned(text.substr(text.starts_with('+') ? 1 : 0));
  if (!number && key.name.ends_with("_us")) number = parse_microseconds(text);
  if (!number || *number > UINT32_MAX) return not_a("a whole number from 0 to 4294967295", value, diagnostics);
  if (xrt_number(text) != number) xrt_takes_default(value, std::to_string(*number), diagnostics);
  return static_cast<std::uint32_t>(*number);
}

std::optional<std::string> read_choice(const Phrase& value, const Key& key, Diagnostics& diagnostics) {
  const std::vector<std::string> choices = choices_of(key);
  std::string word = to_lower(value.text);
  if (std::ranges::find(choices, word) == choices.end()) {
    diagnostics.error(value.at, fmt::format("unknown {} {}; {}", key.name, quote(value.text), suggest(word, choices)));
    return std::nullopt;
  }
  if (word != value.text) xrt_takes_default(value, word, diagnostics);
  return word;
}

std::optional<std::uint64_t> read_size(const Phrase& value, Diagnostics& diagnostics) {
  const std::optional<std::uint64_t> bytes = parse_size(value.text);
  if (!bytes || *bytes == 0 || *bytes > largest_size) {
    return not_a("a size from 1 to 1024G, such as 65536, 512K or 8M", value, diagnostics);
  }
  const std::string unit = number_and_unit(value.text).second;
  if (unit.size() > 1 || unit == "b") {
    warn_about_xrt(value, fmt::format("XRT would not understand {} and take 1M; write {}", quote(value.text), *bytes),
                   diagnostics);
  }
  return bytes;
}

std::optional<StartTime> read_time(const Phrase& value, Diagnostics& diagnostics) {
  const auto [digits, unit] = number_and_unit(value.text);
  if (const std::optional<std::uint64_t> cycles = parse_unsigned(digits); cycles && unit.empty()) {
    return StartTime{.cycles = Cycles{*cycles}};
  }
  const auto* known = std::ranges::find(time_units, unit, &TimeUnit::name);
  const std::optional<double> count = parse_real(digits);
  if (known == time_units.end() || !count || *count * known->seconds > longest_delay_seconds) {
    return not_a("a whole number of cycles, or a time in s, ms, us or ns of at most 1000000s", value, diagnostics);
  }
  return *count == 0 ? StartTime{} : StartTime{.seconds = *count * known->seconds};
}

}  // namespace aieutil::settings
