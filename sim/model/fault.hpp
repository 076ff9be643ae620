#pragma once

#include <string_view>

#include "arch/events.hpp"

namespace aieutil::sim {

/// An error event at a time.
struct Fault {
  Cycles cycle;
  Unit unit;
  EventId event;

  static void saved(auto& self, auto& archive) { archive(self.cycle, self.unit, self.event); }
};

/// The error event of that name in one of the tile's modules. Throws if there is no such tile or event.
[[nodiscard]] Fault make_fault(const Geometry& geometry, Tile tile, std::string_view event, Cycles cycle);

}  // namespace aieutil::sim
