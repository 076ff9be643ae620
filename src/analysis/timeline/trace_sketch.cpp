#include "analysis/timeline/trace_sketch.hpp"

namespace aieutil::trace {

StreamListener& TraceSketch::listener_for(Unit unit, const UnitSetup& setup) {
  Stream& stream = streams_.emplace(std::piecewise_construct, std::tuple(unit), std::tuple())->second;
  stream.setup = {.slots = setup.slots};
  Lane& lane = stream.lane;
  lane = {.setup = &stream.setup,
          .group = outline_.add_group({}, timeline::Tick{0}),
          .draws_regions = Pairer::of_regions(setup).slots() != 0,
          .draws_calls = Pairer::of_calls(setup).slots() != 0,
          .starts_at_zero = setup.timer_resets_at_start};
  const auto add_track = [&] { return outline_.add_track({.group = lane.group}); };
  lane.lost = outline_.add_track({.group = lane.group, .name = std::string(Lane::lost_name)});
  if (lane.draws_regions) lane.tracks[Lane::region_row] = add_track();
  if (lane.draws_calls) lane.tracks[Lane::call_row] = add_track();
  for (unsigned slot = 0; slot < trace_slots; ++slot) {
    if (setup.slots.at(slot).keep_alive) continue;
    lane.tracks.at(slot) = add_track();
    lane.drawn_slots |= 1U << slot;
  }
  digest_.follow_outline();
  return stream.digester.emplace(lane, range_, digest_, waiting_);
}

void TraceSketch::finish() {
  for (auto& [unit, stream] : streams_) stream.digester->finish();
  digest_.finish();
}

void TraceSketch::hand_over(Unit unit, const Lane* lane, timeline::Digest& digest) {
  const auto stream = streams_.extract(streams_.lower_bound(unit));
  if (lane == nullptr) return;
  const Lane& own = stream.mapped().lane;
  const auto adopt = [&](unsigned row) {
    digest.adopt(lane->tracks.at(row), digest_, own.tracks.at(row), lane->first);
  };
  for_each_slot(lane->drawn_slots, adopt);
  if (lane->draws_regions) adopt(Lane::region_row);
  if (lane->draws_calls) adopt(Lane::call_row);
  if (lane->lost) digest.adopt(*lane->lost, digest_, *own.lost, lane->first);
  digest.adopt(lane->group, digest_, own.group, lane->first);
}

}  // namespace aieutil::trace
