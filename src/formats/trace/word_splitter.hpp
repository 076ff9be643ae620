#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "formats/trace/timed_frames.hpp"

namespace aieutil::trace {

constexpr std::uint32_t filler_byte = 0xFE;

/// Splits an Event-Time word into its frames with no branch on the data. No frame crosses a word, so the lengths
/// that its four bytes would have as first bytes decide where its frames begin.
class WordSplitter {
 public:
  /// The word holds more than events, repeats and fillers.
  static constexpr std::uint64_t not_plain = 0xFF;

  constexpr WordSplitter() {
    for (unsigned byte = 0; byte < 256; ++byte) {
      const unsigned kind = byte == filler_byte ? filler_kind : frame_layouts[byte].bytes;
      for (unsigned place = 0, weight = 1; place < 4; ++place, weight *= kinds) {
        pattern_part_[place][byte] = static_cast<std::uint16_t>(kind * weight);
      }
    }
    for (unsigned pattern = 0; pattern < splits_.size(); ++pattern) splits_[pattern] = split_of(pattern);
  }

  struct Frames {
    std::uint64_t first_pair = 0;
    std::uint64_t second_pair = 0;
    /// How many of the four are frames, or `not_plain`.
    std::uint64_t count = 0;

    /// Writes all four, and returns `count`.
    std::uint64_t store(std::uint32_t* frames) const {
      std::memcpy(frames, &first_pair, sizeof first_pair);
      std::memcpy(frames + 2, &second_pair, sizeof second_pair);
      return count;
    }
  };

  [[nodiscard, gnu::always_inline]] Frames split(std::uint32_t word) const {
    const Split& split = splits_[std::size_t{pattern_part_[0][word >> 24]} + pattern_part_[1][word >> 16 & 0xFF] +
                                 pattern_part_[2][word >> 8 & 0xFF] + pattern_part_[3][word & 0xFF]];
    return {.first_pair = word * split.shifts[0], .second_pair = word * split.shifts[1], .count = split.count};
  }

 private:
  /// A byte's kind is its frame's length, 0 for a frame that is not plain, or this.
  static constexpr unsigned filler_kind = 5;
  static constexpr unsigned kinds = 6;

  struct Split {
    /// Multiplying by one of these makes two shifted copies of the word. What the lower copy spills into the upper
    /// lands below the upper's frame.
    std::array<std::uint64_t, 2> shifts{};
    std::uint64_t count = 0;
  };

  static constexpr Split split_of(unsigned pattern) {
    std::array<unsigned, 4> kind{};
    for (unsigned place = 0; place < 4; ++place, pattern /= kinds) kind[place] = pattern % kinds;
    Split split;
    for (unsigned place = 0; place < 4; place += kind[place] == filler_kind ? 1 : kind[place]) {
      if (kind[place] == filler_kind) continue;
      if (kind[place] == 0 || place + kind[place] > 4) return {.count = not_plain};
      split.shifts[split.count / 2] |= std::uint64_t{1} << (8 * place + 32 * (split.count % 2));
      ++split.count;
    }
    return split;
  }

  std::array<std::array<std::uint16_t, 256>, 4> pattern_part_{};
  std::array<Split, std::size_t{kinds} * kinds * kinds * kinds> splits_{};
};

extern const WordSplitter word_splitter;

/// The frames of one word.
class SplitWord {
 public:
  explicit SplitWord(std::uint32_t word) : count_(word_splitter.split(word).store(frames_.data())) {}

  [[nodiscard]] bool is_plain() const { return count_ != WordSplitter::not_plain; }
  [[nodiscard]] std::span<const std::uint32_t> frames() const { return {frames_.data(), count_}; }

 private:
  std::array<std::uint32_t, 4> frames_{};
  std::uint64_t count_;
};

}  // namespace aieutil::trace
