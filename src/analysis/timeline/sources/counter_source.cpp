#include <map>

#include "analysis/timeline/sources/sources.hpp"
#include "arch/event_meaning.hpp"
#include "formats/profile/poll_log.hpp"

namespace aieutil::host_spans {
namespace {

/// When the first poll ran, on the reference timer.
std::optional<timeline::Stretch> first_poll(const profile::ProfileReport& report,
                                            const std::optional<ClockMap>& clocks) {
  const SharedSource& source = report.readings.source;
  if (!clocks || report.window.kind != profile::WindowKind::polled || !source) return std::nullopt;
  profile::PollLogReader log(source);
  profile::Reading reading;
  if (!log.next(reading)) return std::nullopt;
  return timeline::Stretch{clocks->cycle_at_uptime(reading.began), clocks->cycle_at_uptime(reading.ended)};
}

/// Each counter as the share of cycles in which its event was high, from one poll to the next.
class CounterSource final : public timeline::TimelineSource {
 public:
  CounterSource(const profile::ProfileReport& report, const std::optional<ClockMap>& clocks)
      : report_(report), first_poll_(first_poll(report, clocks)) {}

  void declare(timeline::Outline& outline) override {
    bool rotated = false;
    for (const profile::Sample& sample : report_.samples) {
      const profile::ProfileEntry& entry = report_.tiles[sample.entry];
      const auto [place, is_new] = places_.try_emplace(sample.entry);
      if (is_new) {
        place->second.start = window_start(sample);
        const std::string title = to_string(entry.unit) + (entry.name.empty() ? "" : " " + entry.name);
        place->second.group =
            outline.add_group({.name = title + " counters", .tile = entry.unit.tile}, place->second.start);
      }
      const profile::EventCount& counter = entry.counters[sample.counter];
      rotated |= counter.standing == profile::Standing::estimated;
      if (rows_.contains({sample.entry, sample.counter})) continue;
      rows_[{sample.entry, sample.counter}].track = outline.add_track(
          {.group = place->second.group,
           .name = counter.event + " %",
           .kind = timeline::TrackKind::counter,
           .detail = counter.label.value_or(""),
           .role = meaning_of(counter.event).is_wait() ? timeline::TrackRole::wait : timeline::TrackRole::other});
    }
    outline.add_note(
        rows_.empty()
            ? "The profile has no samples over time, so no counter is drawn."
            : "A counter shows the percentage of cycles in which its event was high, from each poll to the next.");
    if (rotated) outline.add_note("An event that shares its counter keeps its last value between its turns.");
  }

  void emit(timeline::Sink& sink) override {
    profile::for_each_sample(report_, [&](const profile::Sample& sample) {
      const auto found = rows_.find({sample.entry, sample.counter});
      if (found == rows_.end() || !sample.increase || sample.elapsed == Cycles{} || sample.elapsed > sample.cycle)
        return;
      Row& row = found->second;
      const timeline::Tick start = places_.at(sample.entry).start;
      row.percent = 100.0 * *sample.increase / static_cast<double>(sample.elapsed.value);
      row.until = start + tick_of(sample.cycle);
      sink.counter(row.track, start + tick_of(sample.cycle - sample.elapsed), row.percent);
    });
    for (const auto& [key, row] : rows_) {
      if (row.until) sink.counter(row.track, *row.until, row.percent);
    }
  }

 private:
  struct Place {
    timeline::GroupId group;
    timeline::Tick start;
  };
  struct Row {
    timeline::TrackId track;
    /// Its last value, and where that ends.
    double percent = 0;
    std::optional<timeline::Tick> until;
  };

  /// The tile's own timer is exact if it runs with the reference. If it does not, the time of the poll places it.
  [[nodiscard]] timeline::Tick window_start(const profile::Sample& sample) const {
    const timeline::Tick own = tick_of(sample.timer) - tick_of(sample.cycle);
    if (!first_poll_) return own;
    return std::min(std::max(own, first_poll_->begin), std::max(first_poll_->begin, first_poll_->end));
  }

  const profile::ProfileReport& report_;
  std::optional<timeline::Stretch> first_poll_;
  std::map<std::size_t, Place> places_;
  std::map<std::pair<std::size_t, std::size_t>, Row> rows_;
};

}  // namespace

OwnedSource counter_source(const profile::ProfileReport& report, const std::optional<ClockMap>& clocks) {
  return std::make_unique<CounterSource>(report, clocks);
}

}  // namespace aieutil::host_spans
