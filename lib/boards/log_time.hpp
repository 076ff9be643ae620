#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/units.hpp"
#include "driver/error_log.hpp"

namespace aieutil::boards {

struct ParsedDate {
  /// Since 1970, taking a date without a zone for UTC.
  Nanoseconds time;
  bool has_zone = false;
  std::string_view rest;
};

/// The date that `text` starts with, from 1970 to 2100: "2022-11-08", to which "T14:11", ":28", ".683" and a zone may
/// be added, or "Tue Nov  8 14:11:28 2022" with or without its day's name and "GMT".
[[nodiscard]] std::optional<ParsedDate> parse_date(std::string_view text);

/// When a line was logged. A line may tell any of these, or none.
struct LineTime {
  std::optional<Nanoseconds> uptime;
  std::optional<Nanoseconds> wall_time;
  /// As it was written, because it names no zone.
  std::string local_time;
  std::optional<LocalDate> local_date;

  [[nodiscard]] bool is_dated() const { return wall_time || local_date || !local_time.empty(); }
};

/// How much later `second` is, by the first clock of both on which they differ. Nothing if they share no clock.
[[nodiscard]] std::optional<Nanoseconds> time_between(const LineTime& first, const LineTime& second);
/// True if no clock has them more than `gap` apart, or if neither has a time.
[[nodiscard]] bool may_be_within(Nanoseconds gap, const LineTime& first, const LineTime& second);

/// Reads the time at the start of each line of a log in turn. Some forms lean on the lines before: `dmesg -H` gives the
/// time since the last line, and syslog no year.
class LogClock {
 public:
  [[nodiscard]] LineTime read(std::string_view line);

 private:
  void read_date(std::string_view text, LineTime& time);
  bool read_step(std::string_view text, LineTime& time);
  [[nodiscard]] Nanoseconds place_in_years(std::uint64_t month, std::uint64_t day, Nanoseconds time_of_day);

  /// Far enough from 0 for a log that runs backwards.
  Nanoseconds year_start_ = from_seconds(1e9);
  bool is_leap_year_ = false;
  std::optional<Nanoseconds> last_in_year_;
  /// The last line of `dmesg -H` that named its minute, and the time since then.
  std::optional<LineTime> minute_;
  Nanoseconds elapsed_;
};

/// The kernel's level, from 0 (emergency) to 7 (debug), where the line's form has it.
[[nodiscard]] std::optional<unsigned> level_of(std::string_view line);

/// Where the first "[   18.462615]" stands, or `npos`.
[[nodiscard]] std::size_t find_uptime(std::string_view text);
/// The last of them. Where a console has mixed lines, that is the time of the message that follows.
[[nodiscard]] std::optional<Nanoseconds> last_uptime_in(std::string_view text);

}  // namespace aieutil::boards
