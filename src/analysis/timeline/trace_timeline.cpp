#include "analysis/timeline/trace_timeline.hpp"

#include <fmt/core.h>

#include <bit>

#include "analysis/timeline/interval_batch.hpp"
#include "analysis/trace/summary/pairer.hpp"

namespace aieutil::trace {
namespace {

using timeline::IntervalBatch;
using timeline::Tick;
using timeline::TrackId;
using timeline::TrackRole;

static_assert(IntervalBatch::spare >= trace_slots, "one frame may end an interval in every slot");

/// Keeps sums of ticks from overflowing, whatever a damaged trace or capture claims.
constexpr std::int64_t farthest_tick = std::int64_t{1} << 60;

Tick ticks(Cycles cycles) {
  return Tick{static_cast<std::int64_t>(std::min<std::uint64_t>(cycles.value, farthest_tick))};
}

constexpr SlotMask no_slot = 1U << trace_slots;

std::size_t lowest_slot(SlotMask slots) { return static_cast<std::size_t>(std::countr_zero(slots | no_slot)); }

/// Where one stream is drawn.
struct Lane {
  const StreamReport* stream = nullptr;
  timeline::GroupId group;
  SlotMask drawn_slots = 0;
  /// One more than there are slots, for `no_slot`.
  std::array<TrackId, trace_slots + 1> slot_tracks;
  std::optional<TrackId> regions;
  std::optional<TrackId> functions;
  std::optional<TrackId> lost;
  /// Where its first run begins.
  Tick first;
  /// Its Start frames hold the time before a reset, so each run starts at 0 on its timer.
  bool starts_at_zero = false;

  [[nodiscard]] Tick on_reference_timer(Cycles start_timer) const {
    const std::int64_t offset = std::clamp(stream->setup.timer_offset.value_or(0), -farthest_tick, farthest_tick);
    return (starts_at_zero ? Tick{0} : ticks(start_timer)) - Tick{offset};
  }
};

/// Turns one stream's frames into intervals.
class LaneWriter final : public StreamListener {
 public:
  LaneWriter(const Lane& lane, CycleRange range, IntervalBatch& batch)
      : lane_(lane),
        range_(range),
        batch_(batch),
        regions_(Pairer::of_regions(lane.regions ? lane.stream->setup : UnitSetup{})),
        calls_(Pairer::of_calls(lane.functions ? lane.stream->setup : UnitSetup{})),
        free_from_(lane.first) {}

  void run_begins(const RunStart& start) override {
    // A timer that was reset between runs does not say how far apart they were; they are then drawn end to end.
    origin_ = start.timer ? std::max(lane_.on_reference_timer(*start.timer), free_from_) : free_from_;
    mark_unseen_until(at(range_.begin));
  }

  void timed(const TimedFrames& frames) override {
    if (range_.begin != CycleRange{}.begin || range_.end != CycleRange{}.end) {
      return frames.for_each([this](const Burst& burst) { add_burst(burst); });
    }
    add_whole_frames(frames);
  }

  void gap(const Gap& gap) override {
    const bool overrun = gap.cause == Gap::Cause::overrun;
    break_off(overrun);
    const Cycles begin = gap.last_seen + Cycles{1};
    if (gap.last_lost == gap.last_seen) return mark(begin, overrun ? "lost: overrun" : "lost: damaged words");
    const CycleRange lost{.begin = std::max(begin, range_.begin),
                          .end = std::min(gap.last_lost + Cycles{1}, range_.end)};
    if (lost.begin >= lost.end || !lane_.lost) return;
    const timeline::Stretch stretch{.begin = at(lost.begin), .end = at(lost.end)};
    const auto arguments =
        std::to_array<timeline::Argument>({{.name = "cycle", .value = ticks(lost.begin).value},
                                           {.name = "cycles", .value = ticks(lost.end - lost.begin).value}});
    batch_.idle_sink().span(*lane_.lost, stretch, "lost: overrun", arguments);
    batch_.idle_sink().unobserved(lane_.group, stretch);
  }

  void run_ends(Cycles last, bool stopped) override {
    break_off(true);
    const Cycles end = last + Cycles{1};
    if (!stopped) mark(end, "lost: no Stop frame, the end may be missing");
    free_from_ = std::min(at(last), Tick{farthest_tick});
    unseen_from_ = at(std::min(end, range_.end));
  }

  void mark_unseen_until(Tick end) { batch_.idle_sink().unobserved(lane_.group, {.begin = unseen_from_, .end = end}); }

 private:
  [[nodiscard]] Tick at(Cycles cycle) const { return origin_ + ticks(cycle); }

  void add_interval(TrackId track, std::uint64_t begin, std::uint64_t end) {
    const Cycles first = std::max(Cycles{begin}, range_.begin);
    const Cycles last = std::min(Cycles{end}, range_.end);
    if (first >= last) return;
    timeline::Interval* const out = batch_.room();
    *out = {.track = track, .stretch = {.begin = at(first), .end = at(last)}, .cycle = first};
    batch_.keep(out + 1);
  }

  void end_intervals(SlotMask slots) {
    for (; slots != 0; slots &= slots - 1) {
      const std::size_t slot = lowest_slot(slots);
      add_interval(lane_.slot_tracks[slot], begins_[slot], last_high_ + 1);
    }
  }

  void begin_intervals(SlotMask slots, std::uint64_t cycle) {
    for (; slots != 0; slots &= slots - 1) begins_[lowest_slot(slots)] = cycle;
  }

  /// What `add_burst` does, for frames that no range cuts. Whether a frame ends an interval or begins one cannot be
  /// foreseen, so the first of each is written anyway, to a place where it does no harm.
  void add_whole_frames(const TimedFrames& frames) {
    const SlotMask paired_slots = regions_.slots() | calls_.slots();
    const SlotMask drawn_slots = lane_.drawn_slots;
    const auto origin = static_cast<std::uint64_t>(origin_.value);
    SlotMask open = open_;
    timeline::Interval* out = batch_.room();
    const timeline::Interval* limit = batch_.limit();
    frames.for_each([&](const Burst& burst) {
      const bool pulses = (burst.count - 1) * burst.idle != 0 || burst.count == 0;
      if (pulses || (burst.mask & paired_slots) != 0 || out >= limit) [[unlikely]] {
        batch_.keep(out);
        open_ = open;
        add_burst(Burst(burst));
        open = open_;
        out = batch_.room();
        limit = batch_.limit();
        return;
      }
      SlotMask ended = open & ~burst.continued;
      const Tick end{static_cast<std::int64_t>(origin + last_high_ + 1)};
      do {
        const std::size_t slot = lowest_slot(ended);
        const Tick begin{static_cast<std::int64_t>(origin + begins_[slot])};
        *out = {
            .track = lane_.slot_tracks[slot], .stretch = {.begin = begin, .end = end}, .cycle = Cycles{begins_[slot]}};
        out += 1 - slot / trace_slots;
      } while ((ended &= ended - 1) != 0);
      const SlotMask high = burst.mask & drawn_slots;
      SlotMask begun = high & ~(std::exchange(open, high) & burst.continued);
      do {
        begins_[lowest_slot(begun)] = burst.first_high();
      } while ((begun &= begun - 1) != 0);
      last_high_ = burst.last_high();
    });
    open_ = open;
    batch_.keep(out);
  }

  [[gnu::noinline]] void add_burst(const Burst& burst) {
    if (burst.count == 0) return;
    const SlotMask high = burst.mask & lane_.drawn_slots;
    end_intervals(open_ & ~burst.continued);
    if (burst.idle == 0) {
      begin_intervals(high & ~(open_ & burst.continued), burst.first_high());
    } else {
      // Each repeat is a pulse of its own. The last may yet be continued.
      for (last_high_ = burst.first_high(); last_high_ != burst.last_high(); last_high_ += burst.period()) {
        begin_intervals(high, last_high_);
        end_intervals(high);
      }
      begin_intervals(high, last_high_);
    }
    open_ = high;
    last_high_ = burst.last_high();
    if ((burst.mask & (regions_.slots() | calls_.slots())) != 0) pair(burst);
  }

  void pair(const Burst& burst) {
    const auto draw_on = [this](const std::optional<TrackId>& track) {
      return [this, &track](const PairedSpans& all) {
        const PairedSpans spans = all.within(range_);
        for (std::uint64_t index = 0; index < spans.count; ++index) {
          const std::uint64_t begin = spans.begin.value + index * spans.length.value;
          add_interval(*track, begin, begin + spans.length.value);
        }
      };
    };
    regions_.add(burst, draw_on(lane_.regions));
    calls_.add(burst, draw_on(lane_.functions));
  }

  void break_off(bool ends_intervals) {
    if (ends_intervals) end_intervals(std::exchange(open_, 0));
    regions_.break_off();
    calls_.break_off();
  }

  /// A loss whose length is not known.
  void mark(Cycles cycle, std::string_view what) {
    if (!lane_.lost || cycle < range_.begin || cycle >= range_.end) return;
    const timeline::Argument argument{.name = "cycle", .value = ticks(cycle).value};
    batch_.idle_sink().instant(*lane_.lost, at(cycle), what, {&argument, 1});
  }

  const Lane& lane_;
  CycleRange range_;
  IntervalBatch& batch_;
  Pairer regions_;
  Pairer calls_;
  /// Where the present run's cycle 0 is, and the earliest that the next run's can be.
  Tick origin_;
  Tick free_from_;
  Tick unseen_from_{-4 * farthest_tick};
  SlotMask open_ = 0;
  std::array<std::uint64_t, trace_slots + 1> begins_{};
  std::uint64_t last_high_ = 0;
};

class TraceSource final : public timeline::TimelineSource {
 public:
  TraceSource(const TraceReport& report, Progress progress) : report_(report), progress_(std::move(progress)) {}

  void declare(timeline::Outline& outline) override {
    place_lanes();
    for (Lane& lane : lanes_) declare_lane(lane, outline);
    add_notes(outline);
  }

  void emit(timeline::Sink& sink) override {
    IntervalBatch batch(sink);
    std::map<const Lane*, LaneWriter> writers;
    std::vector<TraceBuffer> buffers;
    for (const BufferReport& buffer : report_.buffers) buffers.push_back(buffer.source);
    // Designs that share a file have a buffer each, and may trace the same units.
    const bool is_sliced = !lanes_.empty() && !lanes_.front().stream->design.empty();
    const std::size_t together = is_sliced ? 1 : buffers.size();
    for (std::size_t buffer = 0; buffer < buffers.size(); buffer += together) {
      const auto set_up = [&](const Packet& first) -> StreamSetup {
        const auto lane = std::ranges::find_if(lanes_, [&](const Lane& each) {
          return each.stream->unit == first.unit && (!is_sliced || each.stream->health.first_packet.buffer == buffer);
        });
        if (lane == lanes_.end()) return {};
        const UnitSetup& setup = lane->stream->setup;
        const auto added = writers.try_emplace(&*lane, *lane, report_.range.value_or(CycleRange{}), batch);
        return {
            .listener = &added.first->second, .mode = setup.mode, .timer_resets_at_start = setup.timer_resets_at_start};
      };
      decode(std::span(buffers).subspan(buffer, together), set_up, progress_);
    }
    batch.finish();
    for (auto& [unit, writer] : writers) writer.mark_unseen_until(timeline::end_of_time);
  }

 private:
  void place_lanes() {
    for (const StreamReport& stream : report_.streams) {
      if (stream.mode == TraceMode::event_time) lanes_.push_back({.stream = &stream});
    }
    // Timers before a reset still agree with each other, so they serve unless every unit is known to be reset.
    const bool all_reset =
        std::ranges::all_of(lanes_, [](const Lane& l) { return l.stream->setup.timer_resets_at_start; });
    std::optional<Tick> earliest;
    for (Lane& lane : lanes_) {
      const StreamHealth& health = lane.stream->health;
      lane.starts_at_zero = all_reset;
      if (!health.first_timer) continue;
      lane.first = lane.on_reference_timer(*health.first_timer);
      if (!health.first_run.started) lane.first -= ticks(health.first_run.last_cycle);
      earliest = std::min(earliest.value_or(lane.first), lane.first);
    }
    for (Lane& lane : lanes_) {
      if (!lane.stream->health.first_timer) lane.first = earliest.value_or(Tick{0});
    }
  }

  static void declare_lane(Lane& lane, timeline::Outline& outline) {
    const StreamReport& stream = *lane.stream;
    lane.group = outline.add_group({.name = stream.title()}, lane.first);
    const auto add_track = [&](std::string name, TrackRole role) {
      return outline.add_track({.group = lane.group, .name = std::move(name), .role = role});
    };
    if (!stream.complete) lane.lost = add_track("lost", TrackRole::lost);
    if (stream.regions) lane.regions = add_track("region", TrackRole::region);
    if (!stream.functions.empty()) lane.functions = add_track("function", TrackRole::call);
    for (const EventFigures& event : stream.events) {
      const bool waits = meaning_of(event.name).is_wait();
      lane.slot_tracks.at(event.slot) = outline.add_track({.group = lane.group,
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
      return std::ranges::any_of(lanes_, [&](const Lane& lane) { return applies(*lane.stream); });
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
  std::vector<Lane> lanes_;
};

}  // namespace

std::unique_ptr<timeline::TimelineSource> timeline_source(const TraceReport& report, Progress progress) {
  return std::make_unique<TraceSource>(report, std::move(progress));
}

}  // namespace aieutil::trace
