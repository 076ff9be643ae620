#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "formats/trace/parts.hpp"

namespace aieutil::trace {

/// All that a word means, after a certain event.
struct alignas(32) KnownWord {
  /// `CountedCycles`, in 16 bits each.
  using PackedCycles = std::uint64_t;

  /// The word, under that event. It is never 0.
  std::uint64_t key = 0;
  PackedEvent last_event = 0;
  std::uint32_t cycles = 0;
  /// Each slot's high cycles in the low half, and its continued ones in the high half.
  std::array<std::uint32_t, trace_slots> sums{};
  /// -1 for the slots that it has, and 0 for the others.
  BySlot has{};
  PartSlots slots = 0;
  std::uint16_t frame_count = 0;

  // These, and the same in the frames, are for the `Watch` that was last applied.
  std::uint16_t first_shown = 0;
  /// That watch as a number, inverted if it shows any frame. So one comparison tells a word that can be passed over.
  std::uint64_t watch = 0;
  PackedCycles counted = 0;

  /// Its cycles count from the one before the word.
  struct Frame {
    /// From the word's beginning to this frame's end.
    PackedCycles counted = 0;
    std::uint32_t after = 0;
    std::uint32_t idle = 0;
    PartSlots slots = 0;
    std::uint16_t count = 0;
    std::uint8_t next_shown = 0;

    [[nodiscard]] Burst burst(std::uint64_t cycle) const {
      return {.after = cycle + after,
              .idle = idle,
              .count = count,
              .mask = slots & 0xFF,
              .continued = slots >> continued_shift};
    }
  };
  /// For `first_shown` and `next_shown`.
  static constexpr std::uint8_t no_frame = 4;
  std::array<Frame, 4> frames{};

  /// For each of its slots, counted from the cycle before the word.
  std::array<std::uint32_t, trace_slots> first_high{};
  std::array<std::uint32_t, trace_slots> last_high{};
};

/// Kernels loop, so a dense trace is a few hundred different words over and over. Each is decoded once, and from then
/// on looked up, as one part. That depends on no unit's set-up, so all streams share one cache.
class WordCache {
 public:
  /// Asked once for each batch. False until the trace has proved long, and for a while after few words have recurred.
  [[nodiscard]] bool is_worth_using() { return rest_ == 0 || --rest_ == 0; }

  /// Each is as in `TimedFrames`.
  std::size_t read(std::span<const std::uint32_t> words, FrameState& state, Parts& parts);
  [[nodiscard]] BatchSums sums_of(PartRange range) const;
  [[nodiscard]] SlotBounds bounds_of(PartRange range) const;
  template <typename Take>
  [[gnu::always_inline]] void walk(const Parts& parts, PartRange range, Watch watch, CountedCycles& cycles,
                                   Take& take) const {
    const auto unpack = [&cycles](KnownWord::PackedCycles packed) {
      cycles[0] += packed & 0xFFFF;
      if (packed >> 16 == 0) return;
      cycles[1] += packed >> 16 & 0xFFFF;
      cycles[2] += packed >> 32 & 0xFFFF;
      cycles[3] += packed >> 48;
    };
    const auto quiet = std::bit_cast<std::uint64_t>(watch);
    bool shows_next = true;
    for (std::size_t part = range.first; part < range.end;) {
      KnownWord::PackedCycles counted = 0;
      for (const std::size_t end = std::min(part + most_words_summed, range.end); part < end; ++part) {
        if (!shows_next) {
          for (; part < end && parts_[part]->watch == quiet; ++part) counted += parts_[part]->counted;
          if (part == end) break;
        }
        KnownWord& known = *parts_[part];
        if (known.watch != ~quiet && known.watch != quiet) [[unlikely]]
          apply(watch, known);
        for (std::size_t index = shows_next ? 0 : known.first_shown; index < known.frame_count;) {
          const KnownWord::Frame& frame = known.frames[index];
          // What is handed over here is taken off again, since the whole word is added below.
          if ((frame.slots & watch.high) != 0) unpack(std::exchange(counted, 0 - frame.counted) + frame.counted);
          shows_next = take(frame.burst(parts.after[part]));
          index = shows_next ? index + 1 : frame.next_shown;
        }
        counted += known.counted;
      }
      unpack(counted);
    }
  }

  [[nodiscard]] const KnownWord& operator[](std::size_t part) const { return *parts_[part]; }

 private:
  /// A word has at most 2,046 high cycles, so the sum of this many fits in 16 bits.
  static constexpr std::size_t most_words_summed = 32;

  static void apply(Watch watch, KnownWord& known);
  /// Null for a word that is not plain.
  [[nodiscard]] KnownWord* find_or_learn(std::size_t place, std::uint64_t key);
  void begin_anew();

  /// The first stands for none. It never grows past the room that it is given at first.
  std::vector<KnownWord> known_;
  /// By hash.
  std::vector<KnownWord*> table_;
  std::array<KnownWord*, words_per_batch> parts_{};
  std::uint64_t words_read_ = 0;
  /// In batches.
  std::size_t rest_ = 16;
};

}  // namespace aieutil::trace
