aie.device(npu1_1col) {
  %core = aie.tile(0, 2)
  %shim = aie.tile(0, 0)
  aie.trace @first(%core) {
    aie.trace.mode "Event-PC"
    aie.trace.event<"INSTR_EVENT_0"> label = "begin"
    aie.trace.event <PORT_RUNNING_1>
    aie.trace.port<1> port=DMA channel=1 direction=MM2S
  }
  aie.trace @second(%core) {
    aie.trace.event<"DMA_S2MM_0_START_TASK">
    aie.trace.packet id=2 type=mem
  }
  aie.trace.config @third(%shim) packet_type = shimtile {
    aie.trace.reg register = "Trace_Event0" value = 1 mask = 127 comment = "TRUE"
    aie.trace.reg register = "Trace_Event0" field = "Trace_Event1" value = "PORT_RUNNING_0"
  }
}
