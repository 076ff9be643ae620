#pragma once

#include <vector>

#include "measure/staging/event_routing.hpp"
#include "measure/staging/remarks.hpp"
#include "model/trace_recording.hpp"

namespace aieutil::trace_setup {

/// Stages all eight slots of an entry's unit, and the first generation's keep-alive counters. An event that cannot be
/// had leaves its slot empty, so that the others keep their numbers.
[[nodiscard]] std::vector<TraceSlot> fill_slots(const PlanEntry& entry, KeepAlive keep_alive,
                                                std::span<const DesignPort> ports, EventRouter& router,
                                                Staging& staging, Remarks& remarks);

/// What the registers say of a unit that something else has set up.
[[nodiscard]] TracedUnit read_back_unit(Unit unit, RegisterAccess& registers, const Geometry& geometry);

}  // namespace aieutil::trace_setup
