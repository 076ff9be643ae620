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
    high_before_ = state.last_event & 0xFF;
    return is_by_word_ ? cache_.read(words, state, parts_) : columns_.read(words, state, parts_);
  }

  [[nodiscard]] std::size_t size() const { return parts_.size; }
  /// The slots that any frame has: of the whole, and of one part.
  [[nodiscard]] SlotMask slots() const { return parts_.all_slots & 0xFF; }
  [[nodiscard]] SlotMask slots(std::size_t part) const { return parts_.slots[part] & 0xFF; }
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

  /// The same for each part that has a slot of `high`, or begins or ends an interval of one of `edges`.
  template <typename Take>
  [[gnu::always_inline]] void for_each_with(SlotMask high, SlotMask edges, Take take) const {
    const PartSlots wanted = (high | edges << edges_shift) & parts_.all_slots;
    const auto& slots = parts_.slots;
    for (std::size_t part = 0, end = wanted != 0 ? size() : 0; part < end;) {
      if (((slots[part] | slots[part + 1] | slots[part + 2] | slots[part + 3]) & wanted) == 0) {
        part += 4;
        continue;
      }
      while ((slots[part] & wanted) == 0) ++part;
      if (part < end) for_each(part++, take);
    }
  }

  /// Of a slot that the part has.
  [[nodiscard]] std::uint64_t first_high(std::size_t part, unsigned slot) const {
    return after(part) +
           (is_by_word_ ? cache_[part].first_high[slot] : columns_.events[FrameColumns::front + part] >> 8);
  }
  [[nodiscard]] std::uint64_t last_high(std::size_t part, unsigned slot) const {
    return is_by_word_ ? after(part) + cache_[part].last_high[slot] : after(part + 1);
  }

  void add_up(PartRange range, SlotSums& sums) const {
    is_by_word_ ? cache_.add_up(range, sums) : columns_.add_up(parts_, range, sums);
  }
  /// Calls `take(const Burst&)` for the first burst, for those that the watch shows, and for the next whenever it
  /// returns true. Adds what the watch counts to `cycles`: whenever a burst has a slot of `watch.high`, they include it
  /// and all before it. The range is not empty.
  template <typename Take>
  [[gnu::always_inline]] void walk(PartRange range, Watch watch, CountedCycles& cycles, Take take) const {
    is_by_word_ ? cache_.walk(parts_, range, watch, cycles, take) : columns_.walk(parts_, range, watch, cycles, take);
  }

  /// Calls `take(slot, part)` with the first part of the range that has it, for each of the slots.
  template <typename Take>
  void find_firsts(PartRange range, SlotMask wanted, Take take) const {
    find<true>(range, wanted, take);
  }
  template <typename Take>
  void find_lasts(PartRange range, SlotMask wanted, Take take) const {
    find<false>(range, wanted, take);
  }

 private:
  template <bool forwards, typename Take>
  [[gnu::always_inline]] void find(PartRange range, SlotMask wanted, Take take) const {
    constexpr std::size_t step = forwards ? 1 : SIZE_MAX;
    const auto& slots = parts_.slots;
    const auto look = [&](std::size_t part) __attribute__((always_inline)) {
      const SlotMask found = slots[part] & wanted;
      wanted ^= found;
      for_each_slot(found, [&](unsigned slot) { take(slot, part); });
    };
    std::size_t at = forwards ? range.first : range.end - 1;
    std::size_t left = range.end - range.first;
    // Four at a time, since a rare slot may be far off.
    for (; wanted != 0 && left >= 4; left -= 4, at += 4 * step) {
      if (((slots[at] | slots[at + step] | slots[at + 2 * step] | slots[at + 3 * step]) & wanted) == 0) continue;
#pragma GCC unroll 4
      for (std::size_t next = 0; next < 4; ++next) look(at + next * step);
    }
    for (; wanted != 0 && left != 0; --left, at += step) look(at);
  }

  Parts parts_;
  FrameColumns columns_;
  WordCache cache_;
  bool is_by_word_ = false;
  SlotMask high_before_ = 0;
};

}  // namespace aieutil::trace
