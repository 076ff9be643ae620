#include "formats/trace/word_splitter.hpp"

#include <algorithm>

#include "formats/trace/frame_layout.hpp"
#include "formats/trace/lanes.hpp"

namespace aieutil::trace {
namespace {

/// A byte's kind is the length of the frame that it would begin, 0 for one that is no event or repeat, or this.
constexpr int filler_kind = 5;
constexpr unsigned kinds = 6;

constexpr int kind_of(unsigned byte) {
  return byte == filler_byte ? filler_kind : static_cast<int>(layout_by_first_byte[byte].bytes);
}

/// Where the kind changes as a byte, taken as signed, rises from -128; and by how much.
struct KindStep {
  std::int8_t above = 0;
  std::int8_t change = 0;
};
constexpr auto kind_steps = [] {
  std::array<KindStep, 11> steps{};
  std::size_t count = 0;
  for (unsigned byte = 0x80; byte <= 0xFF; ++byte) {
    const auto change = static_cast<std::int8_t>(kind_of((byte + 1) % 256) - kind_of(byte));
    if (change != 0) steps.at(count++) = {.above = static_cast<std::int8_t>(byte), .change = change};
  }
  return steps;
}();

using FourWords [[gnu::vector_size(16)]] = std::uint32_t;

/// The shifts that bring each frame of a word to the top.
struct alignas(32) Split {
  std::array<std::uint32_t, 4> shifts{};
  std::size_t frames = 0;
};

/// By the places where frames begin, with bit n for byte n.
constexpr auto splits = [] {
  std::array<Split, 16> table{};
  for (unsigned starts = 0; starts < table.size(); ++starts) {
    for (unsigned place = 0; place < 4; ++place) {
      if ((starts >> place & 1) != 0) table[starts].shifts[table[starts].frames++] = 8 * place;
    }
  }
  return table;
}();

constexpr std::int8_t not_plain = -1;

/// By a word's pattern: the places where its frames begin, or `not_plain`.
constexpr auto frame_starts = [] {
  std::array<std::int8_t, std::size_t{kinds} * kinds * kinds * kinds> table{};
  for (unsigned pattern = 0; pattern < table.size(); ++pattern) {
    // The first byte of a word is its highest.
    const std::array kind{pattern / (kinds * kinds * kinds), pattern / (kinds * kinds) % kinds, pattern / kinds % kinds,
                          pattern % kinds};
    int starts = 0;
    for (unsigned place = 0; place < 4 && starts != not_plain; place += kind[place] == filler_kind ? 1 : kind[place]) {
      if (kind[place] == filler_kind) continue;
      starts = kind[place] == 0 || place + kind[place] > 4 ? not_plain : starts | 1 << place;
    }
    table[pattern] = static_cast<std::int8_t>(starts);
  }
  return table;
}();

/// A word's pattern has the kinds of its bytes as digits.
[[gnu::always_inline]] inline void find_patterns(const std::uint32_t* words, std::size_t count,
                                                 std::uint32_t* patterns) {
  for (std::size_t at = 0; at < count; at += lanes::width) {
    const auto bytes = lanes::SignedBytes(lanes::load(words + at));
    lanes::SignedBytes kind = lanes::SignedBytes{} + std::int8_t{kind_of(0x80)};
#pragma GCC unroll 16
    for (const KindStep& step : kind_steps) {
      const lanes::SignedBytes is_above = bytes > step.above;
      kind += step.change == -1 ? is_above : step.change == 1 ? -is_above : is_above & step.change;
    }
    const auto pairs = lanes::Words((lanes::HalfWords(kind) & 0xFF) + (lanes::HalfWords(kind) >> 8) * kinds);
    lanes::store(patterns + at, (pairs & 0xFFFF) + (pairs >> 16) * (kinds * kinds));
  }
}

[[gnu::always_inline]] inline Taken split_by_patterns(std::span<const std::uint32_t> words, std::uint32_t* frames) {
  // A few at a time, since a word that is not plain may come soon.
  std::array<std::uint32_t, 56> patterns;  // NOLINT(*-member-init)
  std::uint32_t* room = frames;
  for (std::size_t first = 0; first < words.size(); first += patterns.size()) {
    const std::uint32_t* const some = words.data() + first;
    const std::size_t count = std::min(words.size() - first, patterns.size());
    find_patterns(some, count, patterns.data());
#pragma GCC unroll 4
    for (std::size_t at = 0; at < count; ++at) {
      const std::int8_t starts = frame_starts[patterns[at]];
      if (starts < 0) return {.words = first + at, .frames = static_cast<std::size_t>(room - frames)};
      const Split& split = splits[static_cast<std::uint8_t>(starts)];
      FourWords four;
      std::memcpy(&four, split.shifts.data(), sizeof four);
      four = (FourWords{} + some[at]) << four;
      std::memcpy(room, &four, sizeof four);
      room += split.frames;
    }
  }
  return {.words = words.size(), .frames = static_cast<std::size_t>(room - frames)};
}

}  // namespace

Taken split_words(std::span<const std::uint32_t> words, std::uint32_t* frames) {
  return lanes::run<split_by_patterns>(words, frames);
}

}  // namespace aieutil::trace
