#include "driver/c_api/bridge.hpp"

using namespace aieutil;
using namespace aieutil::c_api;

namespace {

Descriptor descriptor_of(const XAie_DmaDesc& from) {
  Descriptor descriptor{.byte_address = from.Address,
                        .words = static_cast<u32>((u64{from.Bytes} + 3) / 4),
                        .bus = {.stream_id = from.Smid,
                                .burst_beats = from.Burst,
                                .quality_of_service = from.Qos,
                                .cache = from.Cache,
                                .secure = (from.Secure & 1U) != 0},
                        .valid = from.Valid != 0};
  if (from.HasLock != 0) {
    descriptor.acquire = {.lock = from.Acquire.LockId, .value = from.Acquire.LockVal};
    descriptor.release = {.lock = from.Release.LockId, .value = from.Release.LockVal};
  }
  if (from.HasPacket != 0) descriptor.packet = {.id = from.Packet.PktId, .type = from.Packet.PktType};
  if (from.HasNext != 0) descriptor.next = from.NextBd;
  return descriptor;
}

/// One step in building a descriptor, which is kept only if the driver accepts the result.
template <typename Step>
AieRC amend(XAie_DmaDesc* descriptor, Step step) {
  if (descriptor == nullptr) return XAIE_INVALID_ARGS;
  XAie_DmaDesc next = *descriptor;
  step(next);
  return with_tile(next.DevInst, next.Loc, [&](Driver& driver, Tile tile) {
    driver.check_descriptor(tile, descriptor_of(next));
    *descriptor = next;
  });
}

}  // namespace

AieRC XAie_StrmConnCctEnable(XAie_DevInst* DevInst, XAie_LocType Loc, StrmSwPortType Slave, u8 SlvPortNum,
                             StrmSwPortType Master, u8 MstrPortNum) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    driver.connect_circuit(tile, slave_port(as_enum<PortKind>(Slave), SlvPortNum),
                           master_port(as_enum<PortKind>(Master), MstrPortNum));
  });
}

AieRC XAie_StrmConnCctDisable(XAie_DevInst* DevInst, XAie_LocType Loc, StrmSwPortType Slave, u8 SlvPortNum,
                              StrmSwPortType Master, u8 MstrPortNum) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    driver.disconnect_circuit(tile, slave_port(as_enum<PortKind>(Slave), SlvPortNum),
                              master_port(as_enum<PortKind>(Master), MstrPortNum));
  });
}

AieRC XAie_StrmPktSwSlavePortEnable(XAie_DevInst* DevInst, XAie_LocType Loc, StrmSwPortType Slave, u8 SlvPortNum) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    driver.enable_packet_slave(tile, slave_port(as_enum<PortKind>(Slave), SlvPortNum));
  });
}

AieRC XAie_StrmPktSwMstrPortEnable(XAie_DevInst* DevInst, XAie_LocType Loc, StrmSwPortType Master, u8 MstrPortNum,
                                   XAie_StrmSwPktHeader DropHeader, u8 Arbitor, u8 MSelEn) {
  if (DropHeader > XAIE_SS_PKT_DROP_HEADER) return XAIE_INVALID_ARGS;
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    driver.enable_packet_master(
        tile, master_port(as_enum<PortKind>(Master), MstrPortNum),
        {.arbiter = Arbitor, .selects = MSelEn, .drop_header = DropHeader == XAIE_SS_PKT_DROP_HEADER});
  });
}

AieRC XAie_StrmPktSwSlaveSlotEnable(XAie_DevInst* DevInst, XAie_LocType Loc, StrmSwPortType Slave, u8 SlvPortNum,
                                    u8 SlotNum, XAie_Packet Pkt, u8 Mask, u8 MSel, u8 Arbitor) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    driver.enable_slave_slot(tile, slave_port(as_enum<PortKind>(Slave), SlvPortNum),
                             {.slot = SlotNum, .id = Pkt.PktId, .mask = Mask, .select = MSel, .arbiter = Arbitor});
  });
}

AieRC XAie_EnableAieToShimDmaStrmPort(XAie_DevInst* DevInst, XAie_LocType Loc, u8 PortNum) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    const std::optional<DmaChannel> channel =
        channel_behind(driver.geometry().generation, TileKind::interface, master_port(PortKind::south, PortNum));
    driver.connect_interface_dma(tile, channel.value_or(DmaChannel{.number = UINT8_MAX}));
  });
}

AieRC XAie_DmaChannelPushBdToQueue(XAie_DevInst* DevInst, XAie_LocType Loc, u8 ChNum, XAie_DmaDirection Dir, u8 BdNum) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    driver.queue_descriptor(tile, {as_enum<DmaDirection>(Dir), ChNum}, BdNum);
  });
}

AieRC XAie_DmaChannelSetStartQueue(XAie_DevInst* DevInst, XAie_LocType Loc, u8 ChNum, XAie_DmaDirection Dir, u8 BdNum,
                                   u32 RepeatCount, u8 EnTokenIssue) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    driver.queue_task(tile, {as_enum<DmaDirection>(Dir), ChNum},
                      {.descriptor = BdNum, .runs = RepeatCount, .issue_token = (EnTokenIssue & 1U) != 0});
  });
}

AieRC XAie_DmaChannelEnable(XAie_DevInst* DevInst, XAie_LocType Loc, u8 ChNum, XAie_DmaDirection Dir) {
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    driver.enable_channel(tile, {as_enum<DmaDirection>(Dir), ChNum});
  });
}

AieRC XAie_DmaDescInit(XAie_DevInst* DevInst, XAie_DmaDesc* DmaDesc, XAie_LocType Loc) {
  if (DmaDesc == nullptr) return XAIE_INVALID_ARGS;
  *DmaDesc = {};
  return amend(DmaDesc, [&](XAie_DmaDesc& next) { next = {.DevInst = DevInst, .Loc = Loc, .Burst = 4}; });
}

AieRC XAie_DmaSetAddrLen(XAie_DmaDesc* DmaDesc, u64 Addr, u32 Len) {
  return amend(DmaDesc, [&](XAie_DmaDesc& next) {
    next.Address = Addr;
    next.Bytes = Len;
  });
}

AieRC XAie_DmaSetAxi(XAie_DmaDesc* DmaDesc, u8 Smid, u8 BurstLen, u8 Qos, u8 Cache, u8 Secure) {
  return amend(DmaDesc, [&](XAie_DmaDesc& next) {
    next.Smid = Smid;
    next.Burst = BurstLen;
    next.Qos = Qos;
    next.Cache = Cache;
    next.Secure = Secure;
  });
}

AieRC XAie_DmaSetLock(XAie_DmaDesc* DmaDesc, XAie_Lock Acq, XAie_Lock Rel) {
  return amend(DmaDesc, [&](XAie_DmaDesc& next) {
    next.HasLock = 1;
    next.Acquire = Acq;
    next.Release = Rel;
  });
}

AieRC XAie_DmaSetPkt(XAie_DmaDesc* DmaDesc, XAie_Packet Pkt) {
  return amend(DmaDesc, [&](XAie_DmaDesc& next) {
    next.HasPacket = 1;
    next.Packet = Pkt;
  });
}

AieRC XAie_DmaSetNextBd(XAie_DmaDesc* DmaDesc, u8 NextBd, u8 EnableNextBd) {
  return amend(DmaDesc, [&](XAie_DmaDesc& next) {
    next.HasNext = EnableNextBd;
    next.NextBd = NextBd;
  });
}

AieRC XAie_DmaEnableBd(XAie_DmaDesc* DmaDesc) {
  return amend(DmaDesc, [](XAie_DmaDesc& next) { next.Valid = 1; });
}

AieRC XAie_DmaWriteBd(XAie_DevInst* DevInst, XAie_DmaDesc* DmaDesc, XAie_LocType Loc, u8 BdNum) {
  if (DmaDesc == nullptr) return XAIE_INVALID_ARGS;
  return with_tile(DevInst, Loc, [&](Driver& driver, Tile tile) {
    if (DmaDesc->Bytes % 4 != 0 && BdNum < driver.dma(tile).descriptors) {
      throw DriverError(Refusal::invalid_arguments, "a transfer is made of whole words");
    }
    driver.write_descriptor(tile, BdNum, descriptor_of(*DmaDesc));
  });
}
