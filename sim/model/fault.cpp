#include "sim/model/fault.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::sim {

Fault make_fault(const Geometry& geometry, Tile tile, std::string_view event, Cycles cycle) {
  if (!geometry.contains(tile)) {
    throw Error("{} is outside the array, which has columns 0 to {} and rows 0 to {}", to_string(tile),
                geometry.columns - 1, geometry.rows - 1);
  }
  const TileKind kind = geometry.kind_of(tile);
  std::vector<std::string> errors;
  for (const Module module : modules_of(kind)) {
    const EventTable& events = events_of(geometry.generation, module);
    const auto can_raise = [&](const EventInfo& info) {
      return events.is_error(info) && (!info.needs_dma || geometry.has_interface_dma(tile.column));
    };
    const EventInfo* named = events.find(trim(event));
    if (named != nullptr && can_raise(*named)) return {.cycle = cycle, .unit = {tile, module}, .event = named->id};
    for (const EventInfo& info : events.all()) {
      if (can_raise(info)) errors.emplace_back(info.name);
    }
  }
  throw Error("the {} tile {} has no error event {}; {}", name_of(kind), to_string(tile), quote(event),
              suggest(to_upper(event), errors));
}

}  // namespace aieutil::sim
