#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "arch/module_registers.hpp"

namespace aieutil::trace {

/// Bit n is slot n.
using SlotMask = std::uint32_t;
constexpr std::size_t slot_masks = 256;

/// Calls `take(slot)` for each, lowest first.
template <typename Take>
[[gnu::always_inline]] inline void for_each_slot(SlotMask slots, Take take) {
  for (; slots != 0; slots &= slots - 1) take(static_cast<unsigned>(std::countr_zero(slots)));
}

/// What one Event-Time frame says: `count` times over, all slots are low for `idle` cycles and then those in `mask`
/// are high for one. Cycles count from the run's Start, which is cycle 0. These are plain numbers for speed's sake.
struct Burst {
  /// The cycle before its first.
  std::uint64_t after = 0;
  std::uint64_t idle = 0;
  /// May be 0.
  std::uint64_t count = 0;
  SlotMask mask = 0;
  /// The slots whose every high cycle here directly follows another.
  SlotMask continued = 0;

  [[nodiscard]] constexpr std::uint64_t period() const { return idle + 1; }
  [[nodiscard]] constexpr std::uint64_t first_high() const { return after + period(); }
  [[nodiscard]] constexpr std::uint64_t last_high() const { return after + count * period(); }
};

/// What the next frame builds on.
struct FrameState {
  std::uint64_t cycle = 0;
  /// Of the last event frame.
  std::uint32_t idle = 0;
  SlotMask mask = 0;
};

/// The bursts with an index from `first` up to but not including `end`.
struct BurstRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// Consecutive event and repeat frames of one run. Each field has an array, so that one vector instruction decodes or
/// adds up several frames, and only the few that need more than counting are looked at one by one.
class Bursts {
 public:
  static constexpr std::size_t most = 896;

  /// Some of the bursts.
  class Selection {
   public:
    /// The first that is not before `index`, or else the end of the range that they were selected from.
    [[nodiscard]] std::size_t from(std::size_t index) const {
      std::uint32_t word = words_[index / 32] >> index % 32;
      for (; word == 0; word = words_[index / 32]) index = (index | 31) + 1;
      return index + static_cast<std::size_t>(std::countr_zero(word));
    }

   private:
    friend Bursts;
    /// A bit for each burst, and one after the last that ends every search.
    std::array<std::uint32_t, most / 32 + 1> words_;
  };

  // For the decoder. Each frame stands at the top of a word.

  /// Where the next frames go. Up to three words past those may be overwritten.
  [[nodiscard]] std::uint32_t* room() { return &frames_[queued_]; }
  void queue_up_to(const std::uint32_t* end) { queued_ = static_cast<std::size_t>(end - frames_.data()); }
  void queue(std::uint32_t frame) { frames_[queued_++] = frame; }
  [[nodiscard]] bool has_queued() const { return queued_ != 0; }
  /// Makes the queued frames the bursts, and moves `state` past them.
  void decode(FrameState& state);

  // For a listener.

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Burst operator[](std::size_t index) const {
    return {.after = after(index),
            .idle = (events_[front + index] >> 8) - 1,
            .count = counts_[index] & 0xFFFF,
            .mask = mask(index),
            .continued = continued(index)};
  }
  [[nodiscard]] SlotMask continued(std::size_t index) const { return slots_[index] >> 16; }
  [[nodiscard]] SlotMask mask(std::size_t index) const { return slots_[index] & 0xFF; }
  /// The cycle before a burst; for `size()`, the last cycle of all.
  [[nodiscard]] std::uint64_t after(std::size_t index) const { return cycles_[index]; }
  /// The slots that any of the eight from `index` on has. Past `size()` it may give too many.
  [[nodiscard]] SlotMask slots_of_eight(std::size_t index) const {
    std::array<std::uint64_t, 4> pairs;  // NOLINT(*-member-init)
    std::memcpy(pairs.data(), &slots_[index], sizeof pairs);
    const std::uint64_t pair = pairs[0] | pairs[1] | pairs[2] | pairs[3];
    return (pair | pair >> 32) & 0xFF;
  }
  /// The slots that any of them has.
  [[nodiscard]] SlotMask slots() const { return all_slots_; }

  /// The first from `first` on whose last cycle is not before `cycle`, or `size()`.
  [[nodiscard]] std::size_t reaching(std::uint64_t cycle, std::size_t first) const;
  /// Those of the range that have a slot of `high`, or continue one of `continued`.
  void select(Selection& selection, BurstRange range, SlotMask high, SlotMask continued) const;
  /// The cycles in which, of the slots `among`, just those of `high` are high. `high` is not 0.
  [[nodiscard]] std::uint64_t cycles_with(BurstRange range, SlotMask high, SlotMask among) const;

 private:
  friend class SlotSums;

  /// The longest vector, in words. Loops go by whole vectors, so they may touch that many before or after an array's
  /// part in use.
  static constexpr std::size_t front = 8;
  static constexpr std::size_t padded = most + 32;
  using Column = std::array<std::uint32_t, padded>;

  void read_fields();
  void fill_in_repeats();
  void follow_time(std::uint64_t cycle);

  alignas(32) Column frames_{};
  /// From `front` on: the period and, in the low byte, the mask. Just before them is the event that came last.
  alignas(32) Column events_{};
  /// The mask in the low half, and the continued slots in the high half.
  alignas(32) Column slots_{};
  /// The count, in both halves.
  alignas(32) Column counts_{};
  std::array<std::uint64_t, padded> cycles_{};
  std::size_t queued_ = 0;
  std::size_t size_ = 0;
  SlotMask all_slots_ = 0;
};

/// Each slot's high cycles, added up.
class SlotSums {
 public:
  struct Slot {
    std::uint64_t cycles_high = 0;
    /// High cycles that begin no interval.
    std::uint64_t continued = 0;
  };
  using Slots = std::array<Slot, trace_slots>;

  void add(const Bursts& bursts, BurstRange range);
  void add(const Burst& burst);
  /// Begins again at 0.
  [[nodiscard]] Slots take();

 private:
  /// A frame has at most 1,023 high cycles, so the sum of this many fits in 16 bits.
  static constexpr std::size_t most_vectors = 64;

  void carry();

  /// For each slot, a vector of recent sums, with the two of `Slot` in the halves of each word.
  std::array<std::array<std::uint32_t, Bursts::front>, trace_slots> recent_{};
  std::size_t vectors_ = 0;
  Slots slots_;
};

}  // namespace aieutil::trace
