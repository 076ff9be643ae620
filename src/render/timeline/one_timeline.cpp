#include "render/timeline/one_timeline.hpp"

#include <algorithm>
#include <functional>

#include "analysis/timeline/sources/sources.hpp"
#include "analysis/timestamps/report.hpp"

namespace aieutil::host_spans {
namespace {

/// Goes last: it adds its own notes, and keeps a copy of everyone's.
class NoteKeeper final : public timeline::TimelineSource {
 public:
  explicit NoteKeeper(std::vector<std::string> notes) : notes_(std::move(notes)) {}

  void declare(timeline::Outline& outline) override {
    for (std::string& note : notes_) outline.add_note(std::move(note));
    notes_ = outline.notes();
  }
  void emit(timeline::Sink& /*sink*/) override {}
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  std::vector<std::string> notes_;
};

std::vector<std::string> alignment_notes(const TimedParts& parts, const std::optional<ClockMap>& clocks) {
  std::vector<std::string> notes;
  const bool has_host = !parts.host_traces.empty();
  if (clocks && has_host) notes.push_back(describe(clocks->alignment()));
  const auto is_unrelated = [](const timestamps::StampBuffer& buffer) {
    return !buffer.timer_offset && !buffer.stamps.empty();
  };
  if (parts.stamps && std::ranges::any_of(parts.stamps->buffers, is_unrelated) &&
      (clocks || parts.trace || parts.counters)) {
    notes.emplace_back(
        "Timestamps from a file are placed by their own counter, which was never compared with the others.");
  }
  return notes;
}

using Sources = std::span<timeline::TimelineSource* const>;

timeline::Outline outline_of(Sources sources) {
  timeline::Outline outline;
  for (timeline::TimelineSource* source : sources) source->declare(outline);
  return outline;
}

/// Puts the parts on one axis, hands them to `use`, and returns their notes.
std::vector<std::string> with_sources(const TimedParts& parts, const Context& context, const ReportOptions& options,
                                      HostTracks host_tracks,
                                      const std::function<void(const timeline::TimeBase&, Sources)>& use) {
  const std::optional<ClockMap> clocks = ClockMap::fit(parts.clock_samples, context.clock);
  const bool has_host = !parts.host_traces.empty();
  // Without host spans the axis is the tiles' own, on which their events keep their exact lengths.
  const bool stretched = has_host && clocks && clocks->alignment().method == Alignment::Method::piecewise;
  const bool stamps_set_clock = parts.stamps && !parts.trace && !parts.counters;
  timeline::TimeBase time_base{.clock =
                                   stamps_set_clock ? timestamps::clock_of(*parts.stamps, context) : context.clock};
  if (has_host && clocks && !stretched) time_base.link = clocks->link();

  std::vector<OwnedSource> owned;
  std::vector<timeline::TimelineSource*> sources;
  const auto own = [&](OwnedSource source) { return owned.emplace_back(std::move(source)).get(); };
  const auto add = [&](timeline::TimelineSource* tiles) {
    sources.push_back(stretched ? own(on_host_axis(*tiles, *clocks)) : tiles);
  };
  if (has_host) sources.push_back(own(host_source(parts.host_traces, host_tracks)));
  if (parts.errors) add(own(error_source(*parts.errors, clocks)));
  if (parts.stamps) add(own(stamp_source(*parts.stamps, context, options)));
  if (parts.trace) add(parts.trace);
  if (parts.counters) add(own(counter_source(*parts.counters, clocks)));
  NoteKeeper keeper(alignment_notes(parts, clocks));
  sources.push_back(&keeper);
  use(time_base, sources);
  return keeper.notes();
}

}  // namespace

std::vector<std::string> write_one_timeline(timeline::Format format, const TimedParts& parts, const Context& context,
                                            const ReportOptions& options, Output& output) {
  return with_sources(parts, context, options,
                      format == timeline::Format::vcd ? HostTracks::by_name : HostTracks::by_thread,
                      [&](const timeline::TimeBase& time_base, Sources sources) {
                        timeline::write_timeline(format, time_base, sources, output);
                      });
}

Picture::Picture(const timeline::TimeBase& time_base, Sources sources, timeline::Digest::Limits limits)
    : outline(outline_of(sources)), axis(time_base, outline), digest(outline, limits) {
  for (timeline::TimelineSource* source : sources) source->fill(digest);
  digest.finish();
}

std::unique_ptr<Picture> picture_one_timeline(const TimedParts& parts, const Context& context,
                                              const ReportOptions& options, timeline::Digest::Limits limits) {
  std::unique_ptr<Picture> picture;
  with_sources(parts, context, options, HostTracks::by_name, [&](const timeline::TimeBase& time_base, Sources sources) {
    picture = std::make_unique<Picture>(time_base, sources, limits);
  });
  return picture;
}

}  // namespace aieutil::host_spans
