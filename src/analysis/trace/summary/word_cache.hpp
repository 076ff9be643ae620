#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/trace/summary/budget_keeper.hpp"
#include "analysis/trace/summary/mask_counts.hpp"
#include "analysis/trace/summary/tally.hpp"
#include "formats/trace/word_splitter.hpp"

namespace aieutil::trace {

/// Kernels loop, so a dense trace is a few hundred different words over and over. A word that has been met after the
/// same frame is only counted here; what it means is worked out once, for all the times that it came.
class WordCache {
 public:
  /// The table is taken from `allowance` once the stream has proved long. Without one, nothing is ever taken.
  WordCache(MaskCounts& counts, BudgetKeeper& budget, Allowance& allowance)
      : counts_(counts), budget_(budget), allowance_(allowance) {}

  /// Takes leading words, and returns how many. It leaves the rest at a word that is not plain, and rests while few
  /// words recur. A new word's frames go to `decode`, which says whether they may be merely counted from then on.
  template <typename Decode>
  std::size_t take(std::span<const std::uint32_t> words, FrameState& state, Decode decode) {
    if (resting_ && !wake()) return 0;
    std::size_t taken = 0;
    for (;;) {
      const bool may_skip = !budget_.is_attentive();
      if (may_skip) taken += take_known(words.subspan(taken), state);
      if (taken == words.size() || resting_) break;
      const FrameState before = state;
      const Activity earlier = budget_.activity();
      const SplitWord split(words[taken]);
      if (!split.is_plain()) break;
      const bool only_counted = decode(TimedFrames(split.frames(), state));
      note_new(words[taken], before, only_counted && may_skip ? &state : nullptr, budget_.activity() - earlier);
      ++taken;
    }
    words_since_review_ += taken;
    return taken;
  }

  /// Adds what has been counted to the figures, and forgets it. Due at the end of each run.
  void settle();

 private:
  static constexpr unsigned index_bits = 12;

  struct Entry {
    /// The word, under the last frame before it.
    std::uint64_t key = unused_key;
    std::uint32_t last_frame_after = 0;
    std::uint32_t cycles = 0;
    std::uint64_t times = 0;
    /// The cycle before it, the last time that it came.
    std::uint64_t latest = 0;
    /// A word has at most 2,046 high cycles.
    ActivityOf<std::uint16_t> activity;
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

  std::size_t take_known(std::span<const std::uint32_t> words, FrameState& state) {
    Entry* const table = table_.data();
    std::uint64_t cycle = state.cycle;
    std::uint32_t last_frame = last_frame_of(state);
    std::uint32_t previous_word = previous_word_;
    Activity activity;
    std::size_t taken = 0;
    for (; taken < words.size(); ++taken) {
      const std::uint64_t key = key_of(words[taken], last_frame);
      Entry& entry = find(table, previous_word, key);
      if (entry.key != key) break;
      ++entry.times;
      entry.latest = cycle;
      cycle += entry.cycles;
      activity += entry.activity;
      last_frame = entry.last_frame_after;
      previous_word = words[taken];
    }
    budget_.skipped() += activity;
    state = state_of(cycle, last_frame);
    previous_word_ = previous_word;
    return taken;
  }

  [[nodiscard]] bool wake();
  /// `after` is null for a word that must be decoded every time.
  void note_new(std::uint32_t word, const FrameState& before, const FrameState* after, const Activity& activity);

  MaskCounts& counts_;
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
