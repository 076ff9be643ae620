#pragma once

#include <span>

#include "formats/trace/parts.hpp"

namespace aieutil::trace {

/// Decodes any frames at one speed, each as a part. Every field has an array, so that one vector instruction decodes
/// or adds up several frames.
struct FrameColumns {
  /// As many as the longest vector has.
  static constexpr std::size_t front = 8;

  /// Each is as in `TimedFrames`.
  std::size_t read(std::span<const std::uint32_t> words, FrameState& state, Parts& parts);
  void add_up(const Parts& parts, PartRange range, SlotSums& sums) const;
  void add_up(const Parts& parts, PartRange range, SlotFilters filters, FilteredCycles& cycles) const;

  alignas(32) std::array<std::uint32_t, Parts::room> frames{};
  /// From `front` on. Just before them is the event that came last.
  alignas(32) std::array<PackedEvent, Parts::room> events{};
  alignas(32) std::array<std::uint32_t, Parts::room> counts{};
};

}  // namespace aieutil::trace
