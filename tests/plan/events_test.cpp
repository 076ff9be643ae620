// What each entry watches: ports, channels, masks, event lists, latencies and the options of a trace.
#include "base/text.hpp"
#include "support/checks.hpp"
#include "support/planning.hpp"

namespace aieutil::testing {
namespace {

Planned counted(const std::string& settings) { return plan_section(Purpose::profile, settings); }
Planned traced(const std::string& settings) { return plan_section(Purpose::trace, settings); }
Planned ports_by_tile(const std::string& list) { return counted("tile_based_interface_tile_metrics=" + list); }
Planned ports_by_name(const std::string& list) { return counted("graph_based_interface_tile_metrics=" + list); }

/// The events of one entry with all that is selected for them.
std::string events_in(const Planned& planned, std::size_t position = 0) {
  const PlanEntry& entry =
      (planned.plan.profile ? planned.plan.profile->entries : planned.plan.trace.value().entries).at(position);
  std::vector<std::string> parts;
  for (const PlannedEvent& event : entry.events) {
    const EventTable& table = events_of(Generation::aie_ml, event.source);
    std::string text = table.name_of(event.id);
    if (event.edge) text += (event.edge->rising ? " rise of " : " fall of ") + table.name_of(event.edge->event);
    if (event.port) text += " " + to_string(*event.port);
    if (event.channel) text += " " + to_string(*event.channel);
    if (event.group_members) text += fmt::format(" {:#x}", *event.group_members);
    parts.push_back(text + (event.label ? " " + *event.label : ""));
  }
  return join(parts, ", ");
}

}  // namespace

TEST_CASE("without a channel an interface set watches the last port in the compiler's list, and names the rest") {
  const Planned planned = ports_by_tile("all:input_stalls");
  CHECK(summary(planned) == "(10,0) interface input_stalls in1 4; (14,0) interface input_stalls weights 1");
  CHECK(planned.said == Containing{"and not 'in0' (input PLIO (10,0), channel 0), 'feed'"});
}

TEST_CASE("without a channel a throughput set watches every port") {
  const Planned planned = ports_by_tile("all:input_throughputs");
  CHECK(summary(planned) ==
        "(10,0) interface input_throughputs in0 0; (10,0) interface input_throughputs in1 4; "
        "(14,0) interface input_throughputs feed 0; (14,0) interface input_throughputs weights 1");
  CHECK(planned.said == "");
  CHECK(events_in(planned, 3) == "PORT_RUNNING_0 slave SOUTH 7, PORT_STALLED_0 slave SOUTH 7");
}

TEST_CASE("a channel is a PLIO's stream or a GMIO's DMA channel, and one that no port uses is reported [case 24]") {
  CHECK(summary(ports_by_tile("all:mm2s_throughputs:0")) ==
        "(10,0) interface input_throughputs in0 0; (14,0) interface input_throughputs feed 0");
  CHECK(summary(ports_by_tile("11:20:output_throughputs:1")) == "(14,0) interface output_throughputs drain 1");
  CHECK(ports_by_tile("all:input_throughputs:7").said ==
        Containing{"warning: 'all:input_throughputs:7' matches nothing: it needs input ports on channel 7"});
  CHECK(ports_by_name("top:out:input_stalls").said == Containing{"it needs input ports, and there is only 'out'"});
}

TEST_CASE("directions and named ports share an interface tile") {
  CHECK(summary(ports_by_tile("10:output_throughputs;10:input_throughputs")) ==
        "(10,0) interface input_throughputs in0 0; (10,0) interface input_throughputs in1 4; (10,0) interface "
        "output_throughputs out 2");
  CHECK(summary(ports_by_name("top:DataIn0:input_stalls;top:in1:input_throughputs")) ==
        "(10,0) interface input_stalls in0 0; (10,0) interface input_throughputs in1 4");
}

TEST_CASE("at the interface a tile_based all takes only what is free, and off undoes what is not") {
  CHECK(summary(counted("graph_based_interface_tile_metrics=top:in0:input_stalls\n"
                        "tile_based_interface_tile_metrics=all:input_throughputs")) ==
        "(10,0) interface input_stalls in0 0; (14,0) interface input_throughputs feed 0; (14,0) interface "
        "input_throughputs weights 1");
  CHECK(summary(ports_by_tile("all:packets;10:off;14:off:1")) == "");
  CHECK(summary(ports_by_tile("all:input_stalls:0;14:off")) == "(10,0) interface input_stalls in0 0");
}

TEST_CASE("packets counts an input and an output separately") {
  const Planned planned = ports_by_tile("10:packets");
  CHECK(events_in(planned, 0) == "PORT_TLAST_0 slave SOUTH 4");
  CHECK(events_in(planned, 1) == "PORT_TLAST_1 master SOUTH 2");
}

TEST_CASE("on AIE-ML a stall set has six metrics where the port has a DMA") {
  CHECK(events_in(ports_by_name("top:in0:input_stalls")) == "PORT_STALLED_0 slave SOUTH 0, PORT_IDLE_0 slave SOUTH 0");
  CHECK(events_in(ports_by_name("top:drain:output_stalls")) ==
        "PORT_STALLED_0 master SOUTH 3, PORT_IDLE_0 master SOUTH 3, DMA_S2MM_0_MEMORY_BACKPRESSURE, "
        "DMA_S2MM_1_MEMORY_BACKPRESSURE drain, DMA_S2MM_0_STALLED_LOCK, DMA_S2MM_1_STALLED_LOCK drain");
}

TEST_CASE("a memory tile watches channel 0, unless the selected buffers do not use it") {
  CHECK(summary(counted("tile_based_memory_tile_metrics=all:output_channels")) ==
        "(10,1) memory_tile output_channels stage 0; (11,2) memory_tile output_channels far 1");
  const Planned named = counted("graph_based_memory_tile_metrics=top:spill:output_channels;top:stage:input_channels");
  CHECK(summary(named) == "(10,1) memory_tile input_channels stage 0; (10,1) memory_tile output_channels spill 4");
  CHECK(events_in(named, 1) ==
        "PORT_RUNNING_0 slave DMA 4, PORT_STALLED_0 slave DMA 4, PORT_TLAST_0 slave DMA 4, DMA_MM2S_SEL0_FINISHED_BD "
        "MM2S 4");
  CHECK(named.plan.profile->entries[1].events[3].id == EventId{27});
  CHECK(counted("tile_based_memory_tile_metrics=all:input_channels:5").said == Containing{"no selected buffer uses"});
}

TEST_CASE("every group event has its mask, but for the error groups [case 25]") {
  CHECK(events_in(counted("tile_based_aie_metrics=all:heat_map")) ==
        "ACTIVE, GROUP_CORE_STALL 0xf, INSTR_VECTOR, GROUP_CORE_PROGRAM_FLOW 0x1fe0");
  CHECK(events_in(counted("tile_based_aie_memory_metrics=all:conflicts")) ==
        "GROUP_MEMORY_CONFLICT 0xff, GROUP_ERRORS");
}

TEST_CASE("memory_stats counts the watchpoints and locks that are chosen, and says when none are") {
  const std::string stats = "tile_based_memory_tile_metrics=all:memory_stats\n";
  CHECK(counted(stats).said ==
        Containing{"locks will read 'not armed' where tile_based_memory_tile_locks chooses none"});
  CHECK(counted(stats).plan.profile->watches.empty());

  const Planned armed = counted(stats +
                                "tile_based_memory_tile_watchpoints=all:0x400@write,2048\n"
                                "tile_based_memory_tile_locks={10,0}:9,62-63; all:1");
  CHECK(armed.said == "");
  const MemoryWatch& watch = armed.plan.profile->watches.at(0);
  CHECK(watch.locks == std::vector<std::uint8_t>{9, 62, 63});
  CHECK(watch.watchpoints.at(0).byte_address == 1024);
  CHECK(!watch.watchpoints.at(0).reads);
  CHECK(events_in(armed) == "GROUP_MEMORY_CONFLICT 0xffff, GROUP_ERRORS, GROUP_LOCK 0x777, GROUP_WATCHPOINT 0x3");

  CHECK(counted(stats + "tile_based_memory_tile_locks=all:0-8").said == Containing{"only 8 locks at a time"});
  CHECK(counted(stats + "tile_based_memory_tile_watchpoints=all:0x80000").said ==
        Containing{"addresses end at 0x7ffff"});
  CHECK(counted(stats + "tile_based_memory_tile_watchpoints=all:0,16,32,48,64").said ==
        Containing{"only 4 watchpoints"});
  CHECK(counted(stats + "tile_based_aie_memory_locks=all:0").said == Containing{"has no effect"});
}

TEST_CASE("dma_locks counts eight locks on AIE-ML, and any of the sixteen on the first generation") {
  const std::string locks = "tile_based_aie_memory_metrics={10,0}:dma_locks\n";
  CHECK(counted(locks).plan.profile->watches.at(0).locks.size() == 8);
  const Planned first =
      plan_section(Purpose::profile, locks + "tile_based_aie_memory_locks=all:1,15", board_design("vck190"));
  CHECK(first.plan.profile->entries.at(0).events.at(1).group_members == 0x40000004U);
  CHECK(first.plan.profile->watches.empty());
}

TEST_CASE("a list of events works wherever a set does") {
  CHECK(events_in(
            counted("tile_based_aie_metrics=all:lock_stall, XAIE_EVENT_INSTR_CALL_CORE+PORT_IDLE_2@master_north1")) ==
        "LOCK_STALL, INSTR_CALL, PORT_IDLE_2 master NORTH 1");
  CHECK(events_in(
            counted("graph_based_memory_tile_metrics=top:spill:DMA_MM2S_SEL0_STREAM_BACKPRESSURE@rise,PORT_IDLE_0")) ==
        "EDGE_DETECTION_EVENT_0 rise of DMA_MM2S_SEL0_STREAM_BACKPRESSURE MM2S 4, PORT_IDLE_0 slave DMA 4");
  CHECK(events_in(ports_by_name("top:weights:PORT_TLAST_0,DMA_MM2S_N_FINISHED_BD")) ==
        "PORT_TLAST_0 slave SOUTH 7, DMA_MM2S_1_FINISHED_BD");
  CHECK(summary(ports_by_tile("14:TRUE")) == "(14,0) interface TRUE");
}

TEST_CASE("each event of a list is in the plan or in a diagnostic [case 15]") {
  const Planned both = traced("tile_based_aie_tile_metrics={10,0}:LOCK_STALL,DMA_S2MM_0_FINISHED_BD,TRUE_MEM");
  CHECK(events_in(both, 0) == "LOCK_STALL");
  CHECK(events_in(both, 1) == "DMA_S2MM_0_FINISHED_BD, TRUE");
  CHECK(both.plan.trace->entries[0].mode == TraceMode::event_time);

  const auto said = [](const std::string& list) { return counted("tile_based_aie_metrics=all:" + list).said; };
  CHECK(said("ACTIVE,GROUP_LOCK") ==
        Containing{"4:35: error: 'GROUP_LOCK' is no core event: the memory module has it"});
  CHECK(said("ACTIVE,LOCK_STAL") == Containing{"did you mean 'LOCK_STALL'?"});
  CHECK(said("lock_stal") == Containing{"did you mean 'LOCK_STALL'?"});
  CHECK(said("stalls,heat_map") == Containing{"an entry takes one metric set"});
  CHECK(said("PORT_IDLE_0@s2mm2") == Containing{"the tile has no port 's2mm2'"});
  CHECK(said("PORT_IDLE_5") == Containing{"say which port"});
  CHECK(
      traced("tile_based_aie_tile_metrics=all:PC_0,PC_1,PC_2,PC_3,ACTIVE,DISABLED,INSTR_LOAD,INSTR_STORE,TRUE").said ==
      Containing{"has 8 free slots, and the list has 9 events"});
}

TEST_CASE("a latency has an entry at each end, shares an end, and displaces other sets") {
  const Planned planned = counted(
      "interface_tile_latency=top:in0:top:drain:100; "
      "top:in0:top:out:100;\ntile_based_interface_tile_metrics=14:packets");
  CHECK(summary(planned) ==
        "(10,0) interface interface_tile_latency in0 0; (14,0) interface interface_tile_latency drain 1; "
        "(10,0) interface interface_tile_latency out 2");
  const LatencyPair second = planned.plan.profile->latencies.at(1);
  CHECK(std::tuple(second.source, second.destination, second.word) == std::tuple(0U, 2U, 100U));
  CHECK(planned.said == Containing{"5:35: warning: 'packets' gives way to the latency"});
  for (const std::string entry :
       {"top:in0:top", "top:in0:top:out:x", "top:in0:top:in0", "top:all:top:out", "top:a:top:out"}) {
    CHECK(counted("interface_tile_latency=" + entry).failed);
  }
}

TEST_CASE("a byte count is kept as asked for, and can wait for an iteration") {
  const Planned planned =
      ports_by_name("top:out:start_to_bytes_transferred:4K\nstart_type=iteration\nstart_iteration=3");
  CHECK(planned.plan.profile.value().entries.at(0).bytes == 4096U);
  CHECK(planned.plan.profile->start_iteration == 3U);
  CHECK(planned.plan.profile->iteration_tile == tile_at(10, 3));
  CHECK(ports_by_name("top:out:start_to_bytes_transferred").said == Containing{"the count is missing"});
  CHECK(ports_by_name("top:out:start_to_bytes_transferred:lots").failed);
}

TEST_CASE("an interface trace gives its slots to the ports that there are, and says which find none") {
  CHECK(events_in(traced("tile_based_interface_tile_metrics=10:input_output_ports")) ==
        "PORT_RUNNING_0 slave SOUTH 0 in0, PORT_RUNNING_1 master SOUTH 2 out, PORT_RUNNING_2 slave SOUTH 4 in1");
  CHECK(summary(traced("graph_based_interface_tile_metrics=top:in1:input_ports;top:in0:input_ports")) ==
        "(10,0) interface input_ports in1+in0 4 0");
  const Planned details = traced("tile_based_interface_tile_metrics=all:input_ports_details");
  CHECK(summary(details) == "(14,0) interface input_ports_details feed 0");
  CHECK(details.said == Containing{"has no slots left for 'weights'"});
  CHECK(events_in(traced("tile_based_interface_tile_metrics=all:output_ports_details"))
            .starts_with("DMA_S2MM_1_START_TASK"));
  CHECK(traced("tile_based_interface_tile_metrics=10:input_ports_details").said ==
        Containing{"it needs input GMIO ports"});
}

TEST_CASE("a memory tile's trace takes two channels") {
  CHECK(events_in(traced("graph_based_memory_tile_metrics=top:spill:input_channels"))
            .starts_with("DMA_S2MM_SEL0_START_TASK S2MM 2 spill, DMA_S2MM_SEL1_START_TASK S2MM 3 spill"));
  CHECK(summary(traced("graph_based_memory_tile_metrics=top:spill:output_channels;top:stage:output_channels")) ==
        "(10,1) memory_tile output_channels stage+spill 4 0");
}

TEST_CASE("the options of a trace reach its plan") {
  const std::string selector = "tile_based_aie_tile_metrics={10,0}:functions\n";
  const TracePlan trace = traced(selector +
                                 "start_time=2.5 US\nbuffer_size=16m\nperiodic_offload=false\nreuse_buffer=true\n"
                                 "buffer_offload_interval_us=50\ncounter_scheme=es1\nend_type=event1")
                              .plan.trace.value();
  CHECK(trace.start_delay == Cycles{3125});  // At the design's 1250 MHz.
  CHECK(trace.buffer_bytes == 16 * 1024 * 1024);
  CHECK(!trace.periodic_offload);
  CHECK(trace.reuse_buffer);
  CHECK(trace.offload_interval == microseconds(50));
  CHECK(trace.keep_alive == KeepAlive::es1);
  CHECK(trace.stop_on_event1);
  CHECK(trace.entries.at(0).mode == TraceMode::event_pc);
  CHECK(trace.entries.at(0).named);
  CHECK(traced(selector + "core_trace_mode=event_time").plan.trace->entries.at(0).mode == TraceMode::event_time);
  CHECK(traced(selector + "start_type=iteration\nstart_iteration=4").plan.trace->start_iteration == 4);
  CHECK(traced(selector + "start_type=iteration\nstart_iteration=0").plan.trace->start == TraceStart::time);
  CHECK(!traced(selector + "start_type=kernel_event0").plan.trace->stop_on_event1);
  CHECK(traced(selector + "start_type=kernel_event0\nstart_time=5").said == Containing{"start_time has no effect"});
}

TEST_CASE("a start that cannot be kept is reported") {
  const std::string selector = "tile_based_aie_tile_metrics={0,0}:{10,0}:functions\n";
  CHECK(plan_section(Purpose::trace, selector + "start_time=1ms", board_design("vek280")).said ==
        Containing{"5:1: error: start_time is a time, but the array's clock is not known"});
  Design unmarked = sample_design();
  unmarked.marks_iterations = false;
  const Planned planned = plan_section(Purpose::trace, selector + "start_type=iteration", unmarked);
  CHECK(planned.said == Containing{"--graph-iterator-event=true"});
  CHECK(planned.plan.trace->start == TraceStart::time);
}

}  // namespace aieutil::testing
