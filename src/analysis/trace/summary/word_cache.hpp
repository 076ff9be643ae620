#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/trace/summary/budget_keeper.hpp"
#include "analysis/trace/summary/slot_counts.hpp"
#include "analysis/trace/summary/tally.hpp"
#include "formats/trace/word_splitter.hpp"

namespace aieutil::trace {

/// Kernels loop, so a dense trace is a few hundred different words over and over. A word that has been met after the
/// same frame is only counted here; what it means is worked out once, for all the times that it came.
class WordCache {
 public:
  /// The table is taken from `allowance` once the stream has proved long. Without one, nothing is ever taken.
  WordCache(SlotCounts& counts, BudgetKeeper& budget, Allowance& allowance)
      : counts_(counts), budget_(budget), allowance_(allowance) {}

  /// Takes leading words, and returns how many. It leaves the rest at a word that is not plain or that reaches the
  /// cycle `end`, and rests while few words recur. A new word's frames go to `decode`, which says whether they may be
  /// merely counted from then on.
  template <typename Decode>
  std::size_t take(std::span<const std::uint32_t> words, FrameState& state, std::uint64_t end, Decode decode) {
    if (resting_ && !wake()) return 0;
    std::size_t taken = 0;
    for (;;) {
      const bool may_skip = !budget_.is_attentive();
      if (may_skip) taken += take_known(words.subspan(taken), state, end);
      if (taken == words.size() || resting_ || state.cycle >= end) break;
      const FrameState before = state;
      const SplitWord split(words[taken]);
      if (!split.is_plain()) break;
      const bool only_counted = decode(TimedFrames(split.frames(), state));
      note_new(words[taken], only_counted && may_skip && state.cycle < end ? &before : nullptr);
      ++taken;
    }
    words_since_review_ += taken;
    return taken;
  }

  /// Adds what has been counted to the figures, and forgets it. Due before they are read.
  void settle();

 private:
  static constexpr unsigned index_bits = 12;
  /// A word has at most 2,046 high cycles, so the activity of this many fits in a `PackedActivity`.
  static constexpr std::size_t words_per_sum = 32;

  struct Entry {
    /// The word, under the last frame before it.
    std::uint64_t key = unused_key;
    std::uint32_t last_frame_after = 0;
    std::uint32_t cycles = 0;
    std::uint64_t times = 0;
    /// The lowest and the highest cycle that it came after, in any run.
    std::uint64_t earliest = UINT64_MAX;
    std::uint64_t latest = 0;
    PackedActivity activity = 0;
  };
  static constexpr std::uint64_t unused_key = UINT64_MAX;

  static std::uint32_t last_frame_of(const FrameState& state) { return state.idle << 8 | state.mask; }
  static FrameState state_of(std::uint64_t cycle, std::uint32_t last_frame) {
    return {.cycle = cycle, .idle = last_frame >> 8, .mask = last_frame & 0xFF};
  }
  static std::uint64_t key_of(std::uint32_t word, std::uint32_t last_frame) {
    return std::uint64_t{last_frame} << 32 | word;
  }

  /// The search starts from the word before, not from the last frame, so that it need not wait for the one before.
  static Entry& find(Entry* table, std::uint32_t previous_word, std::uint64_t key) {
    std::size_t index =
        (static_cast<std::uint32_t>(key) * 0x9E3779B1 + previous_word * 0x85EBCA6B) >> (32 - index_bits);
    while (table[index].key != key && table[index].key != unused_key) index = (index + 1) % (1U << index_bits);
    return table[index];
  }

  std::size_t take_known(std::span<const std::uint32_t> words, FrameState& state, std::uint64_t end) {
    Entry* const table = table_.data();
    std::uint64_t cycle = state.cycle;
    std::uint32_t last_frame = last_frame_of(state);
    std::uint32_t previous_word = previous_word_;
    std::size_t taken = 0;
    for (std::size_t stop = 0; taken == stop && stop < words.size();) {
      PackedActivity activity = 0;
      for (stop = std::min(stop + words_per_sum, words.size()); taken < stop; ++taken) {
        const std::uint64_t key = key_of(words[taken], last_frame);
        Entry& entry = find(table, previous_word, key);
        if (entry.key != key || cycle + entry.cycles >= end) break;
        ++entry.times;
        if (cycle < entry.earliest) [[unlikely]]
          entry.earliest = cycle;
        entry.latest = std::max(entry.latest, cycle);
        cycle += entry.cycles;
        activity += entry.activity;
        last_frame = entry.last_frame_after;
        previous_word = words[taken];
      }
      budget_.count(activity);
    }
    state = state_of(cycle, last_frame);
    previous_word_ = previous_word;
    return taken;
  }

  [[nodiscard]] bool wake();
  /// `before` is null for a word that must be decoded every time.
  void note_new(std::uint32_t word, const FrameState* before);

  SlotCounts& counts_;
  BudgetKeeper& budget_;
  Allowance& allowance_;
  std::vector<Entry> table_;
  std::vector<std::uint16_t> used_;
  std::uint32_t previous_word_ = 0;
  bool resting_ = true;
  std::uint64_t offers_until_waking_ = 4;
  std::uint64_t words_since_review_ = 0;
  std::uint64_t new_words_since_review_ = 0;
};

}  // namespace aieutil::trace
