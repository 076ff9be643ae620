#include "driver/c_api/bridge.hpp"

using namespace aieutil;
using namespace aieutil::c_api;

AieRC XAie_PerfCounterControlSet(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                                 XAie_Events StartEvent, XAie_Events StopEvent) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_counter_events(unit, Counter, hardware_event(driver, unit, StartEvent),
                              hardware_event(driver, unit, StopEvent));
  });
}

AieRC XAie_PerfCounterControlReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_counter_events(unit, Counter, event_none, event_none);
  });
}

AieRC XAie_PerfCounterResetControlSet(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                                      XAie_Events ResetEvent) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_counter_reset_event(unit, Counter, hardware_event(driver, unit, ResetEvent));
  });
}

AieRC XAie_PerfCounterResetControlReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter) {
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { driver.set_counter_reset_event(unit, Counter, event_none); });
}

AieRC XAie_PerfCounterSet(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter, u32 CounterVal) {
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { driver.set_counter(unit, Counter, CounterVal); });
}

AieRC XAie_PerfCounterReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) { driver.set_counter(unit, Counter, 0); });
}

AieRC XAie_PerfCounterEventValueSet(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                                    u32 EventVal) {
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { driver.set_counter_threshold(unit, Counter, EventVal); });
}

AieRC XAie_PerfCounterEventValueReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter) {
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { driver.set_counter_threshold(unit, Counter, 0); });
}

AieRC XAie_PerfCounterGet(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                          u32* CounterVal) {
  if (CounterVal == nullptr) return XAIE_INVALID_ARGS;
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { *CounterVal = driver.read_counter(unit, Counter); });
}

AieRC XAie_PerfCounterGetOffset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                                u64* Offset) {
  if (Offset == nullptr) return XAIE_INVALID_ARGS;
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    *Offset = flat_address(driver.geometry(), unit.tile, driver.counter_offset(unit, Counter));
  });
}

AieRC XAie_PerfCounterGetControlConfig(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                                       XAie_Events* StartEvent, XAie_Events* StopEvent, XAie_Events* ResetEvent) {
  if (StartEvent == nullptr || StopEvent == nullptr || ResetEvent == nullptr) return XAIE_INVALID_ARGS;
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    const CounterEvents events = driver.counter_events(unit, Counter);
    *StartEvent = logical_event(driver, unit, events.start);
    *StopEvent = logical_event(driver, unit, events.stop);
    *ResetEvent = logical_event(driver, unit, events.reset);
  });
}

AieRC XAie_PerfCounterGetEventBase(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module,
                                   XAie_Events* Event) {
  if (Event == nullptr) return XAIE_INVALID_ARGS;
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    *Event = logical_event(driver, unit, driver.events(unit).counter(0));
  });
}
