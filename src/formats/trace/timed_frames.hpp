#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace aieutil::trace {

/// Bit n is slot n.
using SlotMask = std::uint32_t;
constexpr std::size_t slot_masks = 256;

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

/// Where the fields of an event or repeat frame are, when it stands at the top of a word. Every frame is decoded by
/// the same arithmetic, with masks of 0 for the fields that it lacks: no branch depends on the data.
struct alignas(32) FrameLayout {
  /// 0 for the frames that need a closer look: Start, Stop, Sync and what is unassigned.
  std::uint8_t bytes = 0;
  std::uint8_t number_shift = 0;
  std::uint8_t mask_shift = 32;
  std::uint32_t idle_bits = 0;
  std::uint32_t count_bits = 0;
  std::uint32_t fixed_count = 1;
  SlotMask fixed_mask = 0;
  /// All ones in a repeat, which keeps the last frame's mask and idle time.
  std::uint32_t kept = 0;

  [[nodiscard]] constexpr bool is_repeat() const { return kept != 0; }
  [[nodiscard]] constexpr std::uint32_t count(std::uint32_t frame) const {
    return (frame >> number_shift & count_bits) | fixed_count;
  }
};

/// By a frame's first byte.
inline constexpr std::array<FrameLayout, 256> frame_layouts = [] {
  enum Kind { single, multiple, repeat };
  struct Row {
    unsigned first, last;
    Kind kind;
    unsigned bytes, number_bits;
  };
  constexpr std::array<Row, 8> rows{{{0x00, 0x7F, single, 1, 4},
                                     {0x80, 0x9F, single, 2, 10},
                                     {0xA0, 0xBF, single, 3, 18},
                                     {0xC0, 0xCF, multiple, 2, 4},
                                     {0xD0, 0xD3, multiple, 3, 10},
                                     {0xD4, 0xD7, multiple, 4, 18},
                                     {0xD8, 0xDB, repeat, 2, 10},
                                     {0xE0, 0xEF, repeat, 1, 4}}};
  std::array<FrameLayout, 256> layouts{};
  for (const Row& row : rows) {
    // A frame ends with its number; the slot or the mask comes just before.
    const unsigned number_shift = 32 - 8 * row.bytes;
    const unsigned slots_shift = number_shift + row.number_bits;
    for (unsigned first = row.first; first <= row.last; ++first) {
      FrameLayout& layout = layouts[first];
      layout.bytes = static_cast<std::uint8_t>(row.bytes);
      layout.number_shift = static_cast<std::uint8_t>(number_shift);
      (row.kind == repeat ? layout.count_bits : layout.idle_bits) = (1U << row.number_bits) - 1;
      if (row.kind == single) layout.fixed_mask = 1U << (first << 24 >> slots_shift & 7);
      if (row.kind == multiple) layout.mask_shift = static_cast<std::uint8_t>(slots_shift);
      if (row.kind == repeat) layout.fixed_count = 0;
      if (row.kind == repeat) layout.kept = ~0U;
    }
  }
  return layouts;
}();

/// Consecutive event and repeat frames of one stream, each at the top of a word.
class TimedFrames {
 public:
  TimedFrames(std::span<const std::uint32_t> frames, FrameState& state) : frames_(frames), state_(state) {}

  /// The last cycle that has been decoded.
  [[nodiscard]] std::uint64_t cycle() const { return state_.cycle; }

  [[nodiscard]] bool empty() const { return frames_.empty(); }

  /// Calls `take(const Burst&)` for each. This moves the stream's time on, so it must be called exactly once.
  template <typename Take>
  [[gnu::always_inline]] void for_each(Take take) const {
    TimedFrames(*this).take_while(SIZE_MAX, [&](const Burst& burst) {
      take(burst);
      return true;
    });
  }

  /// The same for at most `most` frames, until `take` returns false. The frames that it has seen are used up.
  template <typename Take>
  [[gnu::always_inline]] void take_while(std::size_t most, Take take) {
    FrameState state = state_;
    const std::uint32_t* next = frames_.data();
    for (const std::uint32_t* const end = next + std::min(most, frames_.size()); next != end;) {
      const std::uint32_t frame = *next++;
      const FrameLayout& layout = frame_layouts[frame >> 24];
      const SlotMask before = state.mask;
      state.idle = (state.idle & layout.kept) | (frame >> layout.number_shift & layout.idle_bits);
      state.mask = (before & layout.kept) | layout.fixed_mask |
                   static_cast<std::uint8_t>(std::uint64_t{frame} >> layout.mask_shift);
      const Burst burst{.after = state.cycle,
                        .idle = state.idle,
                        .count = layout.count(frame),
                        .mask = state.mask,
                        .continued = state.mask & before & (0U - static_cast<SlotMask>(state.idle == 0))};
      state.cycle = burst.last_high();
      if (!take(burst)) [[unlikely]]
        break;
    }
    frames_ = frames_.subspan(static_cast<std::size_t>(next - frames_.data()));
    state_ = state;
  }

 private:
  std::span<const std::uint32_t> frames_;
  FrameState& state_;
};

}  // namespace aieutil::trace
