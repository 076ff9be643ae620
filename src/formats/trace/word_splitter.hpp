#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "formats/trace/bursts.hpp"

namespace aieutil::trace {

/// Splits Event-Time words into their frames, with no branch on the data. No frame crosses a word, so the lengths that
/// its four bytes would have as first bytes decide where its frames begin.
class WordSplitter {
 public:
  using Words = std::array<std::uint32_t, Bursts::most / 4>;

  /// Due before `split`, whenever the words have changed.
  void survey(const Words& words);
  /// Queues the frames of the words from `first` up to `end`. It stops at a word that holds more than events, repeats
  /// and fillers, and returns how far it came.
  std::size_t split(const Words& words, std::size_t first, std::size_t end, Bursts& bursts) const;

 private:
  /// For each word, the kinds of its bytes as the digits of a number.
  Words patterns_{};
};

}  // namespace aieutil::trace
