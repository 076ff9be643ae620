#pragma once

#include "analysis/timeline/interval_batch.hpp"
#include "analysis/timeline/lane_listener.hpp"

namespace aieutil::trace {

/// Hands every interval of a stream to a sink.
class LaneWriter final : public LaneListener {
 public:
  LaneWriter(const Lane& lane, CycleRange range, timeline::IntervalBatch& batch)
      : LaneListener(lane, range), batch_(batch) {}

  void run_begins(const RunStart& start) override {
    begin_run(start.timer ? std::optional(lane_.on_reference_timer(*start.timer)) : std::nullopt);
  }
  void timed(const TimedFrames& frames) override;

 private:
  void draw(unsigned row, std::uint64_t begin, std::uint64_t end) override;
  void add_burst(const Burst& burst);
  timeline::Sink& sink() override { return batch_.idle_sink(); }
  void add_whole_frames(const TimedFrames& frames);

  timeline::IntervalBatch& batch_;
};

}  // namespace aieutil::trace
