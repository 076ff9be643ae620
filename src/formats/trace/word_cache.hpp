#pragma once

#include <span>
#include <vector>

#include "formats/trace/parts.hpp"

namespace aieutil::trace {

/// All that a word means, after a certain event.
struct alignas(64) KnownWord {
  static constexpr std::uint64_t no_key = 0;

  /// The word, under that event.
  std::uint64_t key = no_key;
  PackedEvent last_event = 0;
  std::uint32_t cycles = 0;
  HighAndContinued slots = 0;
  std::uint32_t frames = 0;
  std::array<HighAndContinued, trace_slots> sums{};
  /// The filters that were last asked for, and 16 bits of cycles for each.
  std::uint64_t filters = 0;
  std::uint64_t filtered = 0;
  /// That event, and then each frame's.
  std::array<PackedEvent, 5> events{};
  std::array<std::uint32_t, 4> counts{};
  /// For each of its slots, counted from the cycle before the word.
  std::array<std::uint32_t, trace_slots> first_high{};
  std::array<std::uint32_t, trace_slots> last_high{};
};

/// Kernels loop, so a dense trace is a few hundred different words over and over. Each is decoded once, and from then on
/// looked up, as one part. That depends on no unit's set-up, so all streams share one cache.
class WordCache {
 public:
  /// Asked once for each batch. False until the trace has proved long, and for a while after few words have recurred.
  [[nodiscard]] bool is_worth_using() { return rest_ == 0 || --rest_ == 0; }

  /// Each is as in `TimedFrames`.
  std::size_t read(std::span<const std::uint32_t> words, FrameState& state, Parts& parts);
  void add_up(PartRange range, SlotSums& sums) const;
  void add_up(PartRange range, SlotFilters filters, FilteredCycles& cycles) const;

  [[nodiscard]] const KnownWord& operator[](std::size_t part) const { return *parts_[part]; }

 private:
  /// Null for a word that is not plain.
  [[nodiscard]] KnownWord* find_or_learn(std::size_t place, std::uint64_t key);
  void begin_anew();

  std::vector<KnownWord> table_;
  std::array<KnownWord*, words_per_batch> parts_{};
  std::size_t words_learnt_ = 0;
  std::uint64_t words_read_ = 0;
  /// In batches.
  std::size_t rest_ = 16;
};

}  // namespace aieutil::trace
