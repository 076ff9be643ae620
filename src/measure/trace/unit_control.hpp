#pragma once

#include <vector>

#include "arch/packet_header.hpp"
#include "measure/staging/event_routing.hpp"
#include "measure/staging/remarks.hpp"
#include "measure/trace/trace_setup.hpp"
#include "model/trace_recording.hpp"

namespace aieutil::trace_setup {

/// Stages all eight slots of an entry's unit, and the first generation's keep-alive counters. An event that cannot be
/// had leaves its slot empty, so that the others keep their numbers.
[[nodiscard]] std::vector<TraceSlot> fill_slots(const PlanEntry& entry, KeepAlive keep_alive,
                                                std::span<const DesignPort> ports, EventRouter& router,
                                                Staging& staging, Remarks& remarks);

/// What the registers say of a unit that something else has set up.
[[nodiscard]] TracedUnit read_back_unit(Unit unit, RegisterAccess& registers, const Geometry& geometry);

// What the host does to trace units once they run. The caller holds a `DeviceStep`.

/// Those of `UnitRegisters`.
[[nodiscard]] std::array<Offset, 4> unit_offsets(const ModuleRegisters& layout);
[[nodiscard]] UnitRegisters read_unit_registers(Unit unit, RegisterAccess& registers, const Geometry& geometry);

/// Notes each unit's state and stops those that run, which makes them send their last packet. One that has not started
/// never will.
void stop_units(TraceSetup& setup, RegisterAccess& registers);

/// Has a stopped unit send one padding packet to `sink`, if there is one that is not left alone.
void send_padding(TraceSetup& setup, Sink sink, RegisterAccess& registers);

/// The same, but a unit that is left alone will do if there is no other; it is put back as it was.
void force_padding(TraceSetup& setup, Sink sink, RegisterAccess& registers);

// For a transaction, which can write registers but not read them. The first goes before the set-up's writes, and the
// second after the run.
void prepare_blindly(const TraceSetup& setup, RegisterAccess& registers);
/// Stops and flushes the units and ends the transfers, so that the whole can be run again.
void end_blindly(TraceSetup setup, RegisterAccess& registers);

}  // namespace aieutil::trace_setup
