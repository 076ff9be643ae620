#include "boards/log_time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <utility>

#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

constexpr std::int64_t one_second = 1'000'000'000;
constexpr std::int64_t one_day = 86'400 * one_second;
/// Under half of what `Nanoseconds` holds, so that a date and an uptime can be added.
constexpr std::uint64_t most_seconds = 4'500'000'000;

constexpr auto month_names = std::to_array<std::string_view>(
    {"jan ", "feb ", "mar ", "apr ", "may ", "jun ", "jul ", "aug ", "sep ", "oct ", "nov ", "dec "});
constexpr auto day_names = std::to_array<std::string_view>({"mon ", "tue ", "wed ", "thu ", "fri ", "sat ", "sun "});

Nanoseconds consume_fraction(std::string_view& text) {
  Nanoseconds fraction;
  if (text.size() < 2 || (text[0] != '.' && text[0] != ',') || !is_digit(text[1])) return fraction;
  text.remove_prefix(1);
  for (std::int64_t weight = one_second / 10; !text.empty() && is_digit(text.front()); weight /= 10) {
    fraction.value += weight * (text.front() - '0');
    text.remove_prefix(1);
  }
  return fraction;
}

/// "18.462615", with its point.
std::optional<Nanoseconds> consume_seconds(std::string_view& text) {
  std::array<std::uint64_t, 1> whole{};
  if (!consume(text, " %", whole) || whole[0] > most_seconds || !text.starts_with('.')) return std::nullopt;
  return Nanoseconds{static_cast<std::int64_t>(whole[0]) * one_second} + consume_fraction(text);
}

std::optional<Nanoseconds> bracketed_seconds(std::string_view text) {
  if (!consume(text, "[")) return std::nullopt;
  const std::optional<Nanoseconds> seconds = consume_seconds(text);
  // `dmesg -d` and `journalctl -o short-delta` go on with the time since the last line.
  return consume(text, " ]") || consume(text, " < %.%") ? seconds : std::nullopt;
}

/// How far the zone is ahead of UTC.
std::optional<Nanoseconds> consume_zone(std::string_view& text) {
  if (consume(text, "z") || consume(text, " utc") || consume(text, " gmt")) return Nanoseconds{};
  std::array<std::uint64_t, 2> parts{};
  std::string_view rest = text;
  const bool ahead = consume(rest, " +");
  if (!ahead && !consume(rest, " -")) return std::nullopt;
  if (!consume(rest, "%:%", parts)) {
    const std::size_t length = rest.size();
    if (!consume(rest, "%", parts)) return std::nullopt;
    if (length - rest.size() > 2) parts = {parts[0] / 100, parts[0] % 100};
  }
  if (parts[0] > 14 || parts[1] > 59) return std::nullopt;
  text = rest;
  return Nanoseconds{(ahead ? 60 : -60) * static_cast<std::int64_t>(parts[0] * 60 + parts[1]) * one_second};
}

struct Calendar {
  std::array<std::uint64_t, 3> date{};   // Year, month, day.
  std::array<std::uint64_t, 3> clock{};  // Hour, minute, second.
  Nanoseconds fraction;
  bool has_seconds = false;
};

std::optional<Nanoseconds> since_1970(const Calendar& calendar) {
  const auto [year, month, day] = calendar.date;
  const auto [hour, minute, second] = calendar.clock;
  if (year < 1970 || year > 2100 || month > 12 || day > 31 || hour > 23 || minute > 59 || second > 60) {
    return std::nullopt;
  }
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(year)),
                                         std::chrono::month(static_cast<unsigned>(month)),
                                         std::chrono::day(static_cast<unsigned>(day))};
  if (!date.ok()) return std::nullopt;
  const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  const auto seconds = days * 86'400 + static_cast<std::int64_t>(hour * 3600 + minute * 60 + second);
  return Nanoseconds{seconds * one_second} + calendar.fraction;
}

bool consume_clock(std::string_view& text, Calendar& calendar) {
  if (consume(text, " %:%:%", calendar.clock)) {
    calendar.fraction = consume_fraction(text);
    calendar.has_seconds = true;
    return true;
  }
  if (consume(text, " %:%", calendar.clock)) return true;
  calendar.clock = {};
  return false;
}

/// "Tue Nov  8 14:11:28", which is as far as syslog goes.
bool consume_named_month(std::string_view& text, Calendar& calendar) {
  consume_name(text, day_names);
  calendar.date[1] = consume_name(text, month_names);
  return calendar.date[1] != 0 && consume(text, "%", std::span(calendar.date).last(1)) && consume_clock(text, calendar);
}

/// "Mär 03 09:15:10" or "Di Mär  3 09:15:10 2026": a day and a clock after one or two words of another language.
bool consume_foreign_date(std::string_view& text) {
  std::string_view rest = text;
  for (int words = 0; words < 2; ++words) {
    constexpr std::size_t longest_word = 16;
    const std::size_t blank = rest.substr(0, longest_word).find(' ');
    if (blank == 0 || blank == std::string_view::npos || rest[blank - 1] == ':') return false;
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', blank), rest.size()));
    if (std::array<std::uint64_t, 1> day{}; consume(rest, "% %:%:%", day)) {
      if (day[0] > 31) return false;
      consume_fraction(rest);
      if (scan(rest, " %]")) consume(rest, " %");
      text = rest;
      return true;
    }
  }
  return false;
}

constexpr auto level_names = std::to_array<std::string_view>(
    {"emerg :", "alert :", "crit :", "err :", "warn :", "notice :", "info :", "debug :"});

/// What /dev/kmsg, `dmesg -r` and `dmesg -x` put before all else.
struct LineHead {
  std::optional<unsigned> level;
  std::optional<Nanoseconds> uptime;
  std::string_view rest;
};

LineHead head_of_line(std::string_view line) {
  LineHead head{.rest = line};
  if (line.starts_with('[')) return head;
  std::array<std::uint64_t, 3> record{};  // Facility and level, sequence, microseconds.
  if (const std::optional<std::string_view> flags = scan(line, " %,%,%,", record)) {
    if (flags->find(';') == std::string_view::npos || record[2] > most_seconds * 1'000'000) return head;
    head.level = record[0] % level_names.size();
    head.uptime = microseconds(static_cast<std::int64_t>(record[2]));
  } else if (consume(head.rest, " <%>", record)) {
    head.level = record[0] % level_names.size();
  } else if (constexpr std::size_t facility_width = 6; line.size() > facility_width && line[facility_width] == ':') {
    line.remove_prefix(facility_width + 1);
    const std::uint64_t place = consume_name(line, level_names);
    if (place != 0) head = {.level = static_cast<unsigned>(place - 1), .rest = line};
  }
  return head;
}

std::optional<Nanoseconds> step_between(std::optional<Nanoseconds> first, std::optional<Nanoseconds> second) {
  return first && second ? std::optional(*second - *first) : std::nullopt;
}

/// By date, by local date and by uptime.
std::array<std::optional<Nanoseconds>, 3> steps_between(const LineTime& first, const LineTime& second) {
  const bool alike = first.local_date && second.local_date && first.local_date->has_year == second.local_date->has_year;
  return {step_between(first.wall_time, second.wall_time),
          alike ? step_between(first.local_date->time, second.local_date->time) : std::nullopt,
          step_between(first.uptime, second.uptime)};
}

Nanoseconds within_range(Nanoseconds time) {
  return std::clamp(time, Nanoseconds{}, Nanoseconds{4'000'000'000 * one_second});
}

}  // namespace

std::optional<ParsedDate> parse_date(std::string_view text) {
  Calendar calendar;
  if (consume(text, "%-%-%", calendar.date)) {
    const bool promises_clock = consume(text, "t");
    if (!consume_clock(text, calendar) && promises_clock) return std::nullopt;
  } else if (!consume_named_month(text, calendar) || !consume(text, " %", calendar.date)) {
    return std::nullopt;
  }
  const std::optional<Nanoseconds> time = since_1970(calendar);
  if (!time) return std::nullopt;
  const std::optional<Nanoseconds> zone = consume_zone(text);
  return ParsedDate{.time = *time - zone.value_or(Nanoseconds{}), .has_zone = zone.has_value(), .rest = text};
}

std::optional<Nanoseconds> time_between(const LineTime& first, const LineTime& second) {
  std::optional<Nanoseconds> between;
  for (const std::optional<Nanoseconds>& step : steps_between(first, second)) {
    if (step && between.value_or(Nanoseconds{}) == Nanoseconds{}) between = step;
  }
  return between;
}

bool may_be_within(Nanoseconds gap, const LineTime& first, const LineTime& second) {
  if (first.local_date) gap += first.local_date->uncertainty();
  bool is_compared = false;
  for (const std::optional<Nanoseconds>& step : steps_between(first, second)) {
    if (step && std::abs(step->value) > gap.value) return false;
    is_compared |= step.has_value();
  }
  // Dates that could not be read are taken to be near only if they are written alike.
  const bool has_clock = first.uptime || second.uptime || first.wall_time || second.wall_time;
  return is_compared || (!has_clock && first.local_time == second.local_time);
}

LineTime LogClock::read(std::string_view line) {
  LineHead head = head_of_line(line);
  consume(head.rest, " ");
  LineTime time{.uptime = head.uptime ? head.uptime : bracketed_seconds(head.rest)};
  if (time.uptime || read_step(head.rest, time)) return time;
  consume(head.rest, "[");
  read_date(head.rest, time);
  // syslog keeps the kernel's own time behind its date.
  constexpr std::string_view tag = " kernel: ";
  const std::size_t tagged = time.is_dated() ? head.rest.find(tag) : std::string_view::npos;
  if (tagged != std::string_view::npos) time.uptime = bracketed_seconds(head.rest.substr(tagged + tag.size()));
  return time;
}

/// "[  +0.000007]" of `dmesg -H`, or "[<    0.000007>]" of its delta format.
bool LogClock::read_step(std::string_view text, LineTime& time) {
  const bool follows_minute = consume(text, "[ +");
  if (!follows_minute && !consume(text, "[<")) return false;
  const std::optional<Nanoseconds> step = consume_seconds(text);
  if (!step) return false;
  elapsed_ = within_range(elapsed_ + *step);
  if (!follows_minute) {
    time.local_date = LocalDate{.time = elapsed_};
  } else if (minute_) {
    time.local_time = fmt::format("{} +{:.6f}", minute_->local_time, to_seconds(elapsed_));
    time.local_date = LocalDate{.time = within_range(minute_->local_date->time + elapsed_), .to_the_minute = true};
  }
  return true;
}

void LogClock::read_date(std::string_view text, LineTime& time) {
  const auto as_written = [text](std::string_view after) {
    constexpr std::size_t longest_date = 64;
    return text.substr(0, std::min(text.size() - after.size(), longest_date));
  };
  // `journalctl -o short-full` has the day's name before a date in digits.
  std::string_view rest = text;
  consume_name(rest, day_names);
  Calendar calendar;
  if (const std::optional<ParsedDate> date = parse_date(rest)) {
    if (date->has_zone) time.wall_time = date->time;
    if (date->has_zone) return;
    time.local_time = as_written(date->rest);
    time.local_date = LocalDate{.time = date->time, .has_year = true};
  } else if (consume_named_month(rest, calendar)) {
    time.local_time = as_written(rest);
    const std::optional<Nanoseconds> clock =
        since_1970({.date = {1970, 1, 1}, .clock = calendar.clock, .fraction = calendar.fraction});
    if (!clock || calendar.date[2] == 0 || calendar.date[2] > 31) return;
    time.local_date = LocalDate{.time = place_in_years(calendar.date[1], calendar.date[2], *clock),
                                .to_the_minute = !calendar.has_seconds};
    if (calendar.has_seconds) return;
    minute_ = time;
    elapsed_ = {};
  } else if (const auto seconds = consume_seconds(rest = text); seconds > from_seconds(1e9)) {
    time.wall_time = seconds;  // journalctl -o short-unix.
  } else if (consume_foreign_date(rest = text)) {
    time.local_time = as_written(rest);
  }
}

/// A long step back is a new year, and one of nearly a year ahead is the old year's end in a log that runs backwards.
/// February has 28 days until a line shows otherwise, which can only make two dates seem nearer than they are.
Nanoseconds LogClock::place_in_years(std::uint64_t month, std::uint64_t day, Nanoseconds time_of_day) {
  constexpr std::array days_before{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
  const Nanoseconds in_year =
      Nanoseconds{(days_before.at(month - 1) + static_cast<std::int64_t>(day) - 1) * one_day} + time_of_day;
  const std::int64_t days = (in_year - last_in_year_.value_or(in_year)).value / one_day;
  if (days < -183 || days > 300) {
    const std::int64_t days_on = days > 0 ? -365 : 365 + int{is_leap_year_};
    year_start_ = within_range(year_start_ + Nanoseconds{days_on * one_day});
    is_leap_year_ = false;
  }
  if (month == 2 && day == 29 && !std::exchange(is_leap_year_, true)) {
    // Running backwards, March has been placed already.
    const Nanoseconds march{days_before[2] * one_day};
    if (days >= -183 && last_in_year_ >= march) year_start_ = within_range(year_start_ - Nanoseconds{one_day});
  }
  last_in_year_ = in_year;
  return year_start_ + in_year + Nanoseconds{is_leap_year_ && month > 2 ? one_day : 0};
}

std::optional<unsigned> level_of(std::string_view line) { return head_of_line(line).level; }

std::size_t find_uptime(std::string_view text) {
  std::size_t at = text.find('[');
  while (at != std::string_view::npos && !bracketed_seconds(text.substr(at))) at = text.find('[', at + 1);
  return at;
}

std::optional<Nanoseconds> last_uptime_in(std::string_view text) {
  std::optional<Nanoseconds> uptime;
  for (std::size_t at = text.size(); at-- > 0 && !uptime;) {
    if (text[at] == '[') uptime = bracketed_seconds(text.substr(at));
  }
  return uptime;
}

}  // namespace aieutil::boards
