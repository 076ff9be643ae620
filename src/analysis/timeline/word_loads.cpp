#include "analysis/timeline/word_loads.hpp"

#include <bit>
#include <utility>

#include "formats/trace/word_splitter.hpp"

namespace aieutil::trace {

bool WordLoads::learn(Entry& entry, std::uint64_t key) {
  constexpr std::size_t words_per_review = 4096;
  constexpr std::size_t least_taken_per_word = 3;
  constexpr std::size_t questions_per_rest = 4096;
  const SplitWord split(static_cast<std::uint32_t>(key));
  if (!split.is_plain()) return false;
  FrameState state = state_of(0, static_cast<std::uint32_t>(key >> 32));
  entry = {.key = key};
  TimedFrames(split.frames(), state).for_each([&, before = state.mask](const Burst& burst) mutable {
    entry.touched |= ((std::exchange(before, burst.mask) | burst.mask) & ~burst.continued) | burst.mask << 8;
    for (SlotMask slots = burst.mask; slots != 0; slots &= slots - 1) {
      const auto slot = static_cast<unsigned>(std::countr_zero(slots));
      entry.high.at(slot / 4) += burst.count << (slot % 4 * 16);
    }
  });
  entry.cycles = static_cast<std::uint32_t>(state.cycle);
  entry.last_frame_after = last_frame_of(state);
  if (++learnt_ == words_per_review && std::exchange(taken_, 0) < least_taken_per_word * words_per_review)
    rest_ = questions_per_rest;
  learnt_ %= words_per_review;
  return true;
}

}  // namespace aieutil::trace
