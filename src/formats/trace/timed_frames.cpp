#include "formats/trace/timed_frames.hpp"

#include <algorithm>

#include "formats/trace/lanes.hpp"

namespace aieutil::trace {
namespace {

[[gnu::always_inline]] inline void mark_parts(const Parts* parts, PartRange range, HighAndContinued wanted,
                                              std::uint32_t* words) {
  std::size_t word = range.first / 32;
  for (; 32 * word < range.end; ++word) {
    lanes::Words others{};
#pragma GCC unroll 8
    for (unsigned at = 0; at < 32; at += lanes::width)
      others |= (1U << at << lanes::indices()) & lanes::Words((lanes::load(&parts->slots[32 * word + at]) & wanted) == 0);
    words[word] = ~lanes::union_of(others);
  }
  words[range.end / 32] = (range.end % 32 == 0 ? 0 : words[range.end / 32]) | ~0U << range.end % 32;
}

}  // namespace

TimedFrames::Selection::Selection(const TimedFrames& frames, PartRange range, SlotMask high,  // NOLINT(*-member-init)
                                  SlotMask continued) {
  lanes::run<mark_parts>(&frames.parts_, range, high | continued << 16, words_.data());
}

std::size_t TimedFrames::search(std::uint64_t cycle, std::size_t first) const {
  const std::uint64_t* const last_cycles = &parts_.after[1];
  return static_cast<std::size_t>(std::lower_bound(last_cycles + first, last_cycles + size(), cycle) - last_cycles);
}

}  // namespace aieutil::trace
