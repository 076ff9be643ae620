#pragma once

#include "analysis/timeline/timeline.hpp"
#include "base/output.hpp"

namespace aieutil::timeline {

enum class Format : std::uint8_t { perfetto, chrome, vcd, intervals };

constexpr auto enum_names(Format /*tag*/) {
  return std::to_array<std::string_view>({"perfetto", "chrome", "vcd", "intervals"});
}

/// Streams the sources into one file, in bounded memory.
void write_timeline(Format format, const TimeBase& time_base, std::span<TimelineSource* const> sources, Output& output);

}  // namespace aieutil::timeline
