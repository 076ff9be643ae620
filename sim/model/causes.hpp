#pragma once

#include <array>

#include "arch/dma.hpp"
#include "arch/events.hpp"

namespace aieutil::sim {

struct ChannelCauses {
  EventId started_task, started_descriptor, finished_descriptor, finished_task;
  EventId lock_stall, stream_stall, memory_stall;
};

/// The events that the model raises in one kind of module, whatever each generation calls them. NONE for one that the
/// module lacks.
struct Causes {
  /// By direction, then by channel; in a memory tile, by selector.
  std::array<std::array<ChannelCauses, 2>, 2> channels;
  EventId first_lock, first_bank_conflict, first_watchpoint;
  EventId timer_reached;
  EventId active, disabled, memory_stall, lock_stall, stream_stall, cascade_stall;
  EventId returned, iteration_began;
};

[[nodiscard]] const Causes& causes_of(Generation generation, Module module);

}  // namespace aieutil::sim
