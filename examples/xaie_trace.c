/* Traces one core with the XAie_Trace calls, on the simulator, and saves the buffer. Then:
 *
 *   aieutil examine -r trace -i trace.bin --events INSTR_EVENT_0,INSTR_EVENT_1,LOCK_STALL
 *
 * For a board, give aieutil_open_array your own three register functions, and allocate the buffer with XRT. */
#include <aieutil/xaie.h>
#include <aieutil/xaie_sim.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(call) must((call) == 0, #call)

static void must(int succeeded, const char* what) {
  if (succeeded) return;
  fprintf(stderr, "%s failed. %s\n", what, aieutil_sim_error());
  exit(1);
}

int main(void) {
  /* The workload's kernel. Its compiled trace route takes packet 0 to S2MM 0 of the interface tile in column 6. */
  const XAie_LocType core = XAie_TileLoc(10, 3);
  const XAie_LocType interface = XAie_TileLoc(6, 0);
  enum { packet_id = 0, channel = 0, south_port = 2, descriptor = 0, buffer_bytes = 65536 };

  aieutil_sim* sim = aieutil_sim_load("pipeline");
  must(sim != NULL, "loading the workload");
  const aieutil_register_io registers = aieutil_sim_registers(sim);
  XAie_DevInst* array = aieutil_open_array("vek280", 0, &registers);
  must(array != NULL, "opening the array");

  /* 1. Allocate the trace buffer. */
  u64 address = 0;
  MUST(aieutil_sim_allocate(sim, buffer_bytes, &address));

  /* 2. Choose the events. */
  MUST(XAie_TraceEvent(array, core, XAIE_CORE_MOD, XAIE_EVENT_INSTR_EVENT_0_CORE, 0));
  MUST(XAie_TraceEvent(array, core, XAIE_CORE_MOD, XAIE_EVENT_INSTR_EVENT_1_CORE, 1));
  MUST(XAie_TraceEvent(array, core, XAIE_CORE_MOD, XAIE_EVENT_LOCK_STALL_CORE, 2));
  MUST(XAie_TracePktConfig(array, core, XAIE_CORE_MOD, XAie_PacketInit(packet_id, 0)));
  MUST(XAie_TraceModeConfig(array, core, XAIE_CORE_MOD, XAIE_TRACE_EVENT_TIME));
  MUST(XAie_TraceStartEvent(array, core, XAIE_CORE_MOD, XAIE_EVENT_USER_EVENT_0_CORE));
  MUST(XAie_TraceStopEvent(array, core, XAIE_CORE_MOD, XAIE_EVENT_USER_EVENT_1_CORE));

  /* 3. Have the interface DMA write the stream to the buffer. */
  XAie_DmaDesc transfer;
  MUST(XAie_DmaDescInit(array, &transfer, interface));
  MUST(XAie_DmaSetAddrLen(&transfer, address, buffer_bytes));
  MUST(XAie_DmaEnableBd(&transfer));
  MUST(XAie_DmaWriteBd(array, &transfer, interface, descriptor));
  MUST(XAie_EnableAieToShimDmaStrmPort(array, interface, south_port));
  MUST(XAie_DmaChannelPushBdToQueue(array, interface, channel, DMA_S2MM, descriptor));
  MUST(XAie_DmaChannelEnable(array, interface, channel, DMA_S2MM));

  /* 4. Run the graph between the start event and the stop event. Stopping sends the last packet. */
  XAie_TraceState state = XAIE_TRACE_IDLE;
  MUST(XAie_EventGenerate(array, core, XAIE_CORE_MOD, XAIE_EVENT_USER_EVENT_0_CORE));
  MUST(aieutil_sim_run(sim));
  MUST(XAie_TraceGetState(array, core, XAIE_CORE_MOD, &state));
  must(state == XAIE_TRACE_RUNNING, "tracing without an overrun");
  MUST(XAie_EventGenerate(array, core, XAIE_CORE_MOD, XAIE_EVENT_USER_EVENT_1_CORE));
  MUST(aieutil_sim_wait(sim, 1000));

  /* 5. Save the packets for the analysis. */
  static char packets[buffer_bytes];
  MUST(aieutil_sim_read(sim, address, packets, buffer_bytes));
  FILE* file = fopen("trace.bin", "wb");
  must(file != NULL && fwrite(packets, buffer_bytes, 1, file) == 1 && fclose(file) == 0, "writing trace.bin");

  aieutil_close_array(array);
  aieutil_sim_close(sim);
  return 0;
}
