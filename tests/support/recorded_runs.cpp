#include "support/recorded_runs.hpp"

#include <algorithm>
#include <deque>

namespace aieutil::trace {
namespace {

class RunRecorder final : public StreamListener {
 public:
  explicit RunRecorder(std::vector<RecordedRun>& runs) : runs_(runs) {}

  void run_begins(const RunStart& start) override { runs_.push_back({.start = start}); }
  void timed(const TimedFrames& frames) override {
    for (std::size_t part = 0; part < frames.size(); ++part) {
      frames.for_each(part, [this](const Burst& burst) {
        for (std::uint64_t cycle = burst.first_high(); cycle <= burst.last_high(); cycle += burst.period()) {
          add(static_cast<std::uint8_t>(burst.mask), Cycles{cycle});
        }
      });
    }
  }
  void sampled(std::span<const PcSamples> samples) override {
    runs_.back().samples.insert(runs_.back().samples.end(), samples.begin(), samples.end());
  }
  void executed(std::span<const ExecutionStep> steps) override {
    runs_.back().steps.insert(runs_.back().steps.end(), steps.begin(), steps.end());
  }
  void gap(const Gap& gap) override { runs_.back().gaps.push_back(gap); }
  void run_ends(Cycles last, bool stopped) override {
    runs_.back().last_cycle = last;
    runs_.back().stopped = stopped;
  }

 private:
  void add(std::uint8_t mask, Cycles cycle) {
    std::vector<SlotRecord>& records = runs_.back().records;
    if (records.empty() || records.back().mask != mask || records.back().end != cycle) {
      records.push_back({.mask = mask, .begin = cycle});
    }
    records.back().end = cycle + Cycles{1};
  }

  std::vector<RecordedRun>& runs_;
};

}  // namespace

std::map<Unit, std::vector<RecordedRun>> read_runs(const TraceRecording& recording) {
  std::map<Unit, std::vector<RecordedRun>> runs;
  std::deque<RunRecorder> recorders;
  decode(recording.buffers, [&](const Packet& first) {
    StreamSetup setup{.listener = &recorders.emplace_back(runs[first.unit])};
    const auto known = std::ranges::find(recording.units, first.unit, &TracedUnit::unit);
    if (known != recording.units.end()) {
      setup.mode = known->mode;
      setup.timer_resets_at_start = known->timer_resets_at_start;
    }
    return setup;
  });
  return runs;
}

}  // namespace aieutil::trace
