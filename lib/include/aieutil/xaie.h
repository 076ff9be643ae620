/* aieutil's driver under the names and signatures of AMD's AI Engine driver.
 *
 * Each call makes the register accesses that AMD's makes and returns the same code, except that it refuses or
 * corrects what AMD's would get wrong; docs/driver.md lists those cases. A refused call touches no register. Only
 * the way to get an XAie_DevInst is our own. */
#ifndef AIEUTIL_XAIE_H
#define AIEUTIL_XAIE_H

#include <stdint.h>

#include "aieutil/xaie_events.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint8_t u8;
typedef int8_t s8;
typedef uint32_t u32;
typedef uint64_t u64;

typedef enum {
  XAIE_OK = 0,
  XAIE_ERR = 1,
  XAIE_INVALID_ARGS = 4,
  XAIE_INVALID_TILE = 5,
  XAIE_ERR_STREAM_PORT = 6,
  XAIE_INVALID_BD_NUM = 8,
  XAIE_INVALID_CHANNEL_NUM = 13,
  XAIE_INVALID_LOCK_ID = 17,
  XAIE_INVALID_ADDRESS = 21,
  XAIE_FEATURE_NOT_SUPPORTED = 22,
  XAIE_INVALID_BURST_LENGTH = 23
} AieRC;

/* Each _LAST names nothing. It makes any byte a value of the type, so that a wrong one can be refused. */
typedef enum { XAIE_MEM_MOD, XAIE_CORE_MOD, XAIE_PL_MOD, XAIE_MOD_LAST = 0xFF } XAie_ModuleType;
typedef enum {
  XAIE_TRACE_EVENT_TIME,
  XAIE_TRACE_EVENT_PC,
  XAIE_TRACE_INST_EXEC,
  XAIE_TRACE_MODE_LAST = 0xFF
} XAie_TraceMode;
/* Silicon reports an overrun as 3. Treat both 2 and 3 as one. */
typedef enum { XAIE_TRACE_IDLE, XAIE_TRACE_RUNNING, XAIE_TRACE_OVERRUN } XAie_TraceState;
typedef enum { XAIE_EVENT_SWITCH_A, XAIE_EVENT_SWITCH_B, XAIE_EVENT_SWITCH_LAST = 0xFF } XAie_BroadcastSw;
typedef enum { XAIE_STRMSW_SLAVE, XAIE_STRMSW_MASTER, XAIE_STRMSW_LAST = 0xFF } XAie_StrmPortIntf;
typedef enum { CORE, DMA, CTRL, FIFO, SOUTH, WEST, NORTH, EAST, TRACE, SS_PORT_TYPE_LAST = 0xFF } StrmSwPortType;
typedef enum { DMA_S2MM, DMA_MM2S, DMA_DIRECTION_LAST = 0xFF } XAie_DmaDirection;
typedef enum { XAIE_RESETDISABLE, XAIE_RESETENABLE, XAIE_RESET_LAST = 0xFF } XAie_Reset;
typedef enum { XAIE_SS_PKT_DONOT_DROP_HEADER, XAIE_SS_PKT_DROP_HEADER, XAIE_SS_PKT_LAST = 0xFF } XAie_StrmSwPktHeader;

typedef struct {
  u8 Row;
  u8 Col;
} XAie_LocType;

typedef struct {
  u8 PktId;
  u8 PktType;
} XAie_Packet;

typedef struct {
  u8 LockId;
  s8 LockVal;
} XAie_Lock;

typedef struct XAie_DevInst XAie_DevInst;

/* A descriptor being built. Its members are private. */
typedef struct {
  XAie_DevInst* DevInst;
  XAie_LocType Loc;
  u64 Address;
  u32 Bytes;
  u8 Smid, Burst, Qos, Cache, Secure;
  u8 HasLock, HasPacket, HasNext, NextBd, Valid;
  XAie_Lock Acquire, Release;
  XAie_Packet Packet;
} XAie_DmaDesc;

/* How the driver reaches registers. Addresses count from the partition's start. Each returns 0 on success; anything
 * else makes the call return XAIE_ERR. */
typedef struct {
  void* context;
  int (*read)(void* context, u64 address, u32* value);
  int (*write)(void* context, u64 address, u32 value);
  int (*mask_write)(void* context, u64 address, u32 mask, u32 value);
} aieutil_register_io;

/* `board` is a name that --board takes, such as "vek280". The partition is its first `columns` columns, or all for 0.
 * Returns NULL if an argument is wrong. */
XAie_DevInst* aieutil_open_array(const char* board, u8 columns, const aieutil_register_io* io);
void aieutil_close_array(XAie_DevInst* DevInst);

static inline XAie_LocType XAie_TileLoc(u8 col, u8 row) {
  XAie_LocType Loc = {row, col};
  return Loc;
}

static inline XAie_Packet XAie_PacketInit(u8 PktId, u8 PktType) {
  XAie_Packet Pkt = {PktId, PktType};
  return Pkt;
}

static inline XAie_Lock XAie_LockInit(u8 Id, s8 Value) {
  XAie_Lock Lock = {Id, Value};
  return Lock;
}

/* Trace units. */
AieRC XAie_TraceEvent(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events Event, u8 SlotId);
AieRC XAie_TraceEventList(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events* Events,
                          u8* SlotId, u8 NumEvents);
AieRC XAie_TraceEventReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 SlotId);
AieRC XAie_TraceStartEvent(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events StartEvent);
AieRC XAie_TraceStopEvent(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events StopEvent);
AieRC XAie_TraceModeConfig(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_TraceMode Mode);
AieRC XAie_TraceControlConfig(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events StartEvent,
                              XAie_Events StopEvent, XAie_TraceMode Mode);
AieRC XAie_TraceControlConfigReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module);
AieRC XAie_TracePktConfig(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Packet Pkt);
AieRC XAie_TracePktConfigReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module);
AieRC XAie_TraceGetState(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_TraceState* State);
AieRC XAie_TraceGetMode(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_TraceMode* Mode);

/* Performance counters. */
AieRC XAie_PerfCounterControlSet(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                                 XAie_Events StartEvent, XAie_Events StopEvent);
AieRC XAie_PerfCounterControlReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter);
AieRC XAie_PerfCounterResetControlSet(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                                      XAie_Events ResetEvent);
AieRC XAie_PerfCounterResetControlReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter);
AieRC XAie_PerfCounterSet(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter, u32 CounterVal);
AieRC XAie_PerfCounterReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter);
AieRC XAie_PerfCounterEventValueSet(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                                    u32 EventVal);
AieRC XAie_PerfCounterEventValueReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter);
AieRC XAie_PerfCounterGet(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter, u32* CounterVal);
AieRC XAie_PerfCounterGetOffset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                                u64* Offset);
AieRC XAie_PerfCounterGetControlConfig(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 Counter,
                                       XAie_Events* StartEvent, XAie_Events* StopEvent, XAie_Events* ResetEvent);
AieRC XAie_PerfCounterGetEventBase(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events* Event);

/* Events and timers. */
AieRC XAie_EventGenerate(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events Event);
AieRC XAie_EventGroupControl(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events GroupEvent,
                             u32 GroupBitMap);
AieRC XAie_EventGroupReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events GroupEvent);
AieRC XAie_EventBroadcast(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 BroadcastId,
                          XAie_Events Event);
AieRC XAie_EventBroadcastReset(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u8 BroadcastId);
AieRC XAie_EventBroadcastBlockDir(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module,
                                  XAie_BroadcastSw Switch, u8 BroadcastId, u8 Dir);
AieRC XAie_EventBroadcastUnblockDir(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module,
                                    XAie_BroadcastSw Switch, u8 BroadcastId, u8 Dir);
AieRC XAie_EventSelectStrmPort(XAie_DevInst* DevInst, XAie_LocType Loc, u8 SelectId, XAie_StrmPortIntf PortIntf,
                               StrmSwPortType Port, u8 PortNum);
AieRC XAie_EventSelectStrmPortReset(XAie_DevInst* DevInst, XAie_LocType Loc, u8 SelectId);
AieRC XAie_EventSelectDmaChannel(XAie_DevInst* DevInst, XAie_LocType Loc, u8 SelectId, XAie_DmaDirection DmaDir,
                                 u8 ChannelNum);
AieRC XAie_ResetTimer(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module);
AieRC XAie_SetTimerResetEvent(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, XAie_Events Event,
                              XAie_Reset Reset);
AieRC XAie_SetTimerTrigEventVal(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u32 LowEventValue,
                                u32 HighEventValue);
/* Reads the low word and then the high one, as AMD's does. aieutil_read_timer cannot tear. */
AieRC XAie_ReadTimer(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u64* TimerVal);
AieRC aieutil_read_timer(XAie_DevInst* DevInst, XAie_LocType Loc, XAie_ModuleType Module, u64* TimerVal);
AieRC XAie_SyncTimer(XAie_DevInst* DevInst, u8 BcastChannelId);

/* Stream switches and DMA. */
AieRC XAie_StrmConnCctEnable(XAie_DevInst* DevInst, XAie_LocType Loc, StrmSwPortType Slave, u8 SlvPortNum,
                             StrmSwPortType Master, u8 MstrPortNum);
AieRC XAie_StrmConnCctDisable(XAie_DevInst* DevInst, XAie_LocType Loc, StrmSwPortType Slave, u8 SlvPortNum,
                              StrmSwPortType Master, u8 MstrPortNum);
AieRC XAie_StrmPktSwSlavePortEnable(XAie_DevInst* DevInst, XAie_LocType Loc, StrmSwPortType Slave, u8 SlvPortNum);
AieRC XAie_StrmPktSwMstrPortEnable(XAie_DevInst* DevInst, XAie_LocType Loc, StrmSwPortType Master, u8 MstrPortNum,
                                   XAie_StrmSwPktHeader DropHeader, u8 Arbitor, u8 MSelEn);
AieRC XAie_StrmPktSwSlaveSlotEnable(XAie_DevInst* DevInst, XAie_LocType Loc, StrmSwPortType Slave, u8 SlvPortNum,
                                    u8 SlotNum, XAie_Packet Pkt, u8 Mask, u8 MSel, u8 Arbitor);
AieRC XAie_EnableAieToShimDmaStrmPort(XAie_DevInst* DevInst, XAie_LocType Loc, u8 PortNum);
AieRC XAie_DmaChannelPushBdToQueue(XAie_DevInst* DevInst, XAie_LocType Loc, u8 ChNum, XAie_DmaDirection Dir, u8 BdNum);
AieRC XAie_DmaChannelSetStartQueue(XAie_DevInst* DevInst, XAie_LocType Loc, u8 ChNum, XAie_DmaDirection Dir, u8 BdNum,
                                   u32 RepeatCount, u8 EnTokenIssue);
AieRC XAie_DmaChannelEnable(XAie_DevInst* DevInst, XAie_LocType Loc, u8 ChNum, XAie_DmaDirection Dir);
AieRC XAie_DmaDescInit(XAie_DevInst* DevInst, XAie_DmaDesc* DmaDesc, XAie_LocType Loc);
AieRC XAie_DmaSetAddrLen(XAie_DmaDesc* DmaDesc, u64 Addr, u32 Len);
AieRC XAie_DmaSetAxi(XAie_DmaDesc* DmaDesc, u8 Smid, u8 BurstLen, u8 Qos, u8 Cache, u8 Secure);
AieRC XAie_DmaSetLock(XAie_DmaDesc* DmaDesc, XAie_Lock Acq, XAie_Lock Rel);
AieRC XAie_DmaSetPkt(XAie_DmaDesc* DmaDesc, XAie_Packet Pkt);
AieRC XAie_DmaSetNextBd(XAie_DmaDesc* DmaDesc, u8 NextBd, u8 EnableNextBd);
AieRC XAie_DmaEnableBd(XAie_DmaDesc* DmaDesc);
AieRC XAie_DmaWriteBd(XAie_DevInst* DevInst, XAie_DmaDesc* DmaDesc, XAie_LocType Loc, u8 BdNum);

#ifdef __cplusplus
}
#endif

#endif
