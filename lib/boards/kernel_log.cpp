#include "boards/kernel_log.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

/// How far a further line of a message may lie behind it.
constexpr Nanoseconds detail_gap = milliseconds(2000);
/// zocl's repeats come no later than this after the error that made it print them.
constexpr Nanoseconds repeat_gap = milliseconds(60'000);
/// Lines of two processors may be logged a little out of their order, but not by this much.
constexpr Nanoseconds reboot_step = milliseconds(5000);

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

std::string words_of(const PhraseMatch& match) { return std::string(trim(match.from.substr(0, longest_message))); }

bool names_xdna_device(const std::optional<PhraseMatch>& match) {
  return match && split_xdna_message(match->from.substr(0, longest_message)).names_device;
}

}  // namespace

void KernelLogParser::add_line(std::string_view line) {
  read_time(line);
  std::optional<PhraseMatch> device;
  bool is_drivers = false;
  for (std::optional<PhraseMatch> match = find_phrase(line); match;) {
    std::size_t next = match->before.size() + 1;
    if (match->phrase == Phrase::xdna_device && !is_drivers) {
      is_drivers = names_xdna_device(match);
      if (is_drivers || !device) device = match;
    } else if (match->phrase >= Phrase::xrt_message) {
      if (!is_drivers) next = on_xrt_text(line, *match);
    } else if (on_phrase(*match, device)) {
      return;
    }
    match = find_phrase(line, next);
  }
  if (device) on_xdna_message(*device, level_of(line));
}

void KernelLogParser::read_time(std::string_view line) {
  LineTime time = clock_.read(line);
  if (!time.uptime && !time.is_dated()) {
    // The journal indents the further lines of an entry, and marks each boot.
    if (!line.starts_with(' ') || !time_.is_dated()) time_ = {};
    if (!line.starts_with("-- Boot ") && !line.starts_with("-- Reboot --")) return;
    begin_boot();
    awaits_banner_ = true;
    return;
  }
  const std::optional<Nanoseconds> step = time_between(last_time_, time);
  const bool may_be_boot = time.uptime == Nanoseconds{} && !time.is_dated();
  if (step && *step != Nanoseconds{} && !may_be_boot) backward_steps_ += *step < Nanoseconds{} ? 1 : -1;
  time_moved_ |= step && *step != Nanoseconds{};
  if (time.uptime && time.is_dated()) {
    // A log that was filtered has lost the kernel's first line, but the date goes on while the uptime starts anew.
    if (last_dated_uptime_ && *time.uptime + reboot_step < last_dated_uptime_->uptime &&
        time_between(*last_dated_uptime_, time) > Nanoseconds{}) {
      begin_boot();
      awaits_banner_ = true;
    }
    last_dated_uptime_ = time;
  }
  if (time.uptime) log_.read_at = time.uptime;
  if (time.wall_time) log_.last_wall_time = time.wall_time;
  if (time.is_dated() && !time.wall_time) log_.last_local_date = time.local_date;
  last_time_ = time;
  time_ = std::move(time);
}

LineTime KernelLogParser::time_at(const PhraseMatch& match) {
  LineTime time = time_;
  const std::string_view lead =
      match.before.substr(match.before.size() - std::min(match.before.size(), longest_message));
  if (const std::optional<Nanoseconds> uptime = last_uptime_in(lead)) time.uptime = uptime;
  log_.read_at = std::max(log_.read_at, time.uptime);
  return time;
}

void KernelLogParser::note_place(Telling telling, unsigned place) {
  if (last_place_ && last_place_->first == telling && last_place_->second != place && !time_moved_) {
    backward_steps_ += place < last_place_->second ? 1 : -1;
  }
  last_place_ = {telling, place};
  time_moved_ = false;
}

bool KernelLogParser::on_phrase(const PhraseMatch& match, const std::optional<PhraseMatch>& device) {
  if (device && match.phrase >= Phrase::xdna_heading && match.phrase <= Phrase::xdna_event &&
      !mentions(device->from.substr(0, longest_message), "app module")) {
    note_place(Telling::tile_error, static_cast<unsigned>(match.phrase));
  }
  switch (match.phrase) {
    case Phrase::asserted: on_asserted(match); break;
    case Phrase::zocl_error: on_zocl_error(match); break;
    case Phrase::design_created: begin_partition(time_at(match).uptime); break;
    case Phrase::design_reset: begin_partition(log_.design_loaded); break;
    case Phrase::reset_failed: add_as_written(match, Platform::versal); break;
    case Phrase::xdna_error: on_xdna_error(match); break;
    case Phrase::xdna_heading: unfinished_.reset(); break;
    case Phrase::xdna_location: on_tile_location(match); break;
    case Phrase::xdna_module:
    case Phrase::xdna_category:
    case Phrase::xdna_event: return on_tile_detail(match);
    case Phrase::page_fault: on_page_fault(match, device); break;
    case Phrase::suppressed: on_suppressed(match); break;
    case Phrase::resume: resumed_at_ = time_at(match).uptime; break;
    case Phrase::boot:
      // The kernel's first line, unlike the same words from a program, has the time 0.
      if (time_at(match).uptime.value_or(Nanoseconds{}) != Nanoseconds{}) break;
      if (!std::exchange(awaits_banner_, false)) begin_boot();
      break;
    default: return false;
  }
  return true;
}

void KernelLogParser::begin_boot() {
  begin_partition(std::nullopt);
  rows_.begin_boot();
  driver_timeouts_.close();
  xrt_timeouts_.close();
  unfinished_.reset();
  driver_topic_.reset();
  hang_.reset();
  last_dated_uptime_.reset();
  last_time_.uptime.reset();
  if (log_.read_at) log_.read_at = Nanoseconds{};
}

void KernelLogParser::begin_partition(std::optional<Nanoseconds> loaded) {
  add_lone_repeats();
  told_.clear();
  log_.design_loaded = loaded;
}

void KernelLogParser::on_asserted(const PhraseMatch& match) {
  std::array<std::uint64_t, 3> numbers{};
  const auto& [event, column, row] = numbers;
  if (!scan(match.after, " event % at col % row %", numbers) || !fit_bytes({event, column, row})) {
    return add_as_written(match, Platform::versal);
  }
  const LineTime time = time_at(match);
  const bool is_recent = time_between(last_new_error_, time) <= repeat_gap;
  note_new_error(time);
  const auto [told, is_new] = told_.try_emplace(error_key(column, row, event));
  if (!is_new && !told->second.by_array_driver && is_recent) {
    told->second.by_array_driver = true;
    return;
  }
  // This driver logs each error only once per partition, so a second line is a second error.
  ErrorRecord record{.tile = logged_tile(column, row), .event = logged_event(event), .platform = Platform::versal};
  told->second = {.row = rows_.add(std::move(record), time), .by_array_driver = true};
}

void KernelLogParser::on_zocl_error(const PhraseMatch& match) {
  std::array<std::uint64_t, 5> numbers{};
  const auto& [event, module, category, column, row] = numbers;
  if (!scan(match.after, ": error_id % mod % , category % , col % , row %", numbers) ||
      !fit_bytes({event, column, row})) {
    return add_as_written(match, Platform::versal);
  }
  const LineTime time = time_at(match);
  if (!may_be_within(detail_gap, repeated_at_, time)) add_lone_repeats();
  const ErrorRecord error{.tile = logged_tile(column, row),
                          .module = logged_module(module),
                          .event = logged_event(event),
                          .category = logged_category(category),
                          .platform = Platform::versal};
  const auto [told, is_new] = told_.try_emplace(error_key(column, row, event));
  if (is_new) {
    note_new_error(time);
    told->second.row = rows_.add(error, time);
  } else if (time_between(last_new_error_, time) <= repeat_gap) {
    rows_.update(told->second.row, [&](ErrorRecord& record) {
      record.module = error.module;
      record.category = error.category;
    });
  } else {
    lone_repeats_.try_emplace(told->first, error);
    repeated_at_ = time;
  }
}

void KernelLogParser::note_new_error(const LineTime& time) {
  if (may_be_within(detail_gap, repeated_at_, time)) lone_repeats_.clear();
  add_lone_repeats();
  last_new_error_ = time;
}

void KernelLogParser::add_lone_repeats() {
  for (const auto& [key, error] : std::exchange(lone_repeats_, {})) {
    told_[key] = {.row = rows_.add(error, repeated_at_)};
    last_new_error_ = repeated_at_;
  }
}

void KernelLogParser::on_xdna_error(const PhraseMatch& match) {
  std::array<std::uint64_t, 5> numbers{};
  const auto& [row, column, module, event, category] = numbers;
  if (!scan(match.from, "row: % , col: % , module % , event id % , category %", numbers) ||
      !fit_bytes({event, column, row})) {
    return add_as_written(match, Platform::ryzen_ai);
  }
  rows_.add({.tile = logged_tile(column, row),
             .module = logged_module(module),
             .event = logged_event(event),
             .category = logged_category(category),
             .platform = Platform::ryzen_ai},
            time_at(match));
}

void KernelLogParser::on_tile_location(const PhraseMatch& match) {
  std::array<std::uint64_t, 2> numbers{};
  const auto& [row, column] = numbers;
  unfinished_.reset();
  if (!scan(match.after, " ( % , % )", numbers) || !fit_bytes({column, row})) {
    return add_as_written(match, Platform::ryzen_ai);
  }
  unfinished_ = rows_.add({.tile = logged_tile(column, row), .platform = Platform::ryzen_ai}, time_at(match));
}

bool KernelLogParser::on_tile_detail(const PhraseMatch& match) {
  if (!unfinished_) return false;
  if (match.phrase == Phrase::xdna_event) {
    std::array<std::uint64_t, 1> event{};
    const std::string_view text = match.after.substr(0, longest_message);
    const std::size_t bracket = text.rfind('(');
    if (bracket == text.npos || !scan(text.substr(bracket), "( % )", event) || !fit_bytes({event[0]})) return false;
    rows_.update(*unfinished_, [&](ErrorRecord& record) { record.event = logged_event(event[0]); });
    unfinished_.reset();
    return true;
  }
  const bool is_module = match.phrase == Phrase::xdna_module;
  std::string_view text = match.after;
  const std::uint64_t word =
      is_module ? consume_name(text, xdna_module_words) : consume_name(text, xdna_category_words);
  if (word == 0) return false;
  rows_.update(*unfinished_, [&](ErrorRecord& record) {
    if (is_module) record.module = logged_module(word - 1);
    if (!is_module) record.category = logged_category(word - 1);
  });
  return true;
}

void KernelLogParser::on_page_fault(const PhraseMatch& match, const std::optional<PhraseMatch>& device) {
  // A fault that names no driver at all may be ours; one that names another is not.
  if (!device && mentions(match.before.substr(0, longest_message), ".%: amd-vi")) return;
  has_page_faults_ = true;
  rows_.add({.text = words_of(device.value_or(match)),
             .label = "IO_PAGE_FAULT",
             .platform = Platform::ryzen_ai,
             .time = time_at(device.value_or(match)),
             .any_numbers = true});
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

void KernelLogParser::on_xdna_message(const PhraseMatch& match, std::optional<unsigned> level) {
  const XdnaMessage parts = split_xdna_message(match.from.substr(0, longest_message));
  LogMessage message{.text = words_of(match), .platform = Platform::ryzen_ai, .time = time_at(match)};
  const std::optional<TimeoutLine> timeout = parts.names_device ? timeout_line_of(parts) : std::nullopt;
  if (timeout || tells_of_timeout(parts, level)) message.label = "TIMEOUT";
  if (timeout) {
    if (timeout->place) note_place(Telling::driver_timeout, *timeout->place);
    message.any_numbers = true;
    return driver_timeouts_.add(*timeout, message, rows_);
  }
  if (!message.label && !is_error(parts, level)) return;

  constexpr std::string_view probe_function = "amdxdna_probe";
  const bool ends_probe = tells_of_failed_probe(parts);
  const unsigned place_in_probe = ends_probe ? 2 : unsigned{parts.function == probe_function};
  note_place(Telling::probe, place_in_probe);
  const bool is_near = driver_topic_ && may_be_within(detail_gap, driver_topic_->time, message.time);
  if (is_near && (ends_probe ? driver_topic_->subject == probe_function
                             : parts.is_indented && driver_topic_->subject == parts.function)) {
    return rows_.append(driver_topic_->row, parts.text);
  }
  driver_topic_ = Topic{.row = rows_.add(message).row, .subject = std::string(parts.function), .time = message.time};
}

void KernelLogParser::add_as_written(const PhraseMatch& match, Platform platform) {
  rows_.add({.text = words_of(match), .platform = platform, .time = time_at(match)});
}

ErrorLog KernelLogParser::finish() && {
  add_lone_repeats();
  ErrorSource source{.name = rows_.source()};
  log_.records = std::move(rows_).finish();
  if (suppressed_ != 0) source.loss = fmt::format("the kernel's rate limit dropped {}", count_of(suppressed_, "line"));
  log_.sources.push_back(std::move(source));
  return std::move(log_);
}

}  // namespace aieutil::boards
