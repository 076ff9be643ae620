#include "analysis/spans/tile_activity.hpp"

#include <algorithm>
#include <map>

#include "analysis/timestamps/report.hpp"

namespace aieutil::host_spans {
namespace {

using timeline::Stretch;
using timeline::TrackRole;
using Stretches = std::vector<Stretch>;

struct BusyCycles {
  Stretches stretches;
  BusyBasis basis;
};

/// Sorts them, and joins those that touch.
void unite(Stretches& stretches) {
  std::ranges::sort(stretches, {}, &Stretch::begin);
  std::size_t kept = 0;
  for (const Stretch& stretch : stretches) {
    if (kept != 0 && stretch.begin <= stretches[kept - 1].end) {
      stretches[kept - 1].end = std::max(stretches[kept - 1].end, stretch.end);
    } else {
      stretches[kept++] = stretch;
    }
  }
  stretches.resize(kept);
}

void add_difference(Stretches work, Stretches stalls, Stretches& busy) {
  unite(work);
  unite(stalls);
  auto stall = stalls.begin();
  for (Stretch rest : work) {
    for (; stall != stalls.end() && stall->begin < rest.end; ++stall) {
      if (stall->begin > rest.begin) busy.push_back({.begin = rest.begin, .end = stall->begin});
      rest.begin = std::max(rest.begin, stall->end);
      if (stall->end > rest.end) break;
    }
    if (rest.begin < rest.end) busy.push_back(rest);
  }
}

/// Takes the same intervals as a timeline, so the report and the picture cannot disagree.
class BusyCollector final : public timeline::Sink {
 public:
  explicit BusyCollector(const timeline::Outline& outline) {
    for (const timeline::Track& track : outline.tracks()) {
      lost_data_ |= track.role == TrackRole::lost;
      destinations_.push_back(track.role == TrackRole::call ? &units_[track.group].calls : nullptr);
    }
    for (std::size_t index = 0; index < destinations_.size(); ++index) {
      const timeline::Track& track = outline.tracks()[index];
      if (track.role == TrackRole::wait && units_.contains(track.group))
        destinations_[index] = &units_[track.group].waits;
    }
  }

  [[nodiscard]] bool can_tell() const { return !units_.empty(); }

  void intervals(std::span<const timeline::Interval> intervals) override {
    for (const timeline::Interval& interval : intervals) span(interval.track, interval.stretch, {}, {});
  }
  void span(timeline::TrackId track, Stretch stretch, std::string_view /*name*/,
            timeline::Arguments /*arguments*/) override {
    if (Stretches* const destination = destinations_.at(track.value)) destination->push_back(stretch);
  }
  void instant(timeline::TrackId /*track*/, timeline::Tick /*time*/, std::string_view /*name*/,
               timeline::Arguments /*arguments*/) override {}
  void counter(timeline::TrackId /*track*/, timeline::Tick /*time*/, double /*value*/) override {}

  [[nodiscard]] BusyCycles finish() {
    BusyCycles busy{.basis = {.measure = BusyMeasure::calls, .lower_bound = lost_data_}};
    for (auto& entry : units_)
      add_difference(std::move(entry.second.calls), std::move(entry.second.waits), busy.stretches);
    return busy;
  }

 private:
  struct UnitWork {
    Stretches calls;
    Stretches waits;
  };

  std::map<timeline::GroupId, UnitWork> units_;
  std::vector<Stretches*> destinations_;
  bool lost_data_ = false;
};

std::optional<BusyCycles> busy_by_trace(timeline::TimelineSource& trace) {
  timeline::Outline outline;
  trace.declare(outline);
  BusyCollector collector(outline);
  if (!collector.can_tell()) return std::nullopt;
  trace.emit(collector);
  return collector.finish();
}

std::optional<BusyCycles> busy_by_stamps(const timestamps::StampLog& log, const ReportOptions& options) {
  const std::vector<timestamps::SpanIds> between =
      parse_between(options.between, timestamps::read_id_names(options.id_names));
  BusyCycles busy{.basis = {.measure = BusyMeasure::timestamps}};
  for (const timestamps::StampBuffer& buffer : log.buffers) {
    if (!buffer.tile || !buffer.timer_offset || !options.tiles.admits(*buffer.tile)) continue;
    busy.basis.lower_bound |= buffer.overflowed;
    for (const timestamps::StampSpan& span : timestamps::pair_stamps(buffer, between).spans) {
      busy.stretches.push_back({tick_of(span.begin, *buffer.timer_offset), tick_of(span.end, *buffer.timer_offset)});
    }
  }
  return busy.stretches.empty() ? std::nullopt : std::optional(std::move(busy));
}

}  // namespace

std::optional<TileActivity> TileActivity::measure(const TimedParts& parts, const ReportOptions& options,
                                                  const ClockMap& clocks) {
  std::optional<BusyCycles> cycles = parts.trace ? busy_by_trace(*parts.trace) : std::nullopt;
  if (!cycles && parts.stamps) cycles = busy_by_stamps(*parts.stamps, options);
  if (!cycles) return std::nullopt;
  unite(cycles->stretches);
  TileActivity activity;
  activity.basis_ = cycles->basis;
  activity.recorded_ = clocks.sampled();
  activity.stretches_.reserve(cycles->stretches.size());
  Nanoseconds earlier;
  for (const Stretch& stretch : cycles->stretches) {
    const Busy busy{.begin = clocks.host_time(stretch.begin), .end = clocks.host_time(stretch.end), .earlier = earlier};
    earlier += busy.end - busy.begin;
    activity.stretches_.push_back(busy);
  }
  return activity;
}

bool TileActivity::covers(Nanoseconds begin, Nanoseconds end) const {
  return recorded_.begin.value <= begin.value && end.value <= recorded_.end.value;
}

std::optional<BusyShare> TileActivity::within(Nanoseconds begin, Nanoseconds end) const {
  if (end.value < recorded_.begin.value || recorded_.end.value < begin.value) return std::nullopt;
  const auto first = std::ranges::upper_bound(stretches_, begin, {}, &Busy::end);
  const auto beyond = std::ranges::lower_bound(first, stretches_.end(), end, {}, &Busy::begin);
  if (first == beyond) return BusyShare{};
  const Busy& last = beyond[-1];
  const Nanoseconds from = std::max(begin, first->begin);
  const Nanoseconds to = std::min(end, last.end);
  return BusyShare{.busy = (last.earlier + (to - last.begin)) - (first->earlier + (from - first->begin)),
                   .before = from - begin,
                   .after = end - to};
}

}  // namespace aieutil::host_spans
