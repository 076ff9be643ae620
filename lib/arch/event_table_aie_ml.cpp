// Every event of AIE-ML. AIE2P differs in a few rows.
#include <algorithm>

#include "aieutil/xaie_events.h"
#include "arch/event_tables.hpp"

namespace aieutil::event_tables {
namespace {

using enum ErrorCategory;

// clang-format off
/// The core's other events are those of the first generation.
constexpr auto aie_ml_core_changes = std::to_array<Row>({
    {.id = 13, .name = "EDGE_DETECTION_EVENT_#", .logical = 123, .group = 2, .bit = 10, .count = 2},
    {.id = 50, .name = "FP_HUGE", .logical = 125, .group = 46, .bit = 2},
    {.id = 51, .name = "INT_FP_0", .logical = 126, .group = 46, .bit = 3},
    {.id = 53, .name = "FP_INF", .logical = 127, .group = 46, .bit = 5},
    {.id = 68, .name = "INSTR_WARNING", .logical = 128, .group = 46, .bit = 20},
    {.id = 69, .name = "INSTR_ERROR", .logical = 129, .group = 46, .bit = 21},
    {.id = 70, .name = "DECOMPRESSION_UNDERFLOW", .logical = 130, .group = 46, .bit = 22, .category = instruction},
    {.id = 71, .name = "STREAM_SWITCH_PORT_PARITY_ERROR", .logical = 131, .group = 46, .bit = 23, .category = stream},
    {.id = 72, .name = "PROCESSOR_BUS_ERROR", .logical = 132, .group = 46, .bit = 24, .category = bus},
});

constexpr auto aie_ml_memory = std::to_array<Row>({
    {.id = 0, .name = "NONE", .logical = 1000},
    {.id = 1, .name = "TRUE", .logical = 1001},
    {.id = 2, .name = "GROUP_0", .logical = 1002},
    {.id = 3, .name = "TIMER_SYNC", .logical = 1003, .group = 2},
    {.id = 4, .name = "TIMER_VALUE_REACHED", .logical = 1004, .group = 2, .bit = 1},
    {.id = 5, .name = "PERF_CNT_#", .logical = 1005, .group = 2, .bit = 2, .count = 2},
    {.id = 7, .name = "COMBO_EVENT_#", .logical = 1007, .group = 2, .bit = 4, .count = 4},
    {.id = 11, .name = "EDGE_DETECTION_EVENT_#", .logical = 1114, .group = 2, .bit = 8, .count = 2},
    {.id = 15, .name = "GROUP_WATCHPOINT", .logical = 1011},
    {.id = 16, .name = "WATCHPOINT_#", .logical = 1012, .group = 15, .count = 2},
    {.id = 18, .name = "GROUP_DMA_ACTIVITY", .logical = 1014},
    {.id = 19, .name = "DMA_S2MM_#_START_TASK", .logical = 1116, .group = 18, .count = 2},
    {.id = 21, .name = "DMA_MM2S_#_START_TASK", .logical = 1118, .group = 18, .bit = 2, .count = 2},
    {.id = 23, .name = "DMA_S2MM_#_FINISHED_BD", .logical = 1019, .group = 18, .bit = 4, .count = 2},
    {.id = 25, .name = "DMA_MM2S_#_FINISHED_BD", .logical = 1021, .group = 18, .bit = 6, .count = 2},
    {.id = 27, .name = "DMA_S2MM_#_FINISHED_TASK", .logical = 1120, .group = 18, .bit = 8, .count = 2},
    {.id = 29, .name = "DMA_MM2S_#_FINISHED_TASK", .logical = 1122, .group = 18, .bit = 10, .count = 2},
    {.id = 31, .name = "DMA_S2MM_#_STALLED_LOCK", .logical = 1124, .group = 18, .bit = 12, .count = 2},
    {.id = 33, .name = "DMA_MM2S_#_STALLED_LOCK", .logical = 1126, .group = 18, .bit = 14, .count = 2},
    {.id = 35, .name = "DMA_S2MM_#_STREAM_STARVATION", .logical = 1128, .group = 18, .bit = 16, .count = 2},
    {.id = 37, .name = "DMA_MM2S_#_STREAM_BACKPRESSURE", .logical = 1130, .group = 18, .bit = 20, .count = 2},
    {.id = 39, .name = "DMA_S2MM_#_MEMORY_BACKPRESSURE", .logical = 1132, .group = 18, .bit = 18, .count = 2},
    {.id = 41, .name = "DMA_MM2S_#_MEMORY_STARVATION", .logical = 1134, .group = 18, .bit = 22, .count = 2},
    {.id = 43, .name = "GROUP_LOCK", .logical = 1035},
    {.id = 44, .name = "LOCK_SEL#_ACQ_EQ", .logical = 1136, .group = 43, .count = 8, .step = 4, .logical_step = 3},
    {.id = 45, .name = "LOCK_SEL#_ACQ_GE", .logical = 1137, .group = 43, .bit = 1,
     .count = 8, .step = 4, .logical_step = 3},
    {.id = 46, .name = "LOCK_#_REL", .logical = 1037, .group = 43, .bit = 2, .count = 8, .step = 4, .logical_step = 2},
    {.id = 47, .name = "LOCK_SEL#_EQUAL_TO_VALUE", .logical = 1138, .group = 43, .bit = 3,
     .count = 8, .step = 4, .logical_step = 3},
    {.id = 76, .name = "GROUP_MEMORY_CONFLICT", .logical = 1068},
    {.id = 77, .name = "CONFLICT_DM_BANK_#", .logical = 1069, .group = 76, .count = 8},
    {.id = 86, .name = "GROUP_ERRORS", .logical = 1077},
    {.id = 87, .name = "DM_ECC_ERROR_SCRUB_CORRECTED", .logical = 1078, .group = 86},
    {.id = 88, .name = "DM_ECC_ERROR_SCRUB_2BIT", .logical = 1079, .group = 86, .bit = 1, .category = ecc},
    {.id = 89, .name = "DM_ECC_ERROR_1BIT", .logical = 1080, .group = 86, .bit = 2},
    {.id = 90, .name = "DM_ECC_ERROR_2BIT", .logical = 1081, .group = 86, .bit = 3, .category = ecc},
    {.id = 91, .name = "DM_PARITY_ERROR_BANK_2", .logical = 1082, .group = 86, .bit = 4, .category = memory_parity},
    {.id = 92, .name = "DM_PARITY_ERROR_BANK_3", .logical = 1083, .group = 86, .bit = 5, .category = memory_parity},
    {.id = 93, .name = "DM_PARITY_ERROR_BANK_4", .logical = 1084, .group = 86, .bit = 6, .category = memory_parity},
    {.id = 94, .name = "DM_PARITY_ERROR_BANK_5", .logical = 1085, .group = 86, .bit = 7, .category = memory_parity},
    {.id = 95, .name = "DM_PARITY_ERROR_BANK_6", .logical = 1086, .group = 86, .bit = 8, .category = memory_parity},
    {.id = 96, .name = "DM_PARITY_ERROR_BANK_7", .logical = 1087, .group = 86, .bit = 9, .category = memory_parity},
    {.id = 97, .name = "DMA_S2MM_#_ERROR", .logical = 1088, .group = 86, .bit = 10, .category = dma, .count = 2},
    {.id = 99, .name = "DMA_MM2S_#_ERROR", .logical = 1090, .group = 86, .bit = 12, .category = dma, .count = 2},
    {.id = 101, .name = "LOCK_ERROR", .logical = 1160, .group = 86, .bit = 14, .category = lock},
    {.id = 102, .name = "DMA_TASK_TOKEN_STALL", .logical = 1161, .group = 86, .bit = 15},
    {.id = 106, .name = "GROUP_BROADCAST", .logical = 1092},
    {.id = 107, .name = "BROADCAST_#", .logical = 1093, .group = 106, .count = 16},
    {.id = 123, .name = "GROUP_USER_EVENT", .logical = 1109},
    {.id = 124, .name = "USER_EVENT_#", .logical = 1110, .group = 123, .count = 4},
});

constexpr auto aie_ml_memory_tile = std::to_array<Row>({
    {.id = 0, .name = "NONE", .logical = 3000},
    {.id = 1, .name = "TRUE", .logical = 3001},
    {.id = 2, .name = "GROUP_0", .logical = 3002},
    {.id = 3, .name = "TIMER_SYNC", .logical = 3003, .group = 2},
    {.id = 4, .name = "TIMER_VALUE_REACHED", .logical = 3004, .group = 2, .bit = 1},
    {.id = 5, .name = "PERF_CNT#_EVENT", .logical = 3005, .group = 2, .bit = 2, .count = 4},
    {.id = 9, .name = "COMBO_EVENT_#", .logical = 3009, .group = 2, .bit = 6, .count = 4},
    {.id = 13, .name = "EDGE_DETECTION_EVENT_#", .logical = 3013, .group = 2, .bit = 10, .count = 2},
    {.id = 15, .name = "GROUP_WATCHPOINT", .logical = 3015},
    {.id = 16, .name = "WATCHPOINT_#", .logical = 3016, .group = 15, .count = 4},
    {.id = 20, .name = "GROUP_DMA_ACTIVITY", .logical = 3020},
    {.id = 21, .name = "DMA_S2MM_SEL#_START_TASK", .logical = 3021, .group = 20, .count = 2},
    {.id = 23, .name = "DMA_MM2S_SEL#_START_TASK", .logical = 3023, .group = 20, .bit = 2, .count = 2},
    {.id = 25, .name = "DMA_S2MM_SEL#_FINISHED_BD", .logical = 3025, .group = 20, .bit = 4, .count = 2},
    {.id = 27, .name = "DMA_MM2S_SEL#_FINISHED_BD", .logical = 3027, .group = 20, .bit = 6, .count = 2},
    {.id = 29, .name = "DMA_S2MM_SEL#_FINISHED_TASK", .logical = 3029, .group = 20, .bit = 8, .count = 2},
    {.id = 31, .name = "DMA_MM2S_SEL#_FINISHED_TASK", .logical = 3031, .group = 20, .bit = 10, .count = 2},
    {.id = 33, .name = "DMA_S2MM_SEL#_STALLED_LOCK_ACQUIRE", .logical = 3033, .group = 20, .bit = 12, .count = 2},
    {.id = 35, .name = "DMA_MM2S_SEL#_STALLED_LOCK_ACQUIRE", .logical = 3035, .group = 20, .bit = 14, .count = 2},
    {.id = 37, .name = "DMA_S2MM_SEL#_STREAM_STARVATION", .logical = 3037, .group = 20, .bit = 16, .count = 2},
    {.id = 39, .name = "DMA_MM2S_SEL#_STREAM_BACKPRESSURE", .logical = 3039, .group = 20, .bit = 18, .count = 2},
    {.id = 41, .name = "DMA_S2MM_SEL#_MEMORY_BACKPRESSURE", .logical = 3041, .group = 20, .bit = 20, .count = 2},
    {.id = 43, .name = "DMA_MM2S_SEL#_MEMORY_STARVATION", .logical = 3043, .group = 20, .bit = 22, .count = 2},
    {.id = 45, .name = "GROUP_LOCK", .logical = 3045},
    {.id = 46, .name = "LOCK_SEL#_ACQ_EQ", .logical = 3046, .group = 45, .count = 8, .step = 4},
    {.id = 47, .name = "LOCK_SEL#_ACQ_GE", .logical = 3047, .group = 45, .bit = 1, .count = 8, .step = 4},
    {.id = 48, .name = "LOCK_SEL#_REL", .logical = 3048, .group = 45, .bit = 2, .count = 8, .step = 4},
    {.id = 49, .name = "LOCK_SEL#_EQUAL_TO_VALUE", .logical = 3049, .group = 45, .bit = 3, .count = 8, .step = 4},
    {.id = 78, .name = "GROUP_STREAM_SWITCH", .logical = 3078},
    {.id = 79, .name = "PORT_IDLE_#", .logical = 3079, .group = 78, .count = 8, .step = 4},
    {.id = 80, .name = "PORT_RUNNING_#", .logical = 3080, .group = 78, .bit = 1, .count = 8, .step = 4},
    {.id = 81, .name = "PORT_STALLED_#", .logical = 3081, .group = 78, .bit = 2, .count = 8, .step = 4},
    {.id = 82, .name = "PORT_TLAST_#", .logical = 3082, .group = 78, .bit = 3, .count = 8, .step = 4},
    {.id = 111, .name = "GROUP_MEMORY_CONFLICT", .logical = 3111},
    {.id = 112, .name = "CONFLICT_DM_BANK_#", .logical = 3112, .group = 111, .count = 16},
    {.id = 128, .name = "GROUP_ERRORS", .logical = 3128},
    {.id = 129, .name = "DM_ECC_ERROR_SCRUB_CORRECTED", .logical = 3129, .group = 128},
    {.id = 130, .name = "DM_ECC_ERROR_SCRUB_2BIT", .logical = 3130, .group = 128, .bit = 1, .category = ecc},
    {.id = 131, .name = "DM_ECC_ERROR_1BIT", .logical = 3131, .group = 128, .bit = 2},
    {.id = 132, .name = "DM_ECC_ERROR_2BIT", .logical = 3132, .group = 128, .bit = 3, .category = ecc},
    {.id = 133, .name = "DMA_S2MM_ERROR", .logical = 3133, .group = 128, .bit = 4, .category = dma},
    {.id = 134, .name = "DMA_MM2S_ERROR", .logical = 3134, .group = 128, .bit = 5, .category = dma},
    {.id = 135, .name = "STREAM_SWITCH_PARITY_ERROR", .logical = 3135, .group = 128, .bit = 6, .category = stream},
    {.id = 136, .name = "STREAM_PKT_ERROR", .logical = 3136, .group = 128, .bit = 7, .category = stream},
    {.id = 137, .name = "CONTROL_PKT_ERROR", .logical = 3137, .group = 128, .bit = 8, .category = stream},
    {.id = 138, .name = "AXI_MM_SLAVE_ERROR", .logical = 3138, .group = 128, .bit = 9, .category = bus},
    {.id = 139, .name = "LOCK_ERROR", .logical = 3139, .group = 128, .bit = 10, .category = lock},
    {.id = 140, .name = "DMA_TASK_TOKEN_STALL", .logical = 3140, .group = 128, .bit = 11},
    {.id = 141, .name = "GROUP_BROADCAST", .logical = 3141},
    {.id = 142, .name = "BROADCAST_#", .logical = 3142, .group = 141, .count = 16},
    {.id = 158, .name = "GROUP_USER_EVENT", .logical = 3158},
    {.id = 159, .name = "USER_EVENT_#", .logical = 3159, .group = 158, .count = 2},
});

constexpr auto aie_ml_interface = std::to_array<Row>({
    {.id = 0, .name = "NONE", .logical = 2000},
    {.id = 1, .name = "TRUE", .logical = 2001},
    {.id = 2, .name = "GROUP_0", .logical = 2002},
    {.id = 3, .name = "TIMER_SYNC", .logical = 2003, .group = 2},
    {.id = 4, .name = "TIMER_VALUE_REACHED", .logical = 2004, .group = 2, .bit = 1},
    {.id = 5, .name = "PERF_CNT_#", .logical = 2005, .group = 2, .bit = 2, .count = 2},
    {.id = 7, .name = "COMBO_EVENT_#", .logical = 2007, .group = 2, .bit = 4, .count = 4},
    {.id = 11, .name = "EDGE_DETECTION_EVENT_#", .logical = 2128, .group = 2, .bit = 8, .count = 2},
    {.id = 13, .name = "GROUP_DMA_ACTIVITY", .logical = 2011, .needs_dma = true},
    {.id = 14, .name = "DMA_S2MM_#_START_TASK", .logical = 2130, .group = 13, .needs_dma = true, .count = 2},
    {.id = 16, .name = "DMA_MM2S_#_START_TASK", .logical = 2132, .group = 13, .bit = 2, .needs_dma = true, .count = 2},
    {.id = 18, .name = "DMA_S2MM_#_FINISHED_BD", .logical = 2016, .group = 13, .bit = 4, .needs_dma = true, .count = 2},
    {.id = 20, .name = "DMA_MM2S_#_FINISHED_BD", .logical = 2018, .group = 13, .bit = 6, .needs_dma = true, .count = 2},
    {.id = 22, .name = "DMA_S2MM_#_FINISHED_TASK", .logical = 2134, .group = 13, .bit = 8, .needs_dma = true,
     .count = 2},
    {.id = 24, .name = "DMA_MM2S_#_FINISHED_TASK", .logical = 2136, .group = 13, .bit = 10, .needs_dma = true,
     .count = 2},
    {.id = 26, .name = "DMA_S2MM_#_STALLED_LOCK", .logical = 2138, .group = 13, .bit = 12, .needs_dma = true,
     .count = 2},
    {.id = 28, .name = "DMA_MM2S_#_STALLED_LOCK", .logical = 2140, .group = 13, .bit = 14, .needs_dma = true,
     .count = 2},
    {.id = 30, .name = "DMA_S2MM_#_STREAM_STARVATION", .logical = 2142, .group = 13, .bit = 16, .needs_dma = true,
     .count = 2},
    {.id = 32, .name = "DMA_MM2S_#_STREAM_BACKPRESSURE", .logical = 2144, .group = 13, .bit = 20, .needs_dma = true,
     .count = 2},
    {.id = 34, .name = "DMA_S2MM_#_MEMORY_BACKPRESSURE", .logical = 2146, .group = 13, .bit = 18, .needs_dma = true,
     .count = 2},
    {.id = 36, .name = "DMA_MM2S_#_MEMORY_STARVATION", .logical = 2148, .group = 13, .bit = 22, .needs_dma = true,
     .count = 2},
    {.id = 38, .name = "GROUP_LOCK", .logical = 2028, .needs_dma = true},
    {.id = 39, .name = "LOCK_#_ACQ_EQ", .logical = 2150, .group = 38, .needs_dma = true,
     .count = 6, .step = 4, .logical_step = 3},
    {.id = 40, .name = "LOCK_#_ACQ_GE", .logical = 2151, .group = 38, .bit = 1, .needs_dma = true,
     .count = 6, .step = 4, .logical_step = 3},
    {.id = 41, .name = "LOCK_#_RELEASED", .logical = 2030, .group = 38, .bit = 2, .needs_dma = true,
     .count = 6, .step = 4, .logical_step = 2},
    {.id = 42, .name = "LOCK_#_EQUAL_TO_VALUE", .logical = 2152, .group = 38, .bit = 3, .needs_dma = true,
     .count = 6, .step = 4, .logical_step = 3},
    {.id = 63, .name = "GROUP_ERRORS", .logical = 2061},
    {.id = 64, .name = "AXI_MM_SLAVE_TILE_ERROR", .logical = 2062, .group = 63, .category = bus},
    {.id = 65, .name = "CONTROL_PKT_ERROR", .logical = 2063, .group = 63, .bit = 1, .category = stream},
    {.id = 66, .name = "STREAM_SWITCH_PARITY_ERROR", .logical = 2168, .group = 63, .bit = 2, .category = stream},
    {.id = 67, .name = "AXI_MM_DECODE_NSU_ERROR", .logical = 2064, .group = 63, .bit = 3, .category = bus,
     .needs_dma = true},
    {.id = 68, .name = "AXI_MM_SLAVE_NSU_ERROR", .logical = 2065, .group = 63, .bit = 4, .category = bus,
     .needs_dma = true},
    {.id = 69, .name = "AXI_MM_UNSUPPORTED_TRAFFIC", .logical = 2066, .group = 63, .bit = 5, .category = bus,
     .needs_dma = true},
    {.id = 70, .name = "AXI_MM_UNSECURE_ACCESS_IN_SECURE_MODE", .logical = 2067, .group = 63, .bit = 6, .category = bus,
     .needs_dma = true},
    {.id = 71, .name = "AXI_MM_BYTE_STROBE_ERROR", .logical = 2068, .group = 63, .bit = 7, .category = bus,
     .needs_dma = true},
    {.id = 72, .name = "DMA_S2MM_ERROR", .logical = 2169, .group = 63, .bit = 8, .category = dma, .needs_dma = true},
    {.id = 73, .name = "DMA_MM2S_ERROR", .logical = 2170, .group = 63, .bit = 9, .category = dma, .needs_dma = true},
    {.id = 74, .name = "LOCK_ERROR", .logical = 2171, .group = 63, .bit = 10, .category = lock, .needs_dma = true},
    {.id = 75, .name = "DMA_TASK_TOKEN_STALL", .logical = 2172, .group = 63, .bit = 11, .needs_dma = true},
    {.id = 76, .name = "GROUP_STREAM_SWITCH", .logical = 2073},
    {.id = 77, .name = "PORT_IDLE_#", .logical = 2074, .group = 76, .count = 8, .step = 4},
    {.id = 78, .name = "PORT_RUNNING_#", .logical = 2075, .group = 76, .bit = 1, .count = 8, .step = 4},
    {.id = 79, .name = "PORT_STALLED_#", .logical = 2076, .group = 76, .bit = 2, .count = 8, .step = 4},
    {.id = 80, .name = "PORT_TLAST_#", .logical = 2077, .group = 76, .bit = 3, .count = 8, .step = 4},
    {.id = 109, .name = "GROUP_BROADCAST_A", .logical = 2106},
    {.id = 110, .name = "BROADCAST_A_#", .logical = 2107, .group = 109, .count = 16},
    {.id = 126, .name = "USER_EVENT_#", .logical = 2124, .count = 2},
});

// clang-format on

std::vector<EventInfo> aie_ml_core() {
  std::vector<EventInfo> events = events_in(aie_ml_core_changes);
  for (const EventInfo& old : aie(Module::core)) {
    const bool is_gone =
        old.name == "TLAST_IN_WSS_WORDS_0_2" || std::ranges::count(events, old.id, &EventInfo::id) != 0;
    if (!is_gone) events.push_back(old);
  }
  std::ranges::sort(events, {}, &EventInfo::id);
  return events;
}

}  // namespace

std::vector<EventInfo> aie_ml(Module module) {
  switch (module) {
    case Module::core: return aie_ml_core();
    case Module::memory: return events_in(aie_ml_memory);
    case Module::memory_tile: return events_in(aie_ml_memory_tile);
    case Module::interface: return events_in(aie_ml_interface);
  }
  return {};
}

std::vector<EventInfo> aie2p(Module module) {
  std::vector<EventInfo> events = aie_ml(module);
  for (EventInfo& event : events) {
    if (event.logical == XAIE_EVENT_DECOMPRESSION_UNDERFLOW_CORE) {
      event.name = "SPARSITY_OVERFLOW";
      event.logical = XAIE_EVENT_SPARSITY_OVERFLOW_CORE;
    }
    // The conflict group has no enable bits for these banks.
    if (event.logical >= XAIE_EVENT_CONFLICT_DM_BANK_8_MEM_TILE &&
        event.logical <= XAIE_EVENT_CONFLICT_DM_BANK_15_MEM_TILE)
      event.group = event.bit = 0;
  }
  return events;
}

}  // namespace aieutil::event_tables
