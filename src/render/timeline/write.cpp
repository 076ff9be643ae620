#include "render/timeline/write.hpp"

#include "render/timeline/writer.hpp"

namespace aieutil::timeline {

void write_timeline(Format format, const TimeBase& time_base, std::span<TimelineSource* const> sources,
                    Output& output) {
  constexpr std::array writer_of_format{perfetto_writer, chrome_writer, vcd_writer, interval_writer};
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
