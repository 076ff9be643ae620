#pragma once

#include "analysis/timeline/digest.hpp"
#include "analysis/timeline/lane_listener.hpp"

namespace aieutil::trace {

/// Fills a digest from one stream. Once a slot's track takes no more intervals, its frames are only added up.
class LaneDigester final : public LaneListener {
 public:
  LaneDigester(const Lane& lane, CycleRange range, timeline::Digest& digest);

  void run_begins(const RunStart& start) override;
  void timed(const TimedFrames& frames) override;
  void finish() override;

 private:
  void draw(unsigned row, std::uint64_t begin, std::uint64_t end) override;
  void draw_inline(unsigned row, std::uint64_t begin, std::uint64_t end);
  [[nodiscard]] std::uint64_t time_of(Cycles cycle) const {
    return run_time_ + static_cast<std::uint64_t>(lane_ticks(cycle).value);
  }
  timeline::Sink& sink() override { return digest_; }
  void count_across_steps(Burst burst);
  /// Goes on to the step that holds a cycle of the present run.
  void move_to(std::uint64_t cycle);
  void hand_over_sums();

  timeline::Digest& digest_;
  /// Where the present run's cycle 0 is, in the digest's time.
  std::uint64_t run_time_ = 0;
  std::uint64_t step_length_ = 1;
  /// Where the step that is being counted begins, in the digest's time. Nothing outside the range.
  std::optional<std::uint64_t> step_;
  /// The first cycle of the present run that lies past that step.
  std::uint64_t step_end_ = 0;
  /// Of that step.
  SlotSums sums_;
};

}  // namespace aieutil::trace
