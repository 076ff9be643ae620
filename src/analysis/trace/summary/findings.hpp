#pragma once

#include "analysis/trace/summary/unit_directory.hpp"

namespace aieutil::trace {

/// All that was learnt about a recording's health.
struct Evidence {
  const TraceRecording& recording;
  const std::vector<BufferHealth>& buffers;
  const UnitDirectory& units;
  /// With those that `tiles` leaves out.
  const SeenUnits& seen;
  const TileFilter& tiles;
};

/// Gives a report that has its streams their findings, and says which streams are complete.
void add_findings(TraceReport& report, const Evidence& evidence);

}  // namespace aieutil::trace
