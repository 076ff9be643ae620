#include "analysis/trace/summary/word_cache.hpp"

namespace aieutil::trace {
namespace {

/// A new word costs about three times what it would without the cache, so most must recur.
constexpr std::uint64_t new_words_per_review = 2048;
constexpr std::uint64_t least_words_per_new_word = 4;
/// Words are offered once for each batch of packets while the cache rests.
constexpr std::uint64_t offers_per_rest = 2048;

}  // namespace

bool WordCache::wake() {
  if (--offers_until_waking_ != 0) return false;
  offers_until_waking_ = offers_per_rest;
  constexpr std::size_t entries = std::size_t{1} << index_bits;
  if (table_.empty() && allowance_.take(entries * sizeof(Entry))) table_.resize(entries);
  resting_ = table_.empty();
  return !resting_;
}

void WordCache::note_new(std::uint32_t word, const FrameState* before) {
  if (before != nullptr) {
    if (2 * used_.size() >= table_.size()) settle();
    const std::uint64_t key = key_of(word, last_frame_of(*before));
    Entry& entry = find(table_.data(), previous_word_, key);
    entry = {.key = key};
    FrameState after = *before;
    TimedFrames(SplitWord(word).frames(), after).for_each([&](const Burst& burst) {
      entry.activity += budget_.activity_of(burst);
    });
    entry.last_frame_after = last_frame_of(after);
    entry.cycles = static_cast<std::uint32_t>(after.cycle - before->cycle);
    used_.push_back(static_cast<std::uint16_t>(&entry - table_.data()));
  }
  previous_word_ = word;
  if (++new_words_since_review_ < new_words_per_review) return;
  resting_ =
      std::exchange(words_since_review_, 0) < least_words_per_new_word * std::exchange(new_words_since_review_, 0);
}

void WordCache::settle() {
  for (const std::uint16_t index : used_) {
    const Entry entry = std::exchange(table_[index], {});
    if (entry.times == 0) continue;
    const SplitWord split(static_cast<std::uint32_t>(entry.key));
    FrameState state = state_of(entry.latest, static_cast<std::uint32_t>(entry.key >> 32));
    TimedFrames(split.frames(), state).for_each([&](const Burst& burst) {
      counts_.add(burst, entry.times, entry.latest - entry.earliest);
    });
  }
  used_.clear();
}

}  // namespace aieutil::trace
