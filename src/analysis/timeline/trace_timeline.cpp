#include "analysis/timeline/trace_timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/timeline/lane_writer.hpp"
#include "analysis/timeline/trace_sketch.hpp"
#include "arch/event_meaning.hpp"

namespace aieutil::trace {
namespace {

using timeline::Tick;
using timeline::TrackRole;

class TraceSource final : public timeline::TimelineSource {
 public:
  TraceSource(const TraceReport& report, Progress progress, TraceSketch* sketch)
      : report_(report), progress_(std::move(progress)), sketch_(sketch) {}

  void declare(timeline::Outline& outline) override {
    place_lanes();
    for (StreamLane& lane : lanes_) declare_lane(lane, outline);
    add_notes(outline);
  }

  void fill(timeline::Digest& digest) override {
    if (sketch_ == nullptr) return emit(digest);
    sketch_->finish();
    auto lane = lanes_.begin();
    for (const StreamReport& stream : report_.streams)
      sketch_->hand_over(stream.unit, lane != lanes_.end() && lane->stream == &stream ? &*lane++ : nullptr, digest);
  }

  void emit(timeline::Sink& sink) override {
    timeline::IntervalBatch batch(sink);
    std::map<const Lane*, LaneWriter> writers;
    std::vector<TraceBuffer> buffers;
    buffers.reserve(report_.buffers.size());
    for (const BufferReport& buffer : report_.buffers) buffers.push_back(buffer.source);
    // Designs that share a file have a buffer each, and may trace the same units.
    const bool is_sliced = !lanes_.empty() && !lanes_.front().stream->design.empty();
    const std::size_t together = is_sliced ? 1 : buffers.size();
    for (std::size_t buffer = 0; buffer < buffers.size(); buffer += together) {
      const auto set_up = [&](const Packet& first) -> StreamSetup {
        const auto lane = std::ranges::find_if(lanes_, [&](const StreamLane& each) {
          return each.stream->unit == first.unit && (!is_sliced || each.stream->health.first_packet.buffer == buffer);
        });
        if (lane == lanes_.end()) return {};
        const UnitSetup& setup = lane->stream->setup;
        LaneWriter& writer =
            writers.try_emplace(&*lane, *lane, report_.range.value_or(CycleRange{}), batch).first->second;
        return {.listener = &writer, .mode = setup.mode, .timer_resets_at_start = setup.timer_resets_at_start};
      };
      decode(std::span(buffers).subspan(buffer, together), set_up, progress_);
    }
    batch.finish();
    for (auto& [lane, writer] : writers) writer.finish();
  }

 private:
  struct StreamLane : Lane {
    const StreamReport* stream = nullptr;
  };

  void place_lanes() {
    for (const StreamReport& stream : report_.streams) {
      if (stream.mode == TraceMode::event_time) lanes_.push_back({{.setup = &stream.setup}, &stream});
    }
    // Timers before a reset still agree with each other, so they serve unless every unit is known to be reset.
    const bool all_reset =
        std::ranges::all_of(lanes_, [](const StreamLane& l) { return l.stream->setup.timer_resets_at_start; });
    std::optional<Tick> earliest;
    for (StreamLane& lane : lanes_) {
      const StreamHealth& health = lane.stream->health;
      lane.starts_at_zero = all_reset;
      if (!health.first_timer) continue;
      lane.first = lane.on_reference_timer(*health.first_timer);
      if (!health.first_run.started) lane.first -= lane_ticks(health.first_run.last_cycle);
      earliest = std::min(earliest.value_or(lane.first), lane.first);
    }
    for (StreamLane& lane : lanes_) {
      if (!lane.stream->health.first_timer) lane.first = earliest.value_or(Tick{0});
    }
  }

  static void declare_lane(StreamLane& lane, timeline::Outline& outline) {
    const StreamReport& stream = *lane.stream;
    timeline::Group group{
        .name = stream.title(), .tile = stream.unit.tile, .module = stream.unit.module, .kernel = stream.name};
    if (stream.health.runs == 1) group.cycle_zero = lane.first;
    lane.group = outline.add_group(std::move(group), lane.first);
    const auto add_track = [&](std::string name, TrackRole role) {
      return outline.add_track({.group = lane.group, .name = std::move(name), .role = role});
    };
    if (!stream.complete) lane.lost = add_track(std::string(Lane::lost_name), TrackRole::lost);
    lane.draws_regions = stream.regions.has_value();
    lane.draws_calls = !stream.functions.empty();
    if (lane.draws_regions) lane.tracks[Lane::region_row] = add_track("region", TrackRole::region);
    if (lane.draws_calls) lane.tracks[Lane::call_row] = add_track("function", TrackRole::call);
    for (const EventFigures& event : stream.events) {
      const bool waits = meaning_of(event.name).is_wait();
      lane.tracks.at(event.slot) = outline.add_track({.group = lane.group,
                                                      .name = event.name,
                                                      .detail = event.label.value_or(""),
                                                      .role = waits ? TrackRole::wait : TrackRole::other});
      lane.drawn_slots |= 1U << event.slot;
    }
  }

  void add_notes(timeline::Outline& outline) const {
    constexpr std::size_t most_findings = 20;
    if (!report_.complete) outline.add_note("The trace is incomplete.");
    for (const Finding& finding : std::span(report_.findings).first(std::min(report_.findings.size(), most_findings))) {
      outline.add_note(fmt::format("{}: {}.", name_of(finding.kind), finding.message));
    }
    if (lanes_.size() < report_.streams.size()) {
      outline.add_note("Streams in event_pc or execution mode have no time and are not drawn.");
    }
    const auto any_lane = [&](auto applies) {
      return std::ranges::any_of(lanes_, [&](const StreamLane& lane) { return applies(*lane.stream); });
    };
    if (any_lane([](const StreamReport& stream) { return stream.health.runs > 1 || !stream.health.first_timer; })) {
      outline.add_note(
          "A run that has no Start frame, or whose timer went back, is drawn end to end with its neighbour.");
    }
    if (std::ranges::count(report_.findings, FindingKind::wrapped, &Finding::kind) != 0) {
      outline.add_note("Runs are drawn in the buffer's order, so the end of a wrapped run comes before its beginning.");
    }
    if (lanes_.size() > 1 && any_lane([](const StreamReport& stream) { return !stream.setup.timer_offset; })) {
      outline.add_note("Units are placed by their own timers, whose offsets were not measured.");
    }
  }

  const TraceReport& report_;
  Progress progress_;
  TraceSketch* sketch_;
  std::vector<StreamLane> lanes_;
};

}  // namespace

std::unique_ptr<timeline::TimelineSource> timeline_source(const TraceReport& report, Progress progress,
                                                          TraceSketch* sketch) {
  return std::make_unique<TraceSource>(report, std::move(progress), sketch);
}

}  // namespace aieutil::trace
