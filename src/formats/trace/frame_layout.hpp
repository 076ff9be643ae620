#pragma once

#include <array>
#include <cstdint>

namespace aieutil::trace {

constexpr std::uint32_t filler_byte = 0xFE;

/// One kind of Event-Time frame, as it stands at the top of a word: an opcode, then a slot's number or a mask of
/// slots, then a number. That is the idle cycles before an event, or how often a repeat repeats it.
struct FrameLayout {
  /// Its first byte is from `first` to `last`.
  unsigned first = 0;
  unsigned last = 0;
  /// 0 for the frames that need a closer look: Start, Stop, Sync, filler and what is unassigned.
  unsigned bytes = 0;
  unsigned opcode_bits = 0;
  /// 3 for one slot, 8 for a mask, and 0 in a repeat.
  unsigned slot_bits = 0;

  [[nodiscard]] constexpr unsigned number_bits() const { return 8 * bytes - opcode_bits - slot_bits; }
  [[nodiscard]] constexpr bool is_repeat() const { return bytes != 0 && slot_bits == 0; }
  [[nodiscard]] constexpr std::uint32_t mask(std::uint32_t frame) const {
    return slot_bits == 8 ? frame << opcode_bits >> 24 : 1U << (frame << opcode_bits >> 29);
  }
  [[nodiscard]] constexpr std::uint32_t number(std::uint32_t frame) const {
    return frame << (opcode_bits + slot_bits) >> (32 - number_bits());
  }
};

/// The events of one slot, those of several, and the repeats.
inline constexpr std::array<FrameLayout, 8> frame_layouts{{{0x00, 0x7F, 1, 1, 3},
                                                           {0x80, 0x9F, 2, 3, 3},
                                                           {0xA0, 0xBF, 3, 3, 3},
                                                           {0xC0, 0xCF, 2, 4, 8},
                                                           {0xD0, 0xD3, 3, 6, 8},
                                                           {0xD4, 0xD7, 4, 6, 8},
                                                           {0xD8, 0xDB, 2, 6, 0},
                                                           {0xE0, 0xEF, 1, 4, 0}}};

inline constexpr std::array<FrameLayout, 256> layout_by_first_byte = [] {
  std::array<FrameLayout, 256> layouts{};
  for (const FrameLayout& layout : frame_layouts) {
    for (unsigned byte = layout.first; byte <= layout.last; ++byte) layouts[byte] = layout;
  }
  return layouts;
}();

[[nodiscard]] constexpr const FrameLayout& layout_of(std::uint32_t frame) { return layout_by_first_byte[frame >> 24]; }

}  // namespace aieutil::trace
