#include "render/timeline/axis.hpp"

#include <fmt/core.h>

namespace aieutil::timeline {
namespace {

double ticks_between(Tick from, Tick to) {
  return static_cast<double>(static_cast<long double>(to.value) - static_cast<long double>(from.value));
}

}  // namespace

Axis::Axis(const TimeBase& time_base, const Outline& outline)
    : has_host_(outline.first(Domain::host).has_value()),
      first_cycle_(outline.first(Domain::tile).value_or(Tick{})),
      first_host_time_(outline.first(Domain::host).value_or(Tick{})) {
  const bool has_tiles = outline.first(Domain::tile).has_value();
  const std::optional<HostLink>& link = time_base.link;
  if (time_base.clock) rate_ = time_base.clock->rate;
  if (link && link->measured_rate && has_host_) rate_ = link->measured_rate;
  if (link && rate_ && has_tiles && has_host_) {
    tile_lag_ =
        ticks_between(first_host_time_, link->host) + ticks_between(link->tile, first_cycle_) * nanoseconds_per_cycle();
  }
  describe(time_base, has_tiles);
  notes_.insert(notes_.end(), outline.notes().begin(), outline.notes().end());
}

Scale Axis::scale(Domain domain, double units_per_nanosecond) const {
  if (domain == Domain::host) {
    return {.origin = first_host_time_,
            .units_per_tick = units_per_nanosecond,
            .offset = std::max(0.0, -tile_lag_) * units_per_nanosecond};
  }
  return {.origin = first_cycle_,
          .units_per_tick = nanoseconds_per_cycle() * units_per_nanosecond,
          .offset = std::max(0.0, tile_lag_) * units_per_nanosecond};
}

void Axis::describe(const TimeBase& time_base, bool has_tiles) {
  if (has_tiles) {
    const bool nominal = time_base.clock && rate_ == time_base.clock->rate;
    notes_.push_back(rate_ ? fmt::format("The tile clock is {} MHz ({}).", rate_->value,
                                         nominal ? time_base.clock->source : "measured against the host")
                           : "No clock is known: one cycle is one unit of time, whatever unit the viewer shows. "
                             "Give --clock MHZ for true time.");
    notes_.push_back(fmt::format("Cycle {} of the tile timer is at {:.0f}{}.", first_cycle_.value,
                                 std::max(0.0, tile_lag_), rate_ ? " ns" : ""));
  }
  if (has_host_) {
    notes_.push_back(
        fmt::format("Host time {} ns is at {:.0f} ns.", first_host_time_.value, std::max(0.0, -tile_lag_)));
  }
  if (has_tiles && has_host_ && !(time_base.link && rate_)) {
    notes_.emplace_back("Nothing links the host's clock to the tiles': both start at 0 and cannot be compared.");
  }
}

}  // namespace aieutil::timeline
