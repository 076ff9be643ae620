#include <algorithm>
#include <array>

#include "analysis/errors/error_row.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "boards/log_time.hpp"

namespace aieutil::errors {
namespace {

struct TimeUnit {
  std::string_view name;
  double seconds;
};
constexpr std::array time_units{TimeUnit{"ns", 1e-9}, TimeUnit{"us", 1e-6}, TimeUnit{"ms", 1e-3}, TimeUnit{"s", 1},
                                TimeUnit{"m", 60},    TimeUnit{"min", 60},  TimeUnit{"h", 3600},  TimeUnit{"d", 86400}};

std::optional<Nanoseconds> parse_age(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> count = parse_real(text.substr(0, digits));
  for (const TimeUnit& unit : time_units) {
    if (!count || !equal_ignoring_case(trim(text.substr(digits)), unit.name)) continue;
    return from_seconds(std::min(*count * unit.seconds, 4e9));
  }
  return std::nullopt;
}

std::optional<Nanoseconds> parse_moment(std::string_view text) {
  if (text.starts_with('@')) {
    const std::optional<double> seconds = parse_real(text.substr(1));
    return seconds ? if_plausible(from_seconds(*seconds)) : std::nullopt;
  }
  const std::optional<boards::ParsedDate> date = boards::parse_date(text);
  return date && date->rest.empty() ? std::optional(date->time) : std::nullopt;
}

}  // namespace

Since::Since(std::string_view text, const ErrorLog& log, std::optional<Nanoseconds> boot_time) {
  text = trim(text);
  if (equal_ignoring_case(text, "load")) {
    uptime_ = if_plausible(log.design_loaded);
    if (!uptime_) throw Error("--since load: no source tells when the design was loaded; give a time, such as 10s");
    if (boot_time) wall_time_ = *boot_time + *uptime_;
  } else if (const std::optional<Nanoseconds> age = parse_age(text)) {
    const std::optional<Nanoseconds> now = if_plausible(log.read_at);
    if (now) uptime_ = *now - *age;
    // A saved log ends at its last line. A boot time that was only inferred from a row adds nothing to that.
    std::optional<Nanoseconds> end = if_plausible(log.last_wall_time);
    prefers_dates_ = end.has_value();
    if (now && boot_time && (log.boot_time || !end)) end = std::max(end, std::optional(*boot_time + *now));
    wall_time_ = end.value_or(host_wall_time()) - *age;
    local_date_ = log.last_local_date;
    if (local_date_) local_date_->time -= *age;
  } else if (const std::optional<Nanoseconds> moment = parse_moment(text)) {
    is_date_ = true;
    prefers_dates_ = true;
    wall_time_ = moment;
    if (boot_time) uptime_ = *moment - *boot_time;
  } else {
    throw UsageError(
        "--since {}: expected a length of time (10s, 5m, 2h, 1d), a UTC date (2022-11-08 or 2022-11-08T14:11:28), "
        "or 'load'",
        quote(text));
  }
}

std::optional<bool> Since::admits(const ErrorRecord& record) const {
  // A burst counts if any of it does.
  const Nanoseconds length = record.burst_length.value_or(Nanoseconds{});
  const std::optional<bool> by_date =
      wall_time_ && record.wall_time ? std::optional(*record.wall_time + length >= *wall_time_) : std::nullopt;
  if (by_date && prefers_dates_) return by_date;
  const std::optional<LocalDate>& local = record.local_date;
  if (local && local_date_ && local->has_year == local_date_->has_year)
    return local->time + local->uncertainty() + length >= local_date_->time;
  if (record.later_boots && uptime_ >= Nanoseconds{}) return false;
  if (uptime_ && record.uptime && !record.later_boots) return *record.uptime + length >= *uptime_;
  if (!is_date_ || !local || !local->has_year) return by_date;
  // No zone is further than this from UTC.
  constexpr Nanoseconds furthest_zone = milliseconds(std::int64_t{14} * 3'600'000);
  if (local->time + length + furthest_zone < *wall_time_) return false;
  return local->time - furthest_zone >= *wall_time_ ? std::optional(true) : std::nullopt;
}

}  // namespace aieutil::errors
