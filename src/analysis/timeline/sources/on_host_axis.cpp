#include "analysis/timeline/sources/sources.hpp"

namespace aieutil::host_spans {
namespace {

class OnHostAxis final : public timeline::TimelineSource, private timeline::Sink {
 public:
  OnHostAxis(timeline::TimelineSource& tiles, const ClockMap& clocks) : tiles_(tiles), clocks_(clocks) {}

  void declare(timeline::Outline& outline) override {
    tiles_.declare(inner_);
    first_group_ = static_cast<std::uint32_t>(outline.groups().size());
    first_track_ = static_cast<std::uint32_t>(outline.tracks().size());
    for (timeline::Group group : inner_.groups()) {
      group.domain = timeline::Domain::host;
      outline.add_group(std::move(group), moved(*inner_.first(timeline::Domain::tile)));
    }
    for (timeline::Track track : inner_.tracks()) {
      track.group = moved(track.group);
      outline.add_track(std::move(track));
    }
    for (const std::string& note : inner_.notes()) outline.add_note(note);
  }

  void emit(timeline::Sink& sink) override {
    sink_ = &sink;
    tiles_.emit(*this);
  }

 private:
  using Tick = timeline::Tick;
  using TrackId = timeline::TrackId;
  using Stretch = timeline::Stretch;

  [[nodiscard]] Tick moved(Tick cycle) const {
    return cycle == timeline::end_of_time ? cycle : Tick{clocks_.host_time(cycle).value};
  }
  [[nodiscard]] Stretch moved(Stretch stretch) const { return {moved(stretch.begin), moved(stretch.end)}; }
  [[nodiscard]] TrackId moved(TrackId track) const { return TrackId{first_track_ + track.value}; }
  [[nodiscard]] timeline::GroupId moved(timeline::GroupId group) const {
    return timeline::GroupId{first_group_ + group.value};
  }

  void intervals(std::span<const timeline::Interval> intervals) override {
    for (const auto& [track, stretch, cycle] : intervals) {
      const auto arguments = std::to_array<timeline::Argument>(
          {{"cycle", tick_of(cycle).value}, {"cycles", (stretch.end - stretch.begin).value}});
      span(track, stretch, inner_.tracks().at(track.value).name, arguments);
    }
  }
  void span(TrackId track, Stretch stretch, std::string_view name, timeline::Arguments arguments) override {
    sink_->span(moved(track), moved(stretch), name, arguments);
  }
  void instant(TrackId track, Tick time, std::string_view name, timeline::Arguments arguments) override {
    sink_->instant(moved(track), moved(time), name, arguments);
  }
  void counter(TrackId track, Tick time, double value) override { sink_->counter(moved(track), moved(time), value); }
  void unobserved(timeline::GroupId group, Stretch stretch) override {
    sink_->unobserved(moved(group), moved(stretch));
  }

  timeline::TimelineSource& tiles_;
  const ClockMap& clocks_;
  timeline::Outline inner_;
  std::uint32_t first_group_ = 0;
  std::uint32_t first_track_ = 0;
  timeline::Sink* sink_ = nullptr;
};

}  // namespace

OwnedSource on_host_axis(timeline::TimelineSource& tiles, const ClockMap& clocks) {
  return std::make_unique<OnHostAxis>(tiles, clocks);
}

}  // namespace aieutil::host_spans
