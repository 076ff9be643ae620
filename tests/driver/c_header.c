/* The C header, used from C as an application written for AMD's driver would use it. */
#include <stdio.h>

#include "aieutil/xaie.h"

enum { kept_registers = 32 };

typedef struct {
  u64 addresses[kept_registers];
  u32 values[kept_registers];
  int count;
  int broken;
} Registers;

static u32* register_at(Registers* registers, u64 address) {
  int index = 0;
  while (index < registers->count && registers->addresses[index] != address) ++index;
  if (index == registers->count) registers->addresses[registers->count++] = address;
  return &registers->values[index];
}

static int read_register(void* context, u64 address, u32* value) {
  *value = *register_at(context, address);
  return ((Registers*)context)->broken;
}

static int write_masked(void* context, u64 address, u32 mask, u32 value) {
  u32* word = register_at(context, address);
  *word = (*word & ~mask) | (value & mask);
  return 0;
}

static int write_register(void* context, u64 address, u32 value) {
  return write_masked(context, address, 0xFFFFFFFF, value);
}

static int passed;
static int failed;

static void check(int holds, const char* claim) {
  if (!holds) printf("failed: %s\n", claim);
  ++*(holds ? &passed : &failed);
}
#define CHECK(claim) check(claim, #claim)

/* Tile (10,3) of a VEK280 begins at 10 << 25 | 3 << 20. */
static const u64 tile_base = 0x14300000;

static void check_trace(XAie_DevInst* device, Registers* registers) {
  const XAie_LocType tile = XAie_TileLoc(10, 3);
  XAie_Events events[] = {XAIE_EVENT_INSTR_CALL_CORE, XAIE_EVENT_INSTR_RETURN_CORE};
  u8 slots[] = {0, 1};
  XAie_TraceState state = XAIE_TRACE_IDLE;

  CHECK(XAie_TraceEventList(device, tile, XAIE_CORE_MOD, events, slots, 2) == XAIE_OK);
  CHECK(XAie_TraceEvent(device, tile, XAIE_CORE_MOD, XAIE_EVENT_LOCK_STALL_CORE, 3) == XAIE_OK);
  CHECK(*register_at(registers, tile_base + 0x340E0) == (26 << 24 | 36 << 8 | 35));
  CHECK(XAie_TraceStartEvent(device, tile, XAIE_CORE_MOD, XAIE_EVENT_ACTIVE_CORE) == XAIE_OK);
  CHECK(XAie_TraceStopEvent(device, tile, XAIE_CORE_MOD, XAIE_EVENT_DISABLED_CORE) == XAIE_OK);
  CHECK(XAie_TraceModeConfig(device, tile, XAIE_CORE_MOD, XAIE_TRACE_EVENT_PC) == XAIE_OK);
  CHECK(*register_at(registers, tile_base + 0x340D0) == (29 << 24 | 28 << 16 | 1));
  *register_at(registers, tile_base + 0x340D8) = 0x101;
  CHECK(XAie_TraceGetState(device, tile, XAIE_CORE_MOD, &state) == XAIE_OK && state == XAIE_TRACE_RUNNING);

  CHECK(XAie_TraceModeConfig(device, tile, XAIE_MEM_MOD, XAIE_TRACE_EVENT_TIME) == XAIE_INVALID_ARGS);
  CHECK(XAie_TraceEventReset(device, tile, XAIE_CORE_MOD, 8) == XAIE_INVALID_ARGS);
  CHECK(XAie_TraceGetState(device, XAie_TileLoc(38, 3), XAIE_CORE_MOD, &state) == XAIE_INVALID_TILE);
  CHECK(XAie_TraceGetState(device, tile, XAIE_CORE_MOD, NULL) == XAIE_INVALID_ARGS);
  CHECK(XAie_TraceGetState(NULL, tile, XAIE_CORE_MOD, &state) == XAIE_INVALID_ARGS);
}

static void check_counters(XAie_DevInst* device, Registers* registers) {
  const XAie_LocType tile = XAie_TileLoc(10, 3);
  XAie_Events start, stop, reset;
  u32 value = 0;
  u64 offset = 0;

  CHECK(XAie_PerfCounterControlSet(device, tile, XAIE_CORE_MOD, 3, XAIE_EVENT_ACTIVE_CORE, XAIE_EVENT_DISABLED_CORE) ==
        XAIE_OK);
  CHECK(*register_at(registers, tile_base + 0x31504) == (29 << 24 | 28 << 16));
  CHECK(XAie_PerfCounterGetControlConfig(device, tile, XAIE_CORE_MOD, 3, &start, &stop, &reset) == XAIE_OK);
  CHECK(start == XAIE_EVENT_ACTIVE_CORE && stop == XAIE_EVENT_DISABLED_CORE && reset == XAIE_EVENT_NONE_CORE);
  CHECK(XAie_PerfCounterSet(device, tile, XAIE_CORE_MOD, 3, 16384) == XAIE_OK);
  CHECK(XAie_PerfCounterGet(device, tile, XAIE_CORE_MOD, 3, &value) == XAIE_OK && value == 16384);
  CHECK(XAie_PerfCounterGetOffset(device, tile, XAIE_CORE_MOD, 3, &offset) == XAIE_OK && offset == tile_base + 0x3152C);
  CHECK(XAie_PerfCounterGetEventBase(device, XAie_TileLoc(10, 1), XAIE_MEM_MOD, &start) == XAIE_OK);
  CHECK(start == XAIE_EVENT_PERF_CNT0_EVENT_MEM_TILE);
  CHECK(XAie_PerfCounterGet(device, tile, XAIE_CORE_MOD, 4, &value) == XAIE_INVALID_ARGS);
  registers->broken = 1;
  CHECK(XAie_PerfCounterGet(device, tile, XAIE_CORE_MOD, 3, &value) == XAIE_ERR);
}

int main(void) {
  static Registers registers;
  const aieutil_register_io io = {&registers, read_register, write_register, write_masked};
  XAie_DevInst* device = aieutil_open_array("vek280", 0, &io);
  CHECK(device != NULL);
  CHECK(aieutil_open_array("vek281", 0, &io) == NULL);
  check_trace(device, &registers);
  check_counters(device, &registers);
  aieutil_close_array(device);
  printf("%d passed, %d failed\n", passed, failed);
  return failed != 0;
}
