#pragma once

#include <span>

#include "formats/trace/frame_columns.hpp"
#include "formats/trace/word_cache.hpp"

namespace aieutil::trace {

/// Consecutive event and repeat frames of one run, in parts of one frame or one word. A listener has whole ranges of
/// parts added up, and visits only the few that need more than that.
class TimedFrames {
 public:
  /// Decodes the leading words that hold only events, repeats and fillers, moves `state` past them, and returns how
  /// many.
  std::size_t read(std::span<const std::uint32_t> words, FrameState& state) {
    is_by_word_ = cache_.is_worth_using();
    parts_.after[0] = state.cycle;
    summed_.end = SIZE_MAX;
    high_before_ = state.last_event & 0xFF;
    return is_by_word_ ? cache_.read(words, state, parts_) : columns_.read(words, state, parts_);
  }

  [[nodiscard]] std::size_t size() const { return parts_.size; }
  /// The slots that any frame has.
  [[nodiscard]] SlotMask slots() const { return parts_.all_slots & 0xFF; }
  /// The slots that were high in the cycle before the first frame, as far as that is known.
  [[nodiscard]] SlotMask high_before() const { return high_before_; }
  /// The cycle before a part; for `size()`, the last cycle of all.
  [[nodiscard]] std::uint64_t after(std::size_t part) const { return parts_.after[part]; }
  /// The first part from `first` on whose last cycle is not before `cycle`, or `size()`.
  [[nodiscard]] std::size_t reaching(std::uint64_t cycle, std::size_t first) const {
    if (after(size()) < cycle) return size();
    const std::uint64_t* const last_cycles = &parts_.after[1];
    return static_cast<std::size_t>(std::lower_bound(last_cycles + first, last_cycles + size(), cycle) - last_cycles);
  }

  /// Calls `take(const Burst&)` for each of a part's frames.
  template <typename Take>
  [[gnu::always_inline]] void for_each(std::size_t part, Take take) const {
    const std::size_t frames = is_by_word_ ? cache_[part].frame_count : 1;
    for (std::size_t index = 0; index < frames; ++index)
      take(is_by_word_ ? cache_[part].frames[index].burst(after(part)) : columns_.burst(parts_, part));
  }

  /// The same for each frame that has a slot of `high`, or begins or ends an interval of one of `edges`.
  template <typename Take>
  [[gnu::always_inline]] void for_each_with(SlotMask high, SlotMask edges, Take take) const {
    const PartSlots wanted = (high | edges << edges_shift) & parts_.all_slots;
    const auto& slots = parts_.slots;
    const std::size_t end = wanted != 0 ? size() : 0;
    if (is_by_word_) {
      for (std::size_t part = 0; part < end; ++part) {
        if ((slots[part] & wanted) == 0) continue;
        for (const KnownWord::Frame& frame : std::span(cache_[part].frames).first(cache_[part].frame_count)) {
          if ((frame.slots & wanted) != 0) take(frame.burst(after(part)));
        }
      }
    } else if (end != 0) {
      FrameColumns::Marks marks;  // NOLINT(*-member-init)
      FrameColumns::mark(parts_, {.end = end}, wanted, marks);
      for (std::size_t part = 0; (part = FrameColumns::first_marked(marks, part)) < end; ++part)
        take(columns_.burst(parts_, part));
    }
  }

  void add_up(PartRange range, SlotSums& sums) const {
    // A second listener mostly asks for the same again.
    if (range.first != summed_.first || range.end != summed_.end) {
      last_sums_ = is_by_word_ ? cache_.sums_of(range) : columns_.sums_of(parts_, range);
      summed_ = range;
    }
    sums.add(last_sums_);
  }
  /// Calls `take(const Burst&)` for the first burst, for those that the watch shows, and for the next whenever it
  /// returns true. Adds what the watch counts to `cycles`: whenever a burst has a slot of `watch.high`, they include it
  /// and all before it. The range is not empty.
  template <typename Take>
  [[gnu::always_inline]] void walk(PartRange range, Watch watch, CountedCycles& cycles, Take take) const {
    is_by_word_ ? cache_.walk(parts_, range, watch, cycles, take) : columns_.walk(parts_, range, watch, cycles, take);
  }

  /// Calls `first(slot, cycle)` with the first cycle of the range in which it is high, for each slot of `wanted` that
  /// ever is; and `last(slot, cycle)` likewise for all slots.
  template <typename First, typename Last>
  [[gnu::always_inline]] void find_bounds(PartRange range, SlotMask wanted, First first, Last last) const {
    if (!is_by_word_) {
      find<true>(range, wanted & slots(),
                 [&](unsigned slot, std::size_t part) { first(slot, columns_.burst(parts_, part).first_high()); });
      return find<false>(range, slots(), [&](unsigned slot, std::size_t part) { last(slot, after(part + 1)); });
    }
    const SlotBounds bounds = cache_.bounds_of(range);
#pragma GCC unroll 8
    for (unsigned slot = 0; slot < trace_slots; ++slot) {
      const std::size_t begin = static_cast<std::uint16_t>(bounds.first[slot]);
      const std::size_t end = static_cast<std::uint16_t>(bounds.last[slot]);
      if (begin == range.end) continue;
      if ((wanted >> slot & 1) != 0) first(slot, after(begin) + cache_[begin].first_high[slot]);
      last(slot, after(end) + cache_[end].last_high[slot]);
    }
  }

 private:
  /// Calls `take(slot, part)` with the first or last part of the range that has it, for each of the slots.
  template <bool forwards, typename Take>
  [[gnu::always_inline]] void find(PartRange range, SlotMask wanted, Take take) const {
    constexpr std::size_t step = forwards ? 1 : SIZE_MAX;
    const auto& slots = parts_.slots;
    std::size_t at = forwards ? range.first : range.end - 1;
    for (std::size_t left = range.end - range.first; wanted != 0 && left != 0; --left, at += step) {
      // Four at a time, since a rare slot may be far off.
      while (left > 4 && ((slots[at] | slots[at + step] | slots[at + 2 * step] | slots[at + 3 * step]) & wanted) == 0) {
        left -= 4;
        at += 4 * step;
      }
      for (; left > 1 && (slots[at] & wanted) == 0; --left) at += step;
      for_each_slot(slots[at] & wanted, [&](unsigned slot) { take(slot, at); });
      wanted &= ~slots[at];
    }
  }

  Parts parts_;
  FrameColumns columns_;
  WordCache cache_;
  bool is_by_word_ = false;
  SlotMask high_before_ = 0;
  mutable PartRange summed_;
  mutable BatchSums last_sums_;
};

}  // namespace aieutil::trace
