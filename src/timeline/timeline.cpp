#include "timeline/timeline.hpp"

#include "timeline/writer.hpp"

namespace aieutil::timeline {

GroupId Outline::add_group(Group group, Tick first) {
  std::optional<Tick>& earliest = first_.at(static_cast<std::size_t>(group.domain));
  earliest = std::min(earliest.value_or(first), first);
  groups_.push_back(std::move(group));
  return GroupId{static_cast<std::uint32_t>(groups_.size() - 1)};
}

TrackId Outline::add_track(Track track) {
  tracks_.push_back(std::move(track));
  return TrackId{static_cast<std::uint32_t>(tracks_.size() - 1)};
}

void write_timeline(Format format, const TimeBase& time_base, std::span<TimelineSource* const> sources,
                    Output& output) {
  constexpr std::array writer_of_format{perfetto_writer, chrome_writer, vcd_writer};
  Outline outline;
  for (TimelineSource* source : sources) source->declare(outline);
  const Axis axis(time_base, outline);
  ByteBuffer bytes(output);
  const auto writer =
      writer_of_format.at(static_cast<std::size_t>(format))({.outline = outline, .axis = axis, .bytes = bytes});
  for (TimelineSource* source : sources) source->emit(*writer);
  writer->finish();
  bytes.flush();
}

}  // namespace aieutil::timeline
