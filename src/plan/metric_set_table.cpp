// Every metric set. Unless a comment says otherwise, the events and their order are those of XRT today.
#include "plan/metric_sets.hpp"

namespace aieutil {
namespace set_table {
namespace {

using enum Generations;
using enum Direction;

// Mask 0x1FE0 keeps the load, store, stream, cascade and lock instructions.
constexpr auto core_profile_sets = std::to_array<MetricSet>({
    {.name = "heat_map",
     .events = "ACTIVE,GROUP_CORE_STALL,INSTR_VECTOR,GROUP_CORE_PROGRAM_FLOW@0x1FE0",
     .explanation = "Time active, stalled, in vector instructions and moving data"},
    {.name = "stalls",
     .events = "MEMORY_STALL,STREAM_STALL,LOCK_STALL,CASCADE_STALL",
     .explanation = "Time stalled on memory, streams, locks and the cascade"},
    {.name = "execution",
     .events = "INSTR_VECTOR,INSTR_LOAD,INSTR_STORE,GROUP_CORE_PROGRAM_FLOW@0x1FE0",
     .explanation = "Vector, load and store instructions, and all that move data"},
    {.generations = first,
     .name = "floating_point",
     .events = "FP_OVERFLOW,FP_UNDERFLOW,FP_INVALID,FP_DIV_BY_ZERO",
     .explanation = "Floating-point exceptions"},
    {.generations = later,
     .name = "floating_point",
     .events = "FP_HUGE,INT_FP_0,FP_INVALID,FP_INF",
     .explanation = "Floating-point exceptions"},
    {.name = "stream_put_get",
     .events = "INSTR_CASCADE_GET,INSTR_CASCADE_PUT,INSTR_STREAM_GET,INSTR_STREAM_PUT",
     .explanation = "Instructions that read and write streams and the cascade"},
    {.name = "write_throughputs",
     .old_names = "write_bandwidths",
     .events = "ACTIVE,INSTR_STREAM_PUT,INSTR_CASCADE_PUT,GROUP_CORE_STALL",
     .explanation = "What the core writes to streams and the cascade"},
    {.name = "read_throughputs",
     .old_names = "read_bandwidths",
     .events = "ACTIVE,INSTR_STREAM_GET,INSTR_CASCADE_GET,GROUP_CORE_STALL",
     .explanation = "What the core reads from streams and the cascade"},
    {.name = "aie_trace",
     .events = "PORT_RUNNING_0@slave_trace1,PORT_STALLED_0@slave_trace1,PORT_RUNNING_1@slave_trace0,"
               "PORT_STALLED_1@slave_trace0",
     .explanation = "Traffic and stalls on the tile's two trace streams"},
    {.name = "events",
     .events = "INSTR_EVENT_0,INSTR_EVENT_1,USER_EVENT_0,USER_EVENT_1",
     .explanation = "The kernel's event0() and event1(), and two user events"},
    {.name = "s2mm_throughputs",
     .direction = input,
     .events = "PORT_RUNNING_0,PORT_STALLED_0",
     .explanation = "Throughput and stalls into one of the tile's DMA channels"},
    {.name = "mm2s_throughputs",
     .direction = output,
     .events = "PORT_RUNNING_0,PORT_STALLED_0",
     .explanation = "Throughput and stalls out of one of the tile's DMA channels"},
});

// Mask 0xF000 keeps the lock stalls of the four channels. 0x55555555 keeps the acquires of the first generation's 16
// locks, and 0x77777777 both kinds of acquire and the release of the eight selected locks of later ones.
constexpr auto memory_profile_sets = std::to_array<MetricSet>({
    {.name = "conflicts",
     .events = "GROUP_MEMORY_CONFLICT,GROUP_ERRORS",
     .explanation = "Bank conflicts and memory errors"},
    {.generations = first,
     .name = "dma_locks",
     .events = "GROUP_DMA_ACTIVITY@0xF000,GROUP_LOCK@0x55555555",
     .explanation = "Time the DMA waits for locks, and locks acquired"},
    {.generations = later,
     .name = "dma_locks",
     .events = "GROUP_DMA_ACTIVITY@0xF000,GROUP_LOCK@0x77777777",
     .explanation = "Time the DMA waits for locks, and use of eight locks"},
    {.generations = first,
     .name = "dma_stalls_s2mm",
     .direction = input,
     .events = "DMA_S2MM_0_STALLED_LOCK_ACQUIRE,DMA_S2MM_1_STALLED_LOCK_ACQUIRE",
     .explanation = "Time each S2MM channel waits for a lock"},
    {.generations = later,
     .name = "dma_stalls_s2mm",
     .direction = input,
     .events = "DMA_S2MM_0_STALLED_LOCK,DMA_S2MM_1_STALLED_LOCK",
     .explanation = "Time each S2MM channel waits for a lock"},
    {.generations = first,
     .name = "dma_stalls_mm2s",
     .direction = output,
     .events = "DMA_MM2S_0_STALLED_LOCK_ACQUIRE,DMA_MM2S_1_STALLED_LOCK_ACQUIRE",
     .explanation = "Time each MM2S channel waits for a lock"},
    {.generations = later,
     .name = "dma_stalls_mm2s",
     .direction = output,
     .events = "DMA_MM2S_0_STALLED_LOCK,DMA_MM2S_1_STALLED_LOCK",
     .explanation = "Time each MM2S channel waits for a lock"},
    {.name = "write_throughputs",
     .old_names = "write_bandwidths",
     .direction = input,
     .events = "DMA_S2MM_0_FINISHED_BD,DMA_S2MM_1_FINISHED_BD",
     .explanation = "Descriptors finished by each S2MM channel"},
    {.name = "read_throughputs",
     .old_names = "read_bandwidths",
     .direction = output,
     .events = "DMA_MM2S_0_FINISHED_BD,DMA_MM2S_1_FINISHED_BD",
     .explanation = "Descriptors finished by each MM2S channel"},
    {.generations = first,
     .name = "s2mm_throughputs",
     .direction = input,
     .events = "DMA_S2MM_0_FINISHED_BD,DMA_S2MM_1_FINISHED_BD",
     .explanation = "Descriptors finished by each S2MM channel"},
    {.generations = later,
     .name = "s2mm_throughputs",
     .direction = input,
     .events = "DMA_S2MM_N_STALLED_LOCK,DMA_S2MM_N_MEMORY_BACKPRESSURE",
     .explanation = "Why one S2MM channel stalls"},
    {.generations = first,
     .name = "mm2s_throughputs",
     .direction = output,
     .events = "DMA_MM2S_0_FINISHED_BD,DMA_MM2S_1_FINISHED_BD",
     .explanation = "Descriptors finished by each MM2S channel"},
    {.generations = later,
     .name = "mm2s_throughputs",
     .direction = output,
     .events = "DMA_MM2S_N_STREAM_BACKPRESSURE,DMA_MM2S_N_MEMORY_STARVATION",
     .explanation = "Why one MM2S channel stalls"},
});

// The first five sets of UG1076 2023.2, "Profiling Memory Tiles", keep its events; later releases changed two of them.
constexpr auto memory_tile_profile_sets = std::to_array<MetricSet>({
    {.generations = later,
     .name = "input_channels",
     .alias = "s2mm_channels",
     .direction = input,
     .events = "PORT_RUNNING_0,PORT_STALLED_0,PORT_TLAST_0,DMA_S2MM_SEL0_FINISHED_BD",
     .explanation = "Throughput, stalls, packets and descriptors into one channel"},
    {.generations = later,
     .name = "input_channels_details",
     .alias = "s2mm_channels_details",
     .direction = input,
     .events = "DMA_S2MM_SEL0_STALLED_LOCK_ACQUIRE,DMA_S2MM_SEL0_STREAM_STARVATION,"
               "DMA_S2MM_SEL0_MEMORY_BACKPRESSURE,DMA_S2MM_SEL0_FINISHED_BD",
     .explanation = "Why one S2MM channel stalls, and its descriptors"},
    {.generations = later,
     .name = "input_throughputs",
     .alias = "s2mm_throughputs",
     .direction = input,
     .events = "PORT_RUNNING_0,DMA_S2MM_SEL0_STREAM_STARVATION,DMA_S2MM_SEL0_MEMORY_BACKPRESSURE,"
               "DMA_S2MM_SEL0_STALLED_LOCK_ACQUIRE",
     .explanation = "Throughput into one channel, and why it stalls"},
    {.generations = later,
     .name = "output_channels",
     .alias = "mm2s_channels",
     .direction = output,
     .events = "PORT_RUNNING_0,PORT_STALLED_0,PORT_TLAST_0,DMA_MM2S_SEL0_FINISHED_BD",
     .explanation = "Throughput, stalls, packets and descriptors out of one channel"},
    {.generations = later,
     .name = "output_channels_details",
     .alias = "mm2s_channels_details",
     .direction = output,
     .events = "DMA_MM2S_SEL0_STALLED_LOCK_ACQUIRE,DMA_MM2S_SEL0_STREAM_BACKPRESSURE,"
               "DMA_MM2S_SEL0_MEMORY_STARVATION,DMA_MM2S_SEL0_FINISHED_BD",
     .explanation = "Why one MM2S channel stalls, and its descriptors"},
    {.generations = later,
     .name = "output_throughputs",
     .alias = "mm2s_throughputs",
     .direction = output,
     .events = "PORT_RUNNING_0,DMA_MM2S_SEL0_STREAM_BACKPRESSURE,DMA_MM2S_SEL0_MEMORY_STARVATION,"
               "DMA_MM2S_SEL0_STALLED_LOCK_ACQUIRE",
     .explanation = "Throughput out of one channel, and why it stalls"},
    {.generations = later,
     .name = "memory_stats",
     .events = "GROUP_MEMORY_CONFLICT,GROUP_ERRORS,GROUP_LOCK@0x77777777,GROUP_WATCHPOINT",
     .explanation = "Bank conflicts, errors, selected locks and watchpoints"},
    {.generations = later,
     .name = "mem_trace",
     .events = "PORT_RUNNING_0@slave_trace0,PORT_STALLED_0@slave_trace0,PORT_IDLE_0@slave_trace0,"
               "PORT_TLAST_0@slave_trace0",
     .explanation = "Traffic and stalls on the tile's trace stream"},
    {.generations = later,
     .name = "conflict_stats1",
     .events = "CONFLICT_DM_BANK_0,CONFLICT_DM_BANK_1,CONFLICT_DM_BANK_2,CONFLICT_DM_BANK_3",
     .explanation = "Conflicts in each of banks 0 to 3"},
    {.generations = later,
     .name = "conflict_stats2",
     .events = "CONFLICT_DM_BANK_4,CONFLICT_DM_BANK_5,CONFLICT_DM_BANK_6,CONFLICT_DM_BANK_7",
     .explanation = "Conflicts in each of banks 4 to 7"},
    {.generations = later,
     .name = "conflict_stats3",
     .events = "CONFLICT_DM_BANK_8,CONFLICT_DM_BANK_9,CONFLICT_DM_BANK_10,CONFLICT_DM_BANK_11",
     .explanation = "Conflicts in each of banks 8 to 11"},
    {.generations = later,
     .name = "conflict_stats4",
     .events = "CONFLICT_DM_BANK_12,CONFLICT_DM_BANK_13,CONFLICT_DM_BANK_14,CONFLICT_DM_BANK_15",
     .explanation = "Conflicts in each of banks 12 to 15"},
});

// As UG1076, "Profiling for Interface Tiles", describes them. Input is MM2S here.
constexpr auto interface_profile_sets = std::to_array<MetricSet>({
    {.name = "input_throughputs",
     .alias = "mm2s_throughputs",
     .old_names = "input_bandwidths",
     .direction = input,
     .events = "PORT_RUNNING_0,PORT_STALLED_0",
     .explanation = "Throughput, stalls and idle time of a port into the array"},
    {.generations = first,
     .name = "input_stalls",
     .alias = "mm2s_stalls",
     .old_names = "input_stalls_idle",
     .direction = input,
     .events = "PORT_STALLED_0,PORT_IDLE_0",
     .explanation = "Stalled and idle time of a port into the array"},
    {.generations = later,
     .name = "input_stalls",
     .alias = "mm2s_stalls",
     .old_names = "input_stalls_idle",
     .direction = input,
     .events = "PORT_STALLED_0,PORT_IDLE_0",
     .dma_events = "DMA_MM2S_0_STREAM_BACKPRESSURE,DMA_MM2S_1_STREAM_BACKPRESSURE,DMA_MM2S_0_MEMORY_STARVATION,"
                   "DMA_MM2S_1_MEMORY_STARVATION",
     .explanation = "Stalled and idle time of an input port, and why its DMA stalls"},
    {.name = "output_throughputs",
     .alias = "s2mm_throughputs",
     .old_names = "output_bandwidths",
     .direction = output,
     .events = "PORT_RUNNING_0,PORT_STALLED_0",
     .explanation = "Throughput, stalls and idle time of a port out of the array"},
    {.generations = first,
     .name = "output_stalls",
     .alias = "s2mm_stalls",
     .old_names = "output_stalls_idle",
     .direction = output,
     .events = "PORT_STALLED_0,PORT_IDLE_0",
     .explanation = "Stalled and idle time of a port out of the array"},
    {.generations = later,
     .name = "output_stalls",
     .alias = "s2mm_stalls",
     .old_names = "output_stalls_idle",
     .direction = output,
     .events = "PORT_STALLED_0,PORT_IDLE_0",
     .dma_events = "DMA_S2MM_0_MEMORY_BACKPRESSURE,DMA_S2MM_1_MEMORY_BACKPRESSURE,DMA_S2MM_0_STALLED_LOCK,"
                   "DMA_S2MM_1_STALLED_LOCK",
     .explanation = "Stalled and idle time of an output port, and why its DMA stalls"},
    {.name = "packets",
     .events = "PORT_TLAST_0,PORT_TLAST_1",
     .explanation = "Packets at an input port and at an output port"},
    {.generations = with_microcontrollers,
     .name = "uc_dma_activity",
     .events = "UC_DMA_DM2MM_FINISHED_BD,UC_DMA_DM2MM_LOCAL_MEMORY_STARVATION,UC_DMA_DM2MM_REMOTE_MEMORY_BACKPRESSURE,"
               "UC_DMA_MM2DM_FINISHED_BD,UC_DMA_MM2DM_LOCAL_MEMORY_BACKPRESSURE,UC_DMA_MM2DM_REMOTE_MEMORY_STARVATION",
     .explanation = "Descriptors and stalls of the microcontroller's DMA"},
    {.generations = with_microcontrollers,
     .name = "uc_axis_throughputs",
     .events = "UC_CORE_AXIS_MASTER_RUNNING,UC_CORE_AXIS_MASTER_STALLED,UC_CORE_AXIS_MASTER_TLAST,"
               "UC_CORE_AXIS_SLAVE_RUNNING,UC_CORE_AXIS_SLAVE_STALLED,UC_CORE_AXIS_SLAVE_TLAST",
     .explanation = "Traffic and packets of the microcontroller's streams"},
    {.generations = with_microcontrollers,
     .name = "uc_core",
     .events = "UC_CORE_REG_WRITE,UC_CORE_JUMP_TAKEN,UC_CORE_DATA_READ,UC_CORE_DATA_WRITE,UC_CORE_STREAM_GET,"
               "UC_CORE_STREAM_PUT",
     .explanation = "The microcontroller's instructions, by kind"},
    {.name = "start_to_bytes_transferred",
     .events = "COMBO_EVENT_3,PORT_RUNNING_0",
     .explanation = "Cycles from a port's first word to a count of bytes"},
    {.name = "interface_tile_latency",
     .events = "USER_EVENT_0,PORT_RUNNING_0",
     .explanation = "Cycles from one port to another; it has a key of its own"},
});

// The core's unit records only where calls and returns happen. Times come from the memory module's unit.
constexpr std::string_view calls = "INSTR_CALL,INSTR_RETURN";
constexpr auto core_trace_sets = std::to_array<MetricSet>({
    {.name = "functions",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN",
     .explanation = "Function calls and returns"},
    {.name = "partial_stalls",
     .old_names = "functions_partial_stalls",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN,STREAM_STALL,CASCADE_STALL,LOCK_STALL",
     .explanation = "Functions, and stream, cascade and lock stalls"},
    {.name = "all_stalls",
     .old_names = "functions_all_stalls,all",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN,MEMORY_STALL,STREAM_STALL,CASCADE_STALL,LOCK_STALL",
     .explanation = "Functions, and memory, stream, cascade and lock stalls"},
    {.name = "all_dma",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN,PORT_RUNNING_0@mm2s0,PORT_RUNNING_1@mm2s1,PORT_RUNNING_2@s2mm0,"
                      "PORT_RUNNING_3@s2mm1",
     .explanation = "Functions, and transfers of all four DMA channels"},
    {.name = "all_stalls_dma",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN,GROUP_CORE_STALL,PORT_RUNNING_0@mm2s0,PORT_RUNNING_1@mm2s1,"
                      "PORT_RUNNING_2@s2mm0,PORT_RUNNING_3@s2mm1",
     .explanation = "Functions, any stall, and transfers of all four DMA channels"},
    {.generations = first,
     .name = "all_stalls_s2mm",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN,MEMORY_STALL,STREAM_STALL,LOCK_STALL,PORT_RUNNING_0@s2mm0,"
                      "PORT_RUNNING_1@s2mm1",
     .explanation = "Functions, stalls but for the cascade, and S2MM transfers"},
    {.generations = later,
     .name = "all_stalls_s2mm",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN,MEMORY_STALL,STREAM_STALL,LOCK_STALL,PORT_RUNNING_0@s2mm0,"
                      "PORT_RUNNING_1@s2mm1,CASCADE_STALL",
     .explanation = "Functions, each kind of stall, and S2MM transfers"},
    {.name = "s2mm_channels",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN,PORT_RUNNING_0@s2mm0,PORT_STALLED_0@s2mm0,PORT_RUNNING_1@s2mm1,"
                      "PORT_STALLED_1@s2mm1",
     .explanation = "Functions, and transfers and stalls of both S2MM channels"},
    {.generations = later,
     .name = "s2mm_channels_stalls",
     .direction = input,
     .events = calls,
     .memory_events = "DMA_S2MM_N_START_TASK,DMA_S2MM_N_FINISHED_BD,DMA_S2MM_N_FINISHED_TASK,"
                      "DMA_S2MM_N_STALLED_LOCK,DMA_S2MM_N_STREAM_STARVATION@rise,"
                      "DMA_S2MM_N_STREAM_STARVATION@fall,DMA_S2MM_N_MEMORY_BACKPRESSURE",
     .explanation = "Functions, and the tasks and stalls of one S2MM channel"},
    {.generations = first,
     .name = "all_stalls_mm2s",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN,MEMORY_STALL,STREAM_STALL,LOCK_STALL,PORT_RUNNING_0@mm2s0,"
                      "PORT_RUNNING_1@mm2s1",
     .explanation = "Functions, stalls but for the cascade, and MM2S transfers"},
    {.generations = later,
     .name = "all_stalls_mm2s",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN,MEMORY_STALL,STREAM_STALL,LOCK_STALL,PORT_RUNNING_0@mm2s0,"
                      "PORT_RUNNING_1@mm2s1,CASCADE_STALL",
     .explanation = "Functions, each kind of stall, and MM2S transfers"},
    {.name = "mm2s_channels",
     .events = calls,
     .memory_events = "INSTR_CALL,INSTR_RETURN,PORT_RUNNING_0@mm2s0,PORT_STALLED_0@mm2s0,PORT_RUNNING_1@mm2s1,"
                      "PORT_STALLED_1@mm2s1",
     .explanation = "Functions, and transfers and stalls of both MM2S channels"},
    {.generations = later,
     .name = "mm2s_channels_stalls",
     .direction = output,
     .events = calls,
     .memory_events = "DMA_MM2S_N_START_TASK,DMA_MM2S_N_FINISHED_BD,DMA_MM2S_N_FINISHED_TASK,"
                      "DMA_MM2S_N_STALLED_LOCK@rise,DMA_MM2S_N_STALLED_LOCK@fall,DMA_MM2S_N_STREAM_BACKPRESSURE,"
                      "DMA_MM2S_N_MEMORY_STARVATION",
     .explanation = "Functions, and the tasks and stalls of one MM2S channel"},
    {.name = "execution", .events = "TRUE", .explanation = "The core's path through its program (execution trace)"},
});

constexpr auto memory_tile_trace_sets = std::to_array<MetricSet>({
    {.generations = later,
     .name = "input_channels",
     .alias = "s2mm_channels",
     .direction = input,
     .events = "DMA_S2MM_SEL0_START_TASK,DMA_S2MM_SEL1_START_TASK,DMA_S2MM_SEL0_FINISHED_BD,"
               "DMA_S2MM_SEL1_FINISHED_BD,DMA_S2MM_SEL0_FINISHED_TASK,DMA_S2MM_SEL1_FINISHED_TASK",
     .explanation = "Tasks and descriptors of two S2MM channels"},
    {.generations = later,
     .name = "input_channels_stalls",
     .alias = "s2mm_channels_stalls",
     .direction = input,
     .events = "DMA_S2MM_SEL0_START_TASK,DMA_S2MM_SEL0_FINISHED_BD,DMA_S2MM_SEL0_FINISHED_TASK,"
               "DMA_S2MM_SEL0_STALLED_LOCK_ACQUIRE,DMA_S2MM_SEL0_STREAM_STARVATION@rise,"
               "DMA_S2MM_SEL0_STREAM_STARVATION@fall,DMA_S2MM_SEL0_MEMORY_BACKPRESSURE",
     .explanation = "Tasks, descriptors and stalls of one S2MM channel"},
    {.generations = later,
     .name = "output_channels",
     .alias = "mm2s_channels",
     .direction = output,
     .events = "DMA_MM2S_SEL0_START_TASK,DMA_MM2S_SEL1_START_TASK,DMA_MM2S_SEL0_FINISHED_BD,"
               "DMA_MM2S_SEL1_FINISHED_BD,DMA_MM2S_SEL0_FINISHED_TASK,DMA_MM2S_SEL1_FINISHED_TASK",
     .explanation = "Tasks and descriptors of two MM2S channels"},
    {.generations = later,
     .name = "output_channels_stalls",
     .alias = "mm2s_channels_stalls",
     .direction = output,
     .events = "DMA_MM2S_SEL0_START_TASK,DMA_MM2S_SEL0_FINISHED_BD,DMA_MM2S_SEL0_FINISHED_TASK,"
               "DMA_MM2S_SEL0_STALLED_LOCK_ACQUIRE@rise,DMA_MM2S_SEL0_STALLED_LOCK_ACQUIRE@fall,"
               "DMA_MM2S_SEL0_STREAM_BACKPRESSURE,DMA_MM2S_SEL0_MEMORY_STARVATION",
     .explanation = "Tasks, descriptors and stalls of one MM2S channel"},
    {.generations = later,
     .name = "memory_conflicts1",
     .events = "CONFLICT_DM_BANK_0,CONFLICT_DM_BANK_1,CONFLICT_DM_BANK_2,CONFLICT_DM_BANK_3,"
               "CONFLICT_DM_BANK_4,CONFLICT_DM_BANK_5,CONFLICT_DM_BANK_6,CONFLICT_DM_BANK_7",
     .explanation = "Conflicts in each of banks 0 to 7"},
    {.generations = later,
     .name = "memory_conflicts2",
     .events = "CONFLICT_DM_BANK_8,CONFLICT_DM_BANK_9,CONFLICT_DM_BANK_10,CONFLICT_DM_BANK_11,"
               "CONFLICT_DM_BANK_12,CONFLICT_DM_BANK_13,CONFLICT_DM_BANK_14,CONFLICT_DM_BANK_15",
     .explanation = "Conflicts in each of banks 8 to 15"},
});

constexpr auto interface_trace_sets = std::to_array<MetricSet>({
    {.name = "input_ports",
     .alias = "mm2s_ports",
     .direction = input,
     .events = "PORT_RUNNING_0,PORT_RUNNING_1,PORT_RUNNING_2,PORT_RUNNING_3",
     .explanation = "Transfers at up to four input ports"},
    {.name = "input_ports_stalls",
     .alias = "mm2s_ports_stalls",
     .direction = input,
     .events = "PORT_RUNNING_0,PORT_STALLED_0,PORT_RUNNING_1,PORT_STALLED_1",
     .explanation = "Transfers and stalls at up to two input ports"},
    {.generations = first,
     .name = "input_ports_details",
     .alias = "mm2s_ports_details",
     .direction = input,
     .dma_events = "DMA_MM2S_0_START_BD,DMA_MM2S_0_FINISHED_BD,DMA_MM2S_0_STALLED_LOCK_ACQUIRE,"
                   "DMA_MM2S_1_START_BD,DMA_MM2S_1_FINISHED_BD,DMA_MM2S_1_STALLED_LOCK_ACQUIRE",
     .explanation = "Descriptors and lock stalls of both MM2S channels (GMIO)"},
    {.generations = later,
     .name = "input_ports_details",
     .alias = "mm2s_ports_details",
     .direction = input,
     .dma_events = "DMA_MM2S_N_START_TASK,DMA_MM2S_N_FINISHED_BD,DMA_MM2S_N_FINISHED_TASK,"
                   "DMA_MM2S_N_STALLED_LOCK,DMA_MM2S_N_STREAM_BACKPRESSURE,DMA_MM2S_N_MEMORY_STARVATION",
     .explanation = "Tasks, descriptors and stalls of one MM2S channel (GMIO)"},
    {.name = "output_ports",
     .alias = "s2mm_ports",
     .direction = output,
     .events = "PORT_RUNNING_0,PORT_RUNNING_1,PORT_RUNNING_2,PORT_RUNNING_3",
     .explanation = "Transfers at up to four output ports"},
    {.name = "output_ports_stalls",
     .alias = "s2mm_ports_stalls",
     .direction = output,
     .events = "PORT_RUNNING_0,PORT_STALLED_0,PORT_RUNNING_1,PORT_STALLED_1",
     .explanation = "Transfers and stalls at up to two output ports"},
    {.generations = first,
     .name = "output_ports_details",
     .alias = "s2mm_ports_details",
     .direction = output,
     .dma_events = "DMA_S2MM_0_START_BD,DMA_S2MM_0_FINISHED_BD,DMA_S2MM_0_STALLED_LOCK_ACQUIRE,"
                   "DMA_S2MM_1_START_BD,DMA_S2MM_1_FINISHED_BD,DMA_S2MM_1_STALLED_LOCK_ACQUIRE",
     .explanation = "Descriptors and lock stalls of both S2MM channels (GMIO)"},
    {.generations = later,
     .name = "output_ports_details",
     .alias = "s2mm_ports_details",
     .direction = output,
     .dma_events = "DMA_S2MM_N_START_TASK,DMA_S2MM_N_FINISHED_BD,DMA_S2MM_N_FINISHED_TASK,"
                   "DMA_S2MM_N_STALLED_LOCK,DMA_S2MM_N_STREAM_STARVATION,DMA_S2MM_N_MEMORY_BACKPRESSURE",
     .explanation = "Tasks, descriptors and stalls of one S2MM channel (GMIO)"},
    {.generations = with_microcontrollers,
     .name = "uc_axis",
     .events = "UC_CORE_AXIS_MASTER_RUNNING,UC_CORE_AXIS_MASTER_STALLED,UC_CORE_AXIS_SLAVE_RUNNING,"
               "UC_CORE_AXIS_SLAVE_STALLED",
     .explanation = "Transfers and stalls of the microcontroller's streams"},
    {.generations = with_microcontrollers,
     .name = "uc_program_flow",
     .events = "UC_CORE_REG_WRITE,UC_CORE_EXCEPTION_TAKEN,UC_CORE_JUMP_TAKEN,UC_CORE_DATA_READ,UC_CORE_DATA_WRITE,"
               "UC_CORE_STREAM_GET,UC_CORE_STREAM_PUT",
     .explanation = "The microcontroller's instructions, by kind"},
    {.generations = with_microcontrollers,
     .name = "uc_dma",
     .events = "UC_DMA_DM2MM_START_TASK,UC_DMA_DM2MM_FINISHED_BD,UC_DMA_DM2MM_FINISHED_TASK,UC_DMA_MM2DM_START_TASK,"
               "UC_DMA_MM2DM_FINISHED_BD,UC_DMA_MM2DM_FINISHED_TASK",
     .explanation = "Tasks and descriptors of the microcontroller's DMA"},
    {.generations = with_microcontrollers,
     .name = "uc_dma_dm2mm",
     .events = "UC_DMA_DM2MM_START_TASK,UC_DMA_DM2MM_FINISHED_BD,UC_DMA_DM2MM_FINISHED_TASK,"
               "UC_DMA_DM2MM_LOCAL_MEMORY_STARVATION,UC_DMA_DM2MM_REMOTE_MEMORY_BACKPRESSURE",
     .explanation = "The microcontroller's DMA out of its memory"},
    {.generations = with_microcontrollers,
     .name = "uc_dma_mm2dm",
     .events = "UC_DMA_MM2DM_START_TASK,UC_DMA_MM2DM_FINISHED_BD,UC_DMA_MM2DM_FINISHED_TASK,"
               "UC_DMA_MM2DM_LOCAL_MEMORY_BACKPRESSURE,UC_DMA_MM2DM_REMOTE_MEMORY_STARVATION",
     .explanation = "The microcontroller's DMA into its memory"},
    {.name = "input_output_ports",
     .alias = "mm2s_s2mm_ports",
     .events = "PORT_RUNNING_0,PORT_RUNNING_1,PORT_RUNNING_2,PORT_RUNNING_3",
     .explanation = "Transfers at up to four ports of either direction"},
    {.name = "input_output_ports_stalls",
     .alias = "mm2s_s2mm_ports_stalls",
     .events = "PORT_RUNNING_0,PORT_STALLED_0,PORT_RUNNING_1,PORT_STALLED_1,PORT_RUNNING_2,PORT_STALLED_2,"
               "PORT_RUNNING_3,PORT_STALLED_3",
     .explanation = "Transfers and stalls at up to four ports of either direction"},
});

std::vector<MetricSet> gather_sets() {
  std::vector<MetricSet> sets;
  const auto add = [&](Purpose purpose, Module module, std::span<const MetricSet> rows) {
    for (MetricSet set : rows) {
      set.purpose = purpose;
      set.module = module;
      sets.push_back(set);
    }
  };
  add(Purpose::profile, Module::core, core_profile_sets);
  add(Purpose::profile, Module::memory, memory_profile_sets);
  add(Purpose::profile, Module::memory_tile, memory_tile_profile_sets);
  add(Purpose::profile, Module::interface, interface_profile_sets);
  add(Purpose::trace, Module::core, core_trace_sets);
  add(Purpose::trace, Module::memory_tile, memory_tile_trace_sets);
  add(Purpose::trace, Module::interface, interface_trace_sets);
  return sets;
}

}  // namespace
}  // namespace set_table

std::span<const MetricSet> metric_sets() {
  static const std::vector<MetricSet> sets = set_table::gather_sets();
  return sets;
}

}  // namespace aieutil
