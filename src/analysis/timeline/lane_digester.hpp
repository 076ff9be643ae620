#pragma once

#include "analysis/timeline/digest.hpp"
#include "analysis/timeline/lane_listener.hpp"
#include "analysis/timeline/word_loads.hpp"

namespace aieutil::trace {

/// Fills a digest from one stream. Once a slot's track takes no more intervals, its frames are only counted, so a long
/// trace costs a few additions for most words.
class LaneDigester final : public LaneListener {
 public:
  LaneDigester(const Lane& lane, CycleRange range, timeline::Digest& digest, WordLoads& words);

  void run_begins(const RunStart& start) override;
  void timed(const TimedFrames& frames) override;
  std::size_t take_words(std::span<const std::uint32_t> words, FrameState& state) override;
  void finish() override;

 private:
  void draw(const timeline::Interval& interval, SlotMask slot) override;
  timeline::Sink& sink() override { return digest_; }
  /// It takes a burst in pieces, so that the usual frame's can stay in registers.
  void look(std::uint64_t after, std::uint64_t idle, std::uint64_t count, SlotMask mask, SlotMask continued);
  /// Takes the leading words that are known and need only be counted, and returns how many.
  std::size_t count_words(std::span<const std::uint32_t> words, FrameState& state);
  void count_across_steps(Burst burst);
  /// Goes on to the step that holds a cycle of the present run.
  void move_to(std::uint64_t cycle);
  void hand_over_counts();

  timeline::Digest& digest_;
  WordLoads& words_;
  std::uint32_t previous_word_ = 0;
  std::uint64_t step_length_ = 1;
  /// Where the step that is being counted begins, in the digest's time. Nothing outside the range.
  std::optional<std::uint64_t> step_;
  /// The first cycle of the present run that lies past that step.
  std::uint64_t step_end_ = 0;
  /// The step's high cycles, by mask.
  std::array<std::uint64_t, slot_masks> counts_{};
};

}  // namespace aieutil::trace
