#include "driver/c_api/bridge.hpp"

using namespace aieutil;
using namespace aieutil::c_api;

AieRC XAie_TraceEvent(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events Event, u8 SlotId) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_trace_slot(unit, SlotId, hardware_event(driver, unit, Event));
  });
}

AieRC XAie_TraceEventList(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events* Events,
                          u8* SlotId, u8 NumEvents) {
  if (Events == nullptr || SlotId == nullptr) return XAIE_INVALID_ARGS;
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    for (unsigned index = 0; index < NumEvents; ++index) {
      driver.set_trace_slot(unit, SlotId[index], hardware_event(driver, unit, Events[index]));
    }
  });
}

AieRC XAie_TraceEventReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 SlotId) {
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { driver.set_trace_slot(unit, SlotId, event_none); });
}

AieRC XAie_TraceStartEvent(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events StartEvent) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_trace_start(unit, hardware_event(driver, unit, StartEvent));
  });
}

AieRC XAie_TraceStopEvent(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events StopEvent) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_trace_stop(unit, hardware_event(driver, unit, StopEvent));
  });
}

AieRC XAie_TraceModeConfig(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_TraceMode Mode) {
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { driver.set_trace_mode(unit, as_enum<TraceMode>(Mode)); });
}

AieRC XAie_TraceControlConfig(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events StartEvent,
                              XAie_Events StopEvent, XAie_TraceMode Mode) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_trace_control(unit, hardware_event(driver, unit, StartEvent), hardware_event(driver, unit, StopEvent),
                             as_enum<TraceMode>(Mode));
  });
}

AieRC XAie_TraceControlConfigReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_trace_control(unit, event_none, event_none, TraceMode::event_time);
  });
}

AieRC XAie_TracePktConfig(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Packet Pkt) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_trace_packet(unit, {.id = Pkt.PktId, .type = Pkt.PktType});
  });
}

AieRC XAie_TracePktConfigReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) { driver.clear_trace_packet(unit); });
}

AieRC XAie_TraceGetState(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_TraceState* State) {
  if (State == nullptr) return XAIE_INVALID_ARGS;
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { *State = static_cast<XAie_TraceState>(driver.trace_state(unit)); });
}

AieRC XAie_TraceGetMode(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_TraceMode* Mode) {
  if (Mode == nullptr) return XAIE_INVALID_ARGS;
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    *Mode = static_cast<XAie_TraceMode>(driver.trace_status_mode(unit));
  });
}
