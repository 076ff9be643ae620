#include "errors/since.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "boards/log_time.hpp"
#include "errors/error_row.hpp"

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
    wall_time_ = (now && boot_time ? *boot_time + *now : host_wall_time()) - *age;
  } else if (const std::optional<Nanoseconds> moment = parse_moment(text)) {
    is_date_ = true;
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
  const bool by_date = wall_time_ && record.wall_time;
  if (by_date && is_date_) return record.wall_time >= wall_time_ || (uptime_ && record.last_uptime >= uptime_);
  if (record.later_boots && uptime_ >= Nanoseconds{}) return false;
  if (uptime_ && record.uptime && !record.later_boots) return std::max(record.uptime, record.last_uptime) >= uptime_;
  return by_date ? std::optional(record.wall_time >= wall_time_) : std::nullopt;
}

}  // namespace aieutil::errors
