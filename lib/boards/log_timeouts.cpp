#include "boards/log_timeouts.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

/// The driver may wait 5 s for the firmware between two lines.
constexpr Nanoseconds timeout_report_gap = milliseconds(10'000);

struct ReportLabel {
  std::string_view format;
  std::optional<std::uint32_t> TimeoutState::*field = nullptr;
};

/// In the order in which amdxdna prints them. No release prints all.
constexpr std::array report_labels{
    ReportLabel{"tdr timeout detected"},
    ReportLabel{"device isn't making progress"},
    ReportLabel{"dumping ctx", &TimeoutState::context},
    ReportLabel{"firmware timeout state capture"},
    ReportLabel{"version:"},
    ReportLabel{"report size:"},
    ReportLabel{"context id:", &TimeoutState::context},
    ReportLabel{"dpu pc:", &TimeoutState::dpu_pc},
    ReportLabel{"txn op id:", &TimeoutState::operation_index},
    ReportLabel{"context pc:", &TimeoutState::pc},
    ReportLabel{"fatal error type:", &TimeoutState::fatal_error},
    ReportLabel{"fatal error exception type:"},
    ReportLabel{"fatal error exception pc:"},
    ReportLabel{"fatal error app module:"},
    ReportLabel{"fatal error task id:"},
    ReportLabel{"timed out sub command id:", &TimeoutState::sub_command},
};
constexpr unsigned dump_place = 2;
constexpr unsigned version_place = 4;

/// The functions that print nothing but such reports.
constexpr auto report_functions =
    std::to_array<std::string_view>({"aie2_dump_ctx", "aie2_set_cmd_timeout", "aie2_log_health_report"});

/// Decimal, or hexadecimal after "0x". The firmware sets every bit of what it did not capture.
std::optional<std::uint32_t> captured_number(std::string_view text) {
  const std::optional<std::string_view> hexadecimal = scan(text, " 0x");
  const std::string_view digits = hexadecimal ? *hexadecimal : *scan(text, " ");
  std::uint32_t number = 0;
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), number, hexadecimal ? 16 : 10);
  return result.ec == std::errc{} && number != UINT32_MAX ? std::optional(number) : std::nullopt;
}

/// What follows "Dumping ctx": " ctx.16647.1, hwctx 5, sub=1, comp=0".
void read_dumped_context(std::string_view text, TimeoutLine& line) {
  text.remove_prefix(std::min(text.find(','), text.size()));
  const std::optional<std::string_view> number = scan(text, ", hwctx");
  line.value = number ? captured_number(*number) : std::nullopt;
  std::array<std::uint64_t, 3> counts{};
  line.is_of_idle_context = scan(text, ", hwctx % , sub=% , comp=%", counts) && counts[1] == counts[2];
}

}  // namespace

std::optional<TimeoutLine> timeout_line_of(const XdnaMessage& message) {
  const bool by_function = starts_with_any(message.function, report_functions);
  for (unsigned place = 0; place < report_labels.size(); ++place) {
    const std::optional<std::string_view> rest = scan(message.text, report_labels.at(place).format);
    // Other reports have a version and a context too.
    if (!rest || (place >= version_place && !by_function && !scan(message.function, "aie2_"))) continue;
    TimeoutLine line{.place = place, .field = report_labels.at(place).field, .value = captured_number(*rest)};
    if (place == dump_place) read_dumped_context(*rest, line);
    return line;
  }
  return by_function ? std::optional(TimeoutLine{}) : std::nullopt;
}

std::optional<TimeoutLine> timeout_line_of(const PhraseMatch& field) {
  if (!field.after.starts_with('=') && !field.after.starts_with(':')) return std::nullopt;
  const std::optional<std::uint32_t> value = captured_number(field.after.substr(1));
  switch (field.phrase) {
    case Phrase::xrt_operation: return TimeoutLine{.place = 1, .field = &TimeoutState::operation_index, .value = value};
    case Phrase::xrt_pc: return TimeoutLine{.place = 2, .field = &TimeoutState::pc, .value = value};
    case Phrase::xrt_fatal_error: return TimeoutLine{.place = 3, .field = &TimeoutState::fatal_error, .value = value};
    default: return std::nullopt;
  }
}

bool TimeoutGatherer::continues(const TimeoutLine& line, const LineTime& time) const {
  if (!open_ || (line.place && *line.place <= open_->place)) return false;
  const bool has_time = time.uptime || time.is_dated();
  return !has_time || may_be_within(timeout_report_gap, open_->last, time);
}

bool TimeoutGatherer::tells_of_idle_context(const TimeoutLine& line, const LineTime& time) {
  const bool goes_on = idle_since_ && line.place.value_or(UINT32_MAX) > dump_place &&
                       may_be_within(timeout_report_gap, *idle_since_, time);
  idle_since_ = line.is_of_idle_context || goes_on ? std::optional(time) : std::nullopt;
  return idle_since_.has_value();
}

void TimeoutGatherer::add(const TimeoutLine& line, const LogMessage& message, LogRows& rows) {
  if (tells_of_idle_context(line, message.time)) return;
  if (!continues(line, message.time)) open_ = Open{.message = message, .entry = rows.add(message)};
  open_->place = line.place.value_or(open_->place);
  open_->last = message.time;
  if (line.field == nullptr) return;
  if (!open_->own_row) open_->own_row = rows.set_apart(open_->message, open_->entry);
  rows.update(*open_->own_row, [&](ErrorRecord& record) {
    if (!record.timeout) record.timeout = TimeoutState{};
    if (line.value) (*record.timeout).*line.field = line.value;
  });
}

}  // namespace aieutil::boards
