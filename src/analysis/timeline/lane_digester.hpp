#pragma once

#include "analysis/timeline/digest.hpp"
#include "analysis/timeline/lane_listener.hpp"

namespace aieutil::trace {

/// Fills a digest from one stream, whose first run it puts at time 0. Once a slot's track takes no more intervals, its
/// frames are only added up.
class LaneDigester final : public LaneListener {
 public:
  /// Where the intervals of a batch wait for the digest, by row. It is empty between calls, so one serves all streams.
  struct Waiting {
    static constexpr std::size_t most = 128;

    std::array<std::array<timeline::Ticks, most>, Lane::call_row + 1> intervals;
    std::array<std::size_t, Lane::call_row + 1> counts{};
    /// A bit for each row that has some.
    SlotMask rows = 0;
  };

  LaneDigester(const Lane& lane, CycleRange range, timeline::Digest& digest, Waiting& waiting)
      : LaneListener(lane, range), digest_(digest), waiting_(waiting) {}

  void run_begins(const RunStart& start) override;
  void timed(const TimedFrames& frames) override;
  void run_ends(Cycles last, bool stopped) override;
  void finish() override;

 private:
  void draw(unsigned row, std::uint64_t begin, std::uint64_t end) override;
  void queue(unsigned row, std::uint64_t begin, std::uint64_t end);
  void hand_over(unsigned row);
  timeline::Sink& sink() override { return digest_; }
  [[nodiscard]] std::uint64_t time_of(Cycles cycle) const { return static_cast<std::uint64_t>(at(cycle).value); }
  [[nodiscard]] timeline::Ticks within_range(std::uint64_t begin, std::uint64_t end) const {
    return {.begin = time_of(std::max(Cycles{begin}, range_.begin)), .end = time_of(std::min(Cycles{end}, range_.end))};
  }
  void begin_summing();
  void sum(const TimedFrames& frames);
  void sum_across_steps(Burst burst);
  /// Goes on to the step that holds a cycle of the present run.
  void move_to(std::uint64_t cycle);
  void hand_over_sums();

  timeline::Digest& digest_;
  Waiting& waiting_;
  /// The reading of the reference timer that is time 0, once a Start frame has told.
  std::optional<timeline::Tick> timer_at_zero_;
  std::optional<Cycles> first_run_length_;
  /// The slots whose tracks take no more intervals.
  SlotMask full_ = 0;
  /// The slots' loads come from their intervals until a track is full, and from then on from sums.
  bool is_summing_ = false;
  bool is_in_batch_ = false;
  /// Where the step that is being summed begins, in the digest's time. Nothing outside the range.
  std::optional<std::uint64_t> step_;
  /// The first cycle of the present run that lies past that step.
  std::uint64_t step_end_ = 0;
  SlotSums sums_;
};

}  // namespace aieutil::trace
