#pragma once

#include <array>
#include <vector>

#include "formats/trace/timed_frames.hpp"

namespace aieutil::trace {

/// What the words that were met lately add to each slot. That depends on no unit's set-up, so all streams share one.
class WordLoads {
 public:
  /// So many words can be added up before a slot's 16 bits overflow, as a word has at most 2,046 high cycles.
  static constexpr std::size_t most_added = 32;

  struct Entry {
    /// The word, under the last frame before it.
    std::uint64_t key = UINT64_MAX;
    /// The high cycles of each slot, four slots to a number.
    std::array<std::uint64_t, 2> high{};
    std::uint32_t cycles = 0;
    std::uint32_t last_frame_after = 0;
    /// The slots of which an interval may begin or end here, and above them those that are ever high.
    std::uint32_t touched = 0;
  };

  [[nodiscard]] static std::uint32_t last_frame_of(const FrameState& state) { return state.idle << 8 | state.mask; }
  [[nodiscard]] static FrameState state_of(std::uint64_t cycle, std::uint32_t last_frame) {
    return {.cycle = cycle, .idle = last_frame >> 8, .mask = last_frame & 0xFF};
  }
  [[nodiscard]] static std::uint64_t key_of(std::uint32_t word, std::uint32_t last_frame) {
    return std::uint64_t{last_frame} << 32 | word;
  }

  /// The place goes by the word before, not by the last frame, so that one search need not wait for another.
  [[nodiscard]] Entry& place_of(std::uint32_t word, std::uint32_t previous_word) {
    return table_[(word * 0x9E3779B1 + previous_word * 0x85EBCA6B) >> (32 - index_bits)];
  }

  /// False for a word that holds more than events, repeats and fillers.
  [[nodiscard]] bool learn(Entry& entry, std::uint64_t key);
  /// False for a while after few words have recurred.
  [[nodiscard]] bool is_worth_asking() { return rest_ == 0 || --rest_ == 0; }
  void count_taken(std::size_t words) { taken_ += words; }

 private:
  static constexpr unsigned index_bits = 13;

  std::vector<Entry> table_ = std::vector<Entry>(std::size_t{1} << index_bits);
  std::size_t taken_ = 0;
  std::size_t learnt_ = 0;
  std::size_t rest_ = 0;
};

}  // namespace aieutil::trace
