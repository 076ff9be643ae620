#pragma once

#include <map>

#include "analysis/timeline/lane_digester.hpp"

namespace aieutil::trace {

/// The digest of a trace, made while `analyse` decodes it, which saves decoding it again. Where a stream stands on the
/// timeline is known only afterwards, so here each begins at time 0.
class TraceSketch final : public StreamObserver {
 public:
  TraceSketch(timeline::Digest::Limits limits, CycleRange range) : range_(range), digest_(outline_, limits) {}

  StreamListener& listener_for(Unit unit, const UnitSetup& setup) override;
  /// Due after the decoding.
  void finish();
  /// Moves a stream's rows to its lane of the whole timeline, or drops them for a null `lane`. Where designs share a
  /// buffer and trace the same unit, its streams come in the report's order.
  void hand_over(Unit unit, const Lane* lane, timeline::Digest& digest);

 private:
  struct Stream {
    UnitSetup setup;
    Lane lane;
    std::optional<LaneDigester> digester;
  };

  CycleRange range_;
  timeline::Outline outline_;
  timeline::Digest digest_;
  LaneDigester::Waiting waiting_;
  std::multimap<Unit, Stream> streams_;
};

}  // namespace aieutil::trace
