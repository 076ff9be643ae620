#pragma once

#include <memory>

#include "render/timeline/axis.hpp"
#include "render/timeline/byte_buffer.hpp"
#include "render/timeline/write.hpp"

namespace aieutil::timeline {

/// What every format is written from. It outlives the writer.
struct Document {
  const Outline& outline;
  const Axis& axis;
  ByteBuffer& bytes;

  [[nodiscard]] const Track& track(TrackId id) const { return outline.tracks().at(id.value); }
  [[nodiscard]] Scale scale(GroupId group, double units_per_nanosecond) const {
    return axis.scale(outline.groups().at(group.value).domain, units_per_nanosecond);
  }
};

/// One format. It writes its header when it is made.
class Writer : public Sink {
 public:
  virtual void finish() = 0;
};

[[nodiscard]] std::unique_ptr<Writer> perfetto_writer(const Document& document);
[[nodiscard]] std::unique_ptr<Writer> chrome_writer(const Document& document);
[[nodiscard]] std::unique_ptr<Writer> vcd_writer(const Document& document);
[[nodiscard]] std::unique_ptr<Writer> interval_writer(const Document& document);

[[nodiscard]] inline std::uint64_t length_of(Stretch stretch) {
  return static_cast<std::uint64_t>(stretch.end.value) - static_cast<std::uint64_t>(stretch.begin.value);
}

}  // namespace aieutil::timeline
