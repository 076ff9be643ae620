#pragma once

#include <span>

#include "formats/trace/frame_columns.hpp"
#include "formats/trace/word_cache.hpp"

namespace aieutil::trace {

/// Consecutive event and repeat frames of one run, in parts of one frame or one word. A listener has whole ranges of
/// parts added up, and visits only the few that need more than that.
class TimedFrames {
 public:
  /// Some of the parts.
  class Selection {
   public:
    /// Those of the range that have a slot of `high`, or continue one of `continued`.
    Selection(const TimedFrames& frames, PartRange range, SlotMask high, SlotMask continued = 0);

    /// The first that is not before `part`, or else the range's end.
    [[nodiscard]] std::size_t from(std::size_t part) const {
      std::uint32_t word = words_[part / 32] >> part % 32;
      for (; word == 0; word = words_[part / 32]) part = (part | 31) + 1;
      return part + static_cast<std::size_t>(std::countr_zero(word));
    }

   private:
    /// A bit for each part, and one after the last that ends every search.
    std::array<std::uint32_t, frames_per_batch / 32 + 1> words_;
  };

  /// Decodes the leading words that hold only events, repeats and fillers, moves `state` past them, and returns how many.
  std::size_t read(std::span<const std::uint32_t> words, FrameState& state) {
    is_by_word_ = cache_.is_worth_using();
    parts_.after[0] = state.cycle;
    return is_by_word_ ? cache_.read(words, state, parts_) : columns_.read(words, state, parts_);
  }

  [[nodiscard]] std::size_t size() const { return parts_.size; }
  /// The slots that any frame has: of the whole, and of one part.
  [[nodiscard]] SlotMask slots() const { return parts_.all_slots; }
  [[nodiscard]] SlotMask slots(std::size_t part) const { return parts_.slots[part] & 0xFF; }
  /// The cycle before a part; for `size()`, the last cycle of all.
  [[nodiscard]] std::uint64_t after(std::size_t part) const { return parts_.after[part]; }
  /// The first part from `first` on whose last cycle is not before `cycle`, or `size()`.
  [[nodiscard]] std::size_t reaching(std::uint64_t cycle, std::size_t first) const {
    return after(size()) < cycle ? size() : search(cycle, first);
  }

  /// Calls `take(const Burst&)` for each of a part's frames.
  template <typename Take>
  [[gnu::always_inline]] void for_each(std::size_t part, Take take) const {
    const PackedEvent* event = is_by_word_ ? &cache_[part].events[1] : &columns_.events[FrameColumns::front + part];
    const std::uint32_t* count = is_by_word_ ? cache_[part].counts.data() : &columns_.counts[part];
    const PackedEvent* const end = event + (is_by_word_ ? cache_[part].frames : 1);
    for (std::uint64_t cycle = after(part); event != end; ++event, ++count) {
      const Burst burst = burst_of(event[-1], *event, *count, cycle);
      cycle = burst.last_high();
      take(burst);
    }
  }

  /// Of a slot that the part has.
  [[nodiscard]] std::uint64_t first_high(std::size_t part, unsigned slot) const {
    return after(part) + (is_by_word_ ? cache_[part].first_high[slot] : columns_.events[FrameColumns::front + part] >> 8);
  }
  [[nodiscard]] std::uint64_t last_high(std::size_t part, unsigned slot) const {
    return is_by_word_ ? after(part) + cache_[part].last_high[slot] : after(part + 1);
  }

  void add_up(PartRange range, SlotSums& sums) const {
    is_by_word_ ? cache_.add_up(range, sums) : columns_.add_up(parts_, range, sums);
  }
  void add_up(PartRange range, SlotFilters filters, FilteredCycles& cycles) const {
    is_by_word_ ? cache_.add_up(range, filters, cycles) : columns_.add_up(parts_, range, filters, cycles);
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
  [[nodiscard]] std::size_t search(std::uint64_t cycle, std::size_t first) const;

  template <bool forwards, typename Take>
  [[gnu::always_inline]] void find(PartRange range, SlotMask wanted, Take take) const {
    constexpr std::ptrdiff_t step = forwards ? 1 : -1;
    const HighAndContinued* const slots = parts_.slots.data();
    auto at = static_cast<std::ptrdiff_t>(forwards ? range.first : range.end - 1);
    for (std::size_t left = range.end - range.first; wanted != 0 && left != 0; --left, at += step) {
      // A rare slot may be far off.
      while (left > 4 && ((slots[at] | slots[at + step] | slots[at + 2 * step] | slots[at + 3 * step]) & wanted) == 0) {
        left -= 4;
        at += 4 * step;
      }
      for (; left > 1 && (slots[at] & wanted) == 0; --left) at += step;
      const SlotMask found = slots[at] & wanted;
      wanted ^= found;
      for_each_slot(found, [&](unsigned slot) { take(slot, static_cast<std::size_t>(at)); });
    }
  }

  Parts parts_;
  FrameColumns columns_;
  WordCache cache_;
  bool is_by_word_ = false;
};

}  // namespace aieutil::trace
