#include "base/units.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <ctime>
#include <limits>

namespace aieutil {
namespace {

template <typename Integer>
Integer round_saturating(long double number) {
  using Limits = std::numeric_limits<Integer>;
  if (!(number > static_cast<long double>(Limits::min()))) return Limits::min();
  if (number >= static_cast<long double>(Limits::max())) return Limits::max();
  return static_cast<Integer>(std::round(number));
}

Nanoseconds read_clock(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return Nanoseconds{now.tv_sec * 1'000'000'000 + now.tv_nsec};
}

}  // namespace

Nanoseconds from_seconds(double seconds) { return Nanoseconds{round_saturating<std::int64_t>(seconds * 1e9L)}; }

Nanoseconds to_time(Cycles cycles, Megahertz clock) {
  return Nanoseconds{round_saturating<std::int64_t>(static_cast<long double>(cycles.value) * 1000 / clock.value)};
}

Cycles to_cycles(Nanoseconds time, Megahertz clock) {
  return Cycles{round_saturating<std::uint64_t>(static_cast<long double>(time.value) * clock.value / 1000)};
}

std::string format_count(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string format_time(Nanoseconds time) {
  const auto count = static_cast<double>(time.value);
  const double size = std::abs(count);
  if (size < 1e3) return fmt::format("{} ns", time.value);
  if (size < 1e6) return fmt::format("{:.1f} us", count / 1e3);
  if (size < 1e9) return fmt::format("{:.3f} ms", count / 1e6);
  return fmt::format("{:.3f} s", count / 1e9);
}

std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  while (unit + 1 < units.size() && bytes >> (10 * (unit + 1)) != 0) ++unit;
  const std::uint64_t scale = std::uint64_t{1} << (10 * unit);
  if (bytes % scale == 0) return fmt::format("{} {}", bytes / scale, units.at(unit));
  return fmt::format("{:.1f} {}", static_cast<double>(bytes) / static_cast<double>(scale), units.at(unit));
}

std::string format_utc(Nanoseconds since_epoch) {
  const std::time_t seconds = since_epoch.value / 1'000'000'000;
  std::tm parts{};
  ::gmtime_r(&seconds, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%a %b %e %H:%M:%S %Y GMT", &parts)};
}

Nanoseconds host_wall_time() { return read_clock(CLOCK_REALTIME); }
Nanoseconds host_monotonic_time() { return read_clock(CLOCK_MONOTONIC); }

std::string format_percent(std::optional<double> percent) {
  if (!percent) return "-";
  if (*percent > 0 && *percent < 0.05) return "<0.1%";
  if (*percent < 100 && *percent >= 99.95) return ">99.9%";
  return fmt::format("{:.1f}%", *percent);
}

}  // namespace aieutil
