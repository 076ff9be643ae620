#pragma once

#include <array>
#include <cstdint>

#include "arch/module_registers.hpp"
#include "formats/trace/timed_frames.hpp"

namespace aieutil::trace {

/// What Event-Time frames say of each slot.
class SlotCounts {
 public:
  struct Slot {
    std::uint64_t cycles_high = 0;
    /// High cycles that begin no interval.
    std::uint64_t continued = 0;
    std::uint64_t first_high = UINT64_MAX;
    std::uint64_t last_high = 0;
  };

  /// A 16-bit number for each slot, which one vector instruction works on.
  using Lanes [[gnu::vector_size(16)]] = std::uint16_t;
  /// A frame has at most 1,023 high cycles, so the sums of this many fit in 16 bits.
  static constexpr std::size_t frames_per_batch = 64;

  /// The sums of the latest frames. A loop takes a copy, which then stays in registers.
  struct Batch {
    Lanes cycles_high{};
    Lanes continued{};
    Lanes seen{};
    /// How many frames there have been from a slot's first, and after its last.
    Lanes from_first{};
    Lanes after_last{};
    std::size_t frames = 0;
  };

  [[nodiscard]] Batch& batch() { return batch_; }
  /// Adds a whole frame of the present run to a copy of the batch that has room for it.
  void add(const Burst& burst, Batch& batch) {
    const Lanes high = lanes_of[burst.mask];
    const Lanes count = Lanes{} + static_cast<std::uint16_t>(burst.count);
    batch.cycles_high += count & high;
    batch.continued += count & lanes_of[burst.continued];
    batch.seen |= high;
    batch.from_first -= batch.seen;
    batch.after_last = (batch.after_last + 1) & ~high;
    last_high_of_[batch.frames++] = burst.last_high();
  }
  /// Due when the batch is full, and at the end of a run.
  void close_batch();

  /// Adds any burst, slowly. It is the latest of `times` that are alike, of which the earliest came `spread` before.
  void add(const Burst& burst, std::uint64_t times, std::uint64_t spread);
  /// The next high cycle of these slots begins an interval, although it continues one.
  void begin_interval(SlotMask slots);

  [[nodiscard]] const Slot& of(unsigned slot) const { return slots_.at(slot); }

 private:
  /// All ones, which is -1, in the lanes of a mask's slots.
  static const std::array<Lanes, slot_masks> lanes_of;

  Batch batch_;
  std::array<std::uint64_t, frames_per_batch> last_high_of_{};
  std::array<Slot, trace_slots> slots_;
};

}  // namespace aieutil::trace
