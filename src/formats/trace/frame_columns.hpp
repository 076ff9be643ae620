#pragma once

#include <span>
#include <utility>

#include "formats/trace/parts.hpp"

namespace aieutil::trace {

/// Decodes any frames at one speed, each as a part. Every field has an array, so that one vector instruction decodes
/// or adds up several frames.
struct FrameColumns {
  /// As many as the longest vector has.
  static constexpr std::size_t front = 8;

  /// Each is as in `TimedFrames`.
  std::size_t read(std::span<const std::uint32_t> words, FrameState& state, Parts& parts);
  [[nodiscard]] BatchSums sums_of(const Parts& parts, PartRange range) const;
  template <typename Take>
  [[gnu::always_inline]] void walk(const Parts& parts, PartRange range, Watch watch, CountedCycles& cycles,
                                   Take& take) const {
    Marks shown;  // NOLINT(*-member-init)
    mark(parts, range, watch.high | PartSlots{watch.continued} << continued_shift, shown);
    for (std::size_t part = range.first; part < range.end;) {
      if ((parts.slots[part] & watch.high) != 0)
        count(parts, {.first = std::exchange(range.first, part + 1), .end = part + 1}, watch, cycles);
      part = take(burst(parts, part)) ? part + 1 : first_marked(shown, part + 1);
    }
    count(parts, range, watch, cycles);
  }

  [[nodiscard]] Burst burst(const Parts& parts, std::size_t part) const {
    return burst_of(events[front + part - 1], events[front + part], counts[part], parts.after[part]);
  }

  alignas(32) std::array<std::uint32_t, Parts::room> frames{};
  /// From `front` on. Just before them is the event that came last.
  alignas(32) std::array<PackedEvent, Parts::room> events{};
  alignas(32) std::array<std::uint32_t, Parts::room> counts{};

  /// A bit for each part, and some past the range that end every search.
  using Marks = std::array<std::uint32_t, frames_per_batch / 32 + 1>;

  [[nodiscard]] static std::size_t first_marked(const Marks& marks, std::size_t part) {
    std::uint32_t word = marks[part / 32] >> part % 32;
    for (; word == 0; word = marks[part / 32]) part = (part | 31) + 1;
    return part + static_cast<unsigned>(std::countr_zero(word));
  }
  /// Marks those that have any of `wanted`.
  static void mark(const Parts& parts, PartRange range, PartSlots wanted, Marks& marks);

 private:
  void count(const Parts& parts, PartRange range, Watch watch, CountedCycles& cycles) const;
};

}  // namespace aieutil::trace
