#pragma once

#include <optional>
#include <string_view>

#include "base/units.hpp"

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
  std::string_view local_time;
};

/// From what stands before a message. Where a console has mixed lines, the last time is the message's own.
[[nodiscard]] LineTime time_of_line(std::string_view prefix);
/// The time of a line that starts as dmesg's or /dev/kmsg's do.
[[nodiscard]] std::optional<Nanoseconds> leading_uptime(std::string_view line);

}  // namespace aieutil::boards
