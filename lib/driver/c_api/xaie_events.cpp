#include "driver/c_api/bridge.hpp"

using namespace aieutil;
using namespace aieutil::c_api;

namespace {

std::vector<Side> sides_in(u8 direction_bits) {
  if (direction_bits >> all_sides.size() != 0) throw DriverError(Refusal::invalid_arguments, "there are four sides");
  std::vector<Side> sides;
  for (const Side side : all_sides) {
    if (bit(static_cast<unsigned>(side)).is_set(direction_bits)) sides.push_back(side);
  }
  return sides;
}

}  // namespace

AieRC XAie_EventGenerate(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events Event) {
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { driver.generate(unit, hardware_event(driver, unit, Event)); });
}

AieRC XAie_EventGroupControl(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events GroupEvent,
                             u32 GroupBitMap) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_group_members(unit, hardware_event(driver, unit, GroupEvent), GroupBitMap);
  });
}

AieRC XAie_EventGroupReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events GroupEvent) {
  return XAie_EventGroupControl(DevInst, Loc, Module, GroupEvent, UINT32_MAX);
}

AieRC XAie_EventBroadcast(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 BroadcastId,
                          XAie_Events Event) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.broadcast(unit, BroadcastId, hardware_event(driver, unit, Event));
  });
}

AieRC XAie_EventBroadcastReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 BroadcastId) {
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { driver.broadcast(unit, BroadcastId, event_none); });
}

AieRC XAie_EventBroadcastBlockDir(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module,
                                  XAie_BroadcastSw Switch, u8 BroadcastId, u8 Dir) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.block_broadcast(unit, as_enum<BroadcastSwitch>(Switch), BroadcastId, sides_in(Dir));
  });
}

AieRC XAie_EventBroadcastUnblockDir(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module,
                                    XAie_BroadcastSw Switch, u8 BroadcastId, u8 Dir) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.unblock_broadcast(unit, as_enum<BroadcastSwitch>(Switch), BroadcastId, sides_in(Dir));
  });
}

AieRC XAie_EventSelectStrmPort(XAie_DevInst* DevInst, XAie_LocType Loc, u8 SelectId, XAie_StrmPortIntf PortIntf,
                               StrmSwPortType Port, u8 PortNum) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    driver.select_port(tile, SelectId, {as_enum<PortRole>(PortIntf), as_enum<PortKind>(Port), PortNum});
  });
}

AieRC XAie_EventSelectStrmPortReset(XAie_DevInst* DevInst, XAie_LocType Loc, u8 SelectId) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) { driver.clear_port_selector(tile, SelectId); });
}

AieRC XAie_EventSelectDmaChannel(XAie_DevInst* DevInst, XAie_LocType Loc, u8 SelectId, XAie_DmaDirection DmaDir,
                                 u8 ChannelNum) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    driver.select_dma_channel(tile, SelectId, {as_enum<DmaDirection>(DmaDir), ChannelNum});
  });
}

AieRC XAie_ResetTimer(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) { driver.reset_timer(unit); });
}

AieRC XAie_SetTimerResetEvent(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events Event,
                              XAie_Reset Reset) {
  if (Reset > XAIE_RESETENABLE) return XAIE_INVALID_ARGS;
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_timer_control(unit, hardware_event(driver, unit, Event), Reset == XAIE_RESETENABLE);
  });
}

AieRC XAie_SetTimerTrigEventVal(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u32 LowEventValue,
                                u32 HighEventValue) {
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) {
    driver.set_timer_trigger(unit, Cycles{u64{HighEventValue} << 32 | LowEventValue});
  });
}

AieRC XAie_ReadTimer(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u64* TimerVal) {
  if (TimerVal == nullptr) return XAIE_INVALID_ARGS;
  return with_unit(DevInst, Loc, Module,
                   [&](Driver& driver, Unit unit) { *TimerVal = driver.read_timer_unchecked(unit).value; });
}

AieRC aieutil_read_timer(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u64* TimerVal) {
  if (TimerVal == nullptr) return XAIE_INVALID_ARGS;
  return with_unit(DevInst, Loc, Module, [&](Driver& driver, Unit unit) { *TimerVal = driver.read_timer(unit).value; });
}

AieRC XAie_SyncTimer(XAie_DevInst* DevInst, u8 BcastChannelId) {
  return with_driver(DevInst, [&](Driver& driver) {
    driver.synchronise_timers(driver.geometry().tiles(), BcastChannelId, BcastChannelId + 1U);
  });
}
