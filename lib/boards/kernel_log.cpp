#include "boards/kernel_log.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "boards/log_time.hpp"
#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

constexpr std::size_t longest_message = 300;
/// Like messages that are no further apart than this are one burst.
constexpr Nanoseconds burst_gap = milliseconds(60'000);

/// The drivers' numbering. zocl's last is the NoC side of an interface tile.
constexpr std::array logged_modules{Module::memory, Module::core, Module::interface, Module::interface};
constexpr auto xdna_module_words = std::to_array<std::string_view>({"memory", "core", "shim"});
constexpr auto xdna_category_words = std::to_array<std::string_view>(
    {"saturation", "fp", "stream", "access", "bus", "instruction", "ecc", "lock", "dma", "mem parity", "unknown"});

bool fit_bytes(std::initializer_list<std::uint64_t> numbers) { return std::max(numbers) <= UINT8_MAX; }

Tile logged_tile(std::uint64_t column, std::uint64_t row) {
  return tile_at(static_cast<unsigned>(column), static_cast<unsigned>(row));
}

EventId logged_event(std::uint64_t number) { return EventId{static_cast<std::uint8_t>(number)}; }

std::optional<Module> logged_module(std::uint64_t number) {
  return number < logged_modules.size() ? std::optional(logged_modules.at(number)) : std::nullopt;
}

ErrorCategory logged_category(std::uint64_t number) {
  return static_cast<ErrorCategory>(std::min(number, static_cast<std::uint64_t>(ErrorCategory::unknown)));
}

std::uint32_t error_key(std::uint64_t column, std::uint64_t row, std::uint64_t event) {
  return static_cast<std::uint32_t>(column << 16 | row << 8 | event);
}

std::optional<std::size_t> leading_word(std::string_view text, std::span<const std::string_view> words) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (scan(text, words[index])) return index;
  }
  return std::nullopt;
}

/// The text without its numbers, such as addresses, which differ between repeats.
std::string shape_of(std::string_view message) {
  std::string shape;
  bool in_number = false;
  for (const char letter : message) {
    in_number = is_digit(letter) || (in_number && (letter == 'x' || (letter >= 'a' && letter <= 'f')));
    if (!in_number) shape += letter;
  }
  return shape;
}

}  // namespace

void KernelLogParser::add_line(std::string_view line) {
  if (const std::optional<Nanoseconds> uptime = leading_uptime(line)) log_.read_at = uptime;
  std::optional<PhraseMatch> device;
  for (auto match = find_phrase(line); match; match = find_phrase(line, match->before.size() + 1)) {
    if (match->phrase == Phrase::xdna_device && !device) device = match;
    if (on_phrase(*match, device)) return;
  }
  if (device) on_xdna_message(*device);
}

bool KernelLogParser::on_phrase(const PhraseMatch& match, const std::optional<PhraseMatch>& device) {
  switch (match.phrase) {
    case Phrase::asserted: on_asserted(match); break;
    case Phrase::zocl_error: on_zocl_error(match); break;
    case Phrase::design_created: begin_partition(time_of_line(match.before).uptime); break;
    case Phrase::design_reset: told_.clear(); break;
    case Phrase::reset_failed: add_message(match, Platform::versal); break;
    case Phrase::xdna_error: on_xdna_error(match); break;
    case Phrase::xdna_heading: break;
    case Phrase::xdna_location: on_tile_location(match); break;
    case Phrase::xdna_module:
    case Phrase::xdna_category:
    case Phrase::xdna_event: return on_tile_detail(match);
    case Phrase::xdna_device: return false;
    case Phrase::page_fault: on_page_fault(match, device); break;
    case Phrase::suppressed: on_suppressed(match); break;
    case Phrase::resume: resumed_at_ = time_of_line(match.before).uptime; break;
    case Phrase::boot:
      // The kernel's first line, unlike the same words from a program, has the time 0.
      if (time_of_line(match.before).uptime.value_or(Nanoseconds{}) != Nanoseconds{}) break;
      ++boots_;
      bursts_.clear();
      begin_partition(std::nullopt);
      break;
  }
  return true;
}

void KernelLogParser::begin_partition(std::optional<Nanoseconds> loaded) {
  told_.clear();
  log_.design_loaded = loaded;
}

ErrorRecord& KernelLogParser::add_record(const PhraseMatch& match, Platform platform) {
  if (log_.records.size() == most_errors) {
    throw Error("{}: more than {}, which is the limit; cut the log to the time of interest", source_,
                count_of(most_errors, "error"));
  }
  const LineTime time = time_of_line(match.before);
  ErrorRecord& record = log_.records.emplace_back();
  record.source = source_;
  record.platform = platform;
  record.uptime = time.uptime;
  record.wall_time = time.wall_time;
  record.later_boots = boots_;  // Counted from the other end by `finish`.
  if (!time.local_time.empty()) record.local_time = time.local_time.substr(0, longest_message);
  log_.read_at = std::max(log_.read_at, time.uptime);
  return record;
}

void KernelLogParser::on_asserted(const PhraseMatch& match) {
  std::array<std::uint64_t, 3> numbers{};
  const auto& [event, column, row] = numbers;
  if (!scan(match.after, " event % at col % row %", numbers) || !fit_bytes({event, column, row})) {
    return add_message(match, Platform::versal);
  }
  const auto [told, is_new] = told_.try_emplace(error_key(column, row, event));
  if (!is_new && !told->second.by_array_driver) {
    told->second.by_array_driver = true;
    return;
  }
  // This driver tells an error once in a partition's life, so a second line is a second error.
  told->second = {.record = log_.records.size(), .by_array_driver = true};
  ErrorRecord& record = add_record(match, Platform::versal);
  record.tile = logged_tile(column, row);
  record.event = logged_event(event);
}

void KernelLogParser::on_zocl_error(const PhraseMatch& match) {
  std::array<std::uint64_t, 5> numbers{};
  const auto& [event, module, category, column, row] = numbers;
  if (!scan(match.after, ": error_id % mod % , category % , col % , row %", numbers) ||
      !fit_bytes({event, column, row})) {
    return add_message(match, Platform::versal);
  }
  const auto [told, is_new] = told_.try_emplace(error_key(column, row, event), Told{.record = log_.records.size()});
  ErrorRecord& record = is_new ? add_record(match, Platform::versal) : log_.records[told->second.record];
  record.tile = logged_tile(column, row);
  record.event = logged_event(event);
  record.module = logged_module(module);
  record.category = logged_category(category);
}

void KernelLogParser::on_xdna_error(const PhraseMatch& match) {
  std::array<std::uint64_t, 5> numbers{};
  const auto& [row, column, module, event, category] = numbers;
  if (!scan(match.from, "row: % , col: % , module % , event id % , category %", numbers) ||
      !fit_bytes({event, column, row})) {
    return add_message(match, Platform::ryzen_ai);
  }
  ErrorRecord& record = add_record(match, Platform::ryzen_ai);
  record.tile = logged_tile(column, row);
  record.event = logged_event(event);
  record.module = logged_module(module);
  record.category = logged_category(category);
}

void KernelLogParser::on_tile_location(const PhraseMatch& match) {
  std::array<std::uint64_t, 2> numbers{};
  const auto& [row, column] = numbers;
  unfinished_.reset();
  if (!scan(match.after, " ( % , % )", numbers) || !fit_bytes({column, row})) {
    return add_message(match, Platform::ryzen_ai);
  }
  unfinished_ = log_.records.size();
  add_record(match, Platform::ryzen_ai).tile = logged_tile(column, row);
}

bool KernelLogParser::on_tile_detail(const PhraseMatch& match) {
  if (!unfinished_) return false;
  ErrorRecord& record = log_.records[*unfinished_];
  if (match.phrase == Phrase::xdna_event) {
    std::array<std::uint64_t, 1> event{};
    const std::string_view text = match.after.substr(0, longest_message);
    const std::size_t bracket = text.rfind('(');
    if (bracket == text.npos || !scan(text.substr(bracket), "( % )", event) || !fit_bytes({event[0]})) return false;
    record.event = logged_event(event[0]);
    unfinished_.reset();
    return true;
  }
  const bool is_module = match.phrase == Phrase::xdna_module;
  const auto word =
      is_module ? leading_word(match.after, xdna_module_words) : leading_word(match.after, xdna_category_words);
  if (word && is_module) record.module = logged_module(*word);
  if (word && !is_module) record.category = logged_category(*word);
  return word.has_value();
}

void KernelLogParser::on_page_fault(const PhraseMatch& match, const std::optional<PhraseMatch>& device) {
  // A fault that names no driver at all may be ours; one that names another is not.
  if (!device && mentions(match.before.substr(0, longest_message), ".%: amd-vi")) return;
  has_page_faults_ = true;
  add_message(device.value_or(match), Platform::ryzen_ai, "IO_PAGE_FAULT");
}

void KernelLogParser::on_suppressed(const PhraseMatch& match) {
  // "<function>: <count> callbacks suppressed"
  const std::size_t colon = match.before.rfind(':');
  std::array<std::uint64_t, 1> count{};
  if (colon == std::string_view::npos || !scan(match.before.substr(colon), ": %", count)) return;
  std::string_view function = match.before.substr(0, colon);
  function.remove_prefix(function.find_last_of(" ;]") + 1);
  const bool ours = scan(function, "aie") || scan(function, "amdxdna") ||
                    (has_page_faults_ && scan(function, "amd_iommu_report_page_fault"));
  if (ours) suppressed_ += std::min<std::uint64_t>(count[0], UINT32_MAX);
}

void KernelLogParser::on_xdna_message(const PhraseMatch& match) {
  const std::string_view text = match.after.substr(0, longest_message);
  // Not the word as part of a name, such as a module's parameter.
  const bool timed_out = mentions(text, "timed out") || mentions(text, "isn't making progress") ||
                         (mentions(text, "timeout") && !mentions(text, "timeout_"));
  if (timed_out) return add_message(match, Platform::ryzen_ai, "TIMEOUT");
  if (mentions(text, "*error*")) add_message(match, Platform::ryzen_ai);
}

void KernelLogParser::add_message(const PhraseMatch& match, Platform platform, std::optional<std::string> label) {
  const std::string_view text = trim(match.from.substr(0, longest_message));
  // A tile error that could not be taken apart is another error if its numbers differ.
  const bool numbers_matter = match.phrase != Phrase::xdna_device && match.phrase != Phrase::page_fault;
  const auto [burst, is_new] = bursts_.try_emplace(numbers_matter ? std::string(text) : shape_of(text));
  if (!is_new) {
    ErrorRecord& first = log_.records[burst->second];
    const std::optional<Nanoseconds> now = time_of_line(match.before).uptime;
    const std::optional<Nanoseconds> last = std::max(first.uptime, first.last_uptime);
    if (!now || !last || *now - *last <= burst_gap) {
      first.count = first.count.value_or(1) + 1;
      first.last_uptime = std::max(now, last);
      return;
    }
  }
  burst->second = log_.records.size();
  ErrorRecord& record = add_record(match, platform);
  record.message = text;
  record.event_name = std::move(label);
}

ErrorLog KernelLogParser::finish() && {
  for (ErrorRecord& record : log_.records) {
    const std::uint32_t later = boots_ - *record.later_boots;
    record.later_boots = later == 0 ? std::nullopt : std::optional(later);
  }
  ErrorSource source{.name = source_};
  if (suppressed_ != 0) source.loss = fmt::format("the kernel's rate limit dropped {}", count_of(suppressed_, "line"));
  log_.sources.push_back(std::move(source));
  return std::move(log_);
}

}  // namespace aieutil::boards
