#include "reports/analysis.hpp"

#include <array>

#include "analysis/diagnosis/wait_chain.hpp"
#include "analysis/timeline/trace_sketch.hpp"
#include "check/timeouts.hpp"
#include "render/html/overview.hpp"

namespace aieutil::examine {
namespace {

/// By `Part`.
constexpr auto part_descriptions =
    std::to_array<std::string_view>({"error log", "counters", "trace", "timestamps", "host spans", "state of the array",
                                     "counters, trace or state of the array", "description of its device",
                                     "clock samples", "design; give one with --design"});

}  // namespace

void Analysis::require(Part part) const {
  if (capture_.has(part)) return;
  const auto absence = capture_.absent.find(part);
  if (absence != capture_.absent.end()) throw Error("{}", absence->second.reason);
  throw Error("the input holds no {}", part_descriptions.at(static_cast<std::size_t>(part)));
}

const errors::ErrorReport& Analysis::errors() {
  require(Part::errors);
  if (errors_) return *errors_;
  errors_ = errors::analyse(*capture_.errors, capture_.context, options_);
  if (!capture_.snapshots.empty()) errors::add_halted_cores(*errors_, capture_.snapshots.back(), capture_.context);
  return *errors_;
}

const check::TimeoutReport* Analysis::timeouts() {
  if (!timeouts_ && capture_.context.design) timeouts_ = check::explain_timeouts(errors(), *capture_.context.design);
  return timeouts_ ? &*timeouts_ : nullptr;
}

const trace::TraceReport& Analysis::trace() {
  require(Part::trace);
  if (!trace_) trace_ = trace::analyse(*capture_.trace, capture_.context, options_, progress_, sketch_.get());
  return *trace_;
}

void Analysis::prepare_page(std::size_t sides) {
  sketch_ = std::make_shared<trace::TraceSketch>(html::timeline_limits(sides), options_.cycles.value_or(CycleRange{}));
}

std::unique_ptr<timeline::TimelineSource> Analysis::trace_for_page() {
  return trace::timeline_source(trace(), progress_, sketch_.get());
}

const profile::ProfileReport& Analysis::profile() {
  require(Part::profile);
  if (!profile_) profile_ = profile::analyse(*capture_.profile, capture_.context, options_);
  return *profile_;
}

const timestamps::TimestampReport& Analysis::timestamps() {
  require(Part::timestamps);
  if (!timestamps_) timestamps_ = timestamps::analyse(*capture_.timestamps, capture_.context, options_);
  return *timestamps_;
}

const host_spans::HostSpanReport& Analysis::spans() {
  require(Part::host_spans);
  if (spans_) return *spans_;
  const auto tiles = capture_.trace ? trace::timeline_source(trace(), progress_) : nullptr;
  spans_ = host_spans::analyse({.host_traces = capture_.host_traces,
                                .clock_samples = capture_.clock_samples,
                                .trace = tiles.get(),
                                .stamps = capture_.timestamps ? &*capture_.timestamps : nullptr},
                               capture_.context, options_);
  return *spans_;
}

diagnosis::Evidence Analysis::evidence() {
  diagnosis::Evidence evidence{.snapshots = capture_.snapshots, .routes = capture_.routes.value_or(status::Routes{})};
  evidence.is_simulated = capture_.device.simulated;
  evidence.disabled_but_stalled = diagnosis::enable_stalled_cores(evidence.snapshots);
  if (capture_.profile) evidence.profile = &profile();
  if (capture_.trace) evidence.trace = &trace();
  if (capture_.timestamps) evidence.last_stamps = timestamps::last_stamps(*capture_.timestamps);
  if (!capture_.errors) return evidence;
  for (const ErrorRecord& record : capture_.errors->records) {
    if (record.tile) evidence.error_tiles.push_back(*record.tile);
  }
  return evidence;
}

const diagnosis::BottleneckReport& Analysis::bottleneck() {
  if (!capture_.profile && !capture_.trace) require(Part::progress);
  if (bottleneck_) return *bottleneck_;
  // A verdict needs every tile, whichever of them are shown.
  Analysis unfiltered(capture_, {.cycles = options_.cycles, .slot_names = options_.slot_names, .macs = options_.macs},
                      progress_);
  bottleneck_ =
      diagnosis::analyse((options_.tiles.ranges.empty() ? *this : unfiltered).evidence(), capture_.context, options_);
  for (const Part part : {Part::profile, Part::trace, Part::progress}) {
    const auto absence = capture_.absent.find(part);
    if (absence != capture_.absent.end() && absence->second.failed)
      bottleneck_->notes.push_back(absence->second.reason);
  }
  return *bottleneck_;
}

std::optional<diagnosis::ArrayMap> Analysis::map() {
  return diagnosis::map_array(evidence(), capture_.context, options_);
}

}  // namespace aieutil::examine
