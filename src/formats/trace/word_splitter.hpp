#pragma once

#include <cstdint>
#include <span>

namespace aieutil::trace {

struct Taken {
  std::size_t words = 0;
  std::size_t frames = 0;
};

/// Splits Event-Time words into their frames, each at the top of a word, with no branch on the data. No frame crosses a
/// word, so the lengths that its four bytes would have as first bytes decide where its frames begin. It stops at a word
/// that is not plain: one that holds more than events, repeats and fillers. `frames` has room for four to a word.
[[nodiscard]] Taken split_words(std::span<const std::uint32_t> words, std::uint32_t* frames);

}  // namespace aieutil::trace
