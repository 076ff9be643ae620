// Spans whose length a device's clock measures.
#pragma once

#include <functional>
#include <utility>

#include "recording.hpp"

namespace aieutil::host_trace {

/// That are open or not yet collected. Further ones are counted as lost.
inline constexpr std::size_t most_device_spans = 425;
inline constexpr std::size_t device_points = 2 * most_device_spans;

/// A device that can note its own time when it reaches a point in its work. Points are numbered below `device_points`.
/// A span begins at an even point and ends at the next. Threads call it at the same time only for different spans.
class DeviceClock {
 public:
  virtual ~DeviceClock() = default;
  /// Puts the point after the work given so far, without waiting.
  virtual void record(std::size_t point) = 0;
  [[nodiscard]] virtual bool reached(std::size_t point) = 0;
  /// The device's count of cycles at a point that it has reached. A span whose end reads less than its begin is counted
  /// as lost, which is how a clock reports a failure.
  [[nodiscard]] virtual std::uint64_t read(std::size_t point) = 0;
  [[nodiscard]] virtual double megahertz() = 0;
};

/// An AI Engine tile's timer, which is read at once. `read_timer` wraps XAie_ReadTimer, say.
class TileTimer final : public DeviceClock {
 public:
  TileTimer(std::function<std::uint64_t()> read_timer, double array_megahertz)
      : read_timer_(std::move(read_timer)), megahertz_(array_megahertz) {}

  void record(std::size_t point) override { cycles_[point] = read_timer_(); }
  bool reached(std::size_t /*point*/) override { return true; }
  std::uint64_t read(std::size_t point) override { return cycles_[point]; }
  double megahertz() override { return megahertz_; }

 private:
  std::function<std::uint64_t()> read_timer_;
  double megahertz_;
  std::uint64_t cycles_[device_points] = {};
};

/// Records the async spans of `clock` that the device has finished; with `wait`, all that have been ended.
void collect(DeviceClock& clock, bool wait = false);

namespace detail {

enum class Ending : std::uint8_t { wait, collect_later };

/// For the `read` of a begin to call, with CLOCK_MONOTONIC when the device reached it. Without that, the span is drawn
/// from when the host began it.
void place_on_host(std::size_t point, std::int64_t time_ns);

void device_begin(Channel channel, Site& site, const char* name, DeviceClock& clock);
/// Ends this thread's latest span of that name and clock, if there is one.
void device_end(const char* name, DeviceClock& clock, Ending ending);

class DeviceScope {
 public:
  DeviceScope() = default;
  DeviceScope(Channel channel, Site& site, const char* name, DeviceClock& clock, Ending ending)
      : name_(name), clock_(&clock), ending_(ending) {
    device_begin(channel, site, name, clock);
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (clock_ != nullptr) device_end(name_, *clock_, ending_);
  }

 private:
  const char* name_ = nullptr;
  DeviceClock* clock_ = nullptr;
  Ending ending_ = Ending::wait;
};

}  // namespace detail
}  // namespace aieutil::host_trace
