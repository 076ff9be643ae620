#pragma once

// The Linux driver's words for the state of a tile, which xbutil prints and which aieutil prints and reads.

#include <array>
#include <string_view>

#include "model/activity.hpp"

namespace aieutil::status {

/// By bit of the status register.
constexpr auto core_status_words = std::to_array<std::string_view>({"enabled",
                                                                    "reset",
                                                                    "south_memory_stall",
                                                                    "west_memory_stall",
                                                                    "north_memory_stall",
                                                                    "east_memory_stall",
                                                                    "south_lock_stall",
                                                                    "west_lock_stall",
                                                                    "north_lock_stall",
                                                                    "east_lock_stall",
                                                                    "stream_stall_ss0",
                                                                    "stream_stall_ss1",
                                                                    "stream_stall_ms0",
                                                                    "stream_stall_ms1",
                                                                    "cascade_stall_scd",
                                                                    "cascade_stall_mcd",
                                                                    "debug_halt",
                                                                    "ecc_error_stall",
                                                                    "ecc_scrubbing_stall",
                                                                    "error_halt",
                                                                    "core_done",
                                                                    "processor_bus_stall"});

/// By the value of a lock that is two flags.
constexpr auto flag_lock_words = std::to_array<std::string_view>(
    {"released_for_write", "acquired_for_write", "released_for_read", "acquired_for_read"});

/// By `ChannelActivity`.
[[nodiscard]] constexpr std::array<std::string_view, 5> channel_status_words(DmaDirection direction) {
  return {"idle", "starting", "running", "stalled_on_requesting_lock",
          direction == DmaDirection::s2mm ? "stalled_on_stream_starvation" : "stalled_on_stream_backpressure"};
}

[[nodiscard]] constexpr std::string_view linux_module_name(Module module) {
  if (module == Module::interface) return "pl";
  return module == Module::core ? "core" : "memory";
}

/// The words in one of the two DMA FIFOs of a core tile that has them.
[[nodiscard]] constexpr RegisterField dma_fifo_count(unsigned fifo) { return {Offset{0x1DF20}, bits(16 * fifo, 12)}; }

}  // namespace aieutil::status
