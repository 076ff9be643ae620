#pragma once

#include <array>
#include <cstdint>

#include "formats/trace/timed_frames.hpp"

namespace aieutil::trace {

/// What Event-Time frames say of each slot.
class SlotCounts {
 public:
  struct Slot {
    std::uint64_t cycles_high = 0;
    std::uint64_t intervals = 0;
    /// Of any run.
    std::uint64_t first_high = 0;
    std::uint64_t last_high = 0;
  };

  SlotCounts() { first_high_.fill(UINT64_MAX); }

  void add(const TimedFrames& frames, PartRange range);
  /// For a part of a burst, which has at least one high cycle.
  void add(const Burst& burst);
  /// The next high cycle of these slots begins an interval, although it continues one.
  void begin_interval(SlotMask slots);

  [[nodiscard]] Slot of(unsigned slot) const;

 private:
  SlotSums sums_;
  SlotMask seen_ = 0;
  /// No slot that has been seen was first high after this.
  std::uint64_t latest_first_ = 0;
  std::array<std::uint64_t, trace_slots> first_high_{};
  std::array<std::uint64_t, trace_slots> last_high_{};
};

}  // namespace aieutil::trace
