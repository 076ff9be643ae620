#include "boards/log_time.hpp"

#include <array>
#include <chrono>

#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

constexpr std::int64_t one_second = 1'000'000'000;
/// Under half of what `Nanoseconds` holds, so that a date and an uptime can be added.
constexpr std::uint64_t most_seconds = 4'500'000'000;

constexpr auto month_names = std::to_array<std::string_view>(
    {"jan ", "feb ", "mar ", "apr ", "may ", "jun ", "jul ", "aug ", "sep ", "oct ", "nov ", "dec "});
constexpr auto day_names = std::to_array<std::string_view>({"mon ", "tue ", "wed ", "thu ", "fri ", "sat ", "sun "});

/// Moves `text` past `format` if it matches.
bool consume(std::string_view& text, std::string_view format, std::span<std::uint64_t> numbers = {}) {
  const std::optional<std::string_view> rest = scan(text, format, numbers);
  if (rest) text = *rest;
  return rest.has_value();
}

/// The position, from 1, of the name that `text` starts with; 0 for none.
std::uint64_t consume_name(std::string_view& text, std::span<const std::string_view> names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (consume(text, names[index])) return index + 1;
  }
  return 0;
}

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
  return consume(text, " ]") ? seconds : std::nullopt;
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

std::optional<Nanoseconds> leading_uptime(std::string_view line) {
  std::array<std::uint64_t, 3> record{};  // Priority, sequence, microseconds.
  if (const std::optional<std::string_view> flags = scan(line, " %,%,%,", record)) {
    if (flags->find(';') == std::string_view::npos || record[2] > most_seconds * 1'000'000) return std::nullopt;
    return microseconds(static_cast<std::int64_t>(record[2]));
  }
  if (!consume(line, " <%>")) consume(line, " ");
  return bracketed_seconds(line);
}

LineTime time_of_line(std::string_view prefix) {
  LineTime time;
  for (std::size_t at = prefix.size(); at-- > 0 && !time.uptime;) {
    if (prefix[at] == '[') time.uptime = bracketed_seconds(prefix.substr(at));
  }
  if (!time.uptime) time.uptime = leading_uptime(prefix);

  if (!consume(prefix, " [")) consume(prefix, " ");
  std::string_view rest = prefix;
  const auto as_written = [&](std::string_view after) { return prefix.substr(0, prefix.size() - after.size()); };
  if (const std::optional<ParsedDate> date = parse_date(prefix)) {
    if (date->has_zone) time.wall_time = date->time;
    if (!date->has_zone) time.local_time = as_written(date->rest);
  } else if (Calendar calendar; consume_named_month(rest, calendar)) {
    time.local_time = as_written(rest);
  } else if (const auto seconds = consume_seconds(prefix); !time.uptime && seconds > from_seconds(1e9)) {
    time.wall_time = seconds;  // journalctl -o short-unix.
  }
  return time;
}

}  // namespace aieutil::boards
