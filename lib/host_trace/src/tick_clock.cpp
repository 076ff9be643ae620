#include "tick_clock.hpp"

#include <aieutil/host_trace/recording.hpp>
#include <ctime>

#include "open_file.hpp"

namespace aieutil::host_trace::detail {
namespace {

/// The kernel offers the time stamp counter as a clock source only while it has found it even, on every processor.
bool kernel_trusts_counter() {
  const std::string sources = read_small_file("/sys/devices/system/clocksource/clocksource0/available_clocksource");
  return sources.find("tsc") != std::string::npos;
}

}  // namespace

constinit std::atomic<bool> use_system_clock{false};

std::uint64_t monotonic_ns() noexcept {
  timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<std::uint64_t>(now.tv_sec * 1'000'000'000 + now.tv_nsec);
}

TickClock::TickClock() {
  static const bool trusted = kernel_trusts_counter();
  use_system_clock.store(!trusted, std::memory_order_relaxed);
  base_ = next_base_ = latest_ = read_both();
}

/// The quickest of a few tries, because the thread may lose the processor in any one.
TickClock::Reading TickClock::read_both() {
  Reading best;
  std::uint64_t narrowest = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const std::uint64_t before = read_ticks();
    const std::uint64_t ns = monotonic_ns();
    const std::uint64_t width = read_ticks() - before;
    if (width > narrowest) continue;
    narrowest = width;
    best = {.ticks = before + width / 2, .ns = static_cast<std::int64_t>(ns)};
  }
  return best;
}

void TickClock::compare() {
  constexpr std::int64_t base_lifetime_ns = 1'000'000'000;
  latest_ = read_both();
  if (latest_.ticks > base_.ticks) {
    ns_per_tick_ = static_cast<double>(latest_.ns - base_.ns) / static_cast<double>(latest_.ticks - base_.ticks);
  }
  if (latest_.ns - next_base_.ns < base_lifetime_ns) return;
  base_ = next_base_;
  next_base_ = latest_;
}

}  // namespace aieutil::host_trace::detail
