#include "formats/trace/word_splitter.hpp"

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

}  // namespace

void WordSplitter::survey(const Words& words) {
  lanes::run([&words, patterns = patterns_.data()] {
    for (std::size_t at = 0; at < words.size(); at += lanes::width) {
      const auto bytes = lanes::SignedBytes(lanes::load(&words[at]));
      lanes::SignedBytes kind = lanes::SignedBytes{} + std::int8_t{kind_of(0x80)};
#pragma GCC unroll 16
      for (const KindStep& step : kind_steps) {
        const lanes::SignedBytes is_above = bytes > step.above;
        kind += step.change == -1 ? is_above : step.change == 1 ? -is_above : is_above & step.change;
      }
      const auto pairs = lanes::Words((lanes::HalfWords(kind) & 0xFF) + (lanes::HalfWords(kind) >> 8) * kinds);
      lanes::store(patterns + at, (pairs & 0xFFFF) + (pairs >> 16) * (kinds * kinds));
    }
  });
}

std::size_t WordSplitter::split(const Words& words, std::size_t first, std::size_t end, Bursts& bursts) const {
  return lanes::run([&words, &bursts, patterns = patterns_.data(), first, end] {
    std::uint32_t* room = bursts.room();
    std::size_t at = first;
#pragma GCC unroll 4
    for (; at < end; ++at) {
      const std::int8_t starts = frame_starts[patterns[at]];
      if (starts < 0) break;
      const Split& split = splits[static_cast<std::size_t>(starts)];
      FourWords frames;
      std::memcpy(&frames, split.shifts.data(), sizeof frames);
      frames = (FourWords{} + words[at]) << frames;
      std::memcpy(room, &frames, sizeof frames);
      room += split.frames;
    }
    bursts.queue_up_to(room);
    return at;
  });
}

}  // namespace aieutil::trace
