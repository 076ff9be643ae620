#include <fmt/core.h>

#include "arch/dma.hpp"
#include "arch/events.hpp"
#include "arch/module_registers.hpp"
#include "arch/stream_switch.hpp"
#include "base/text.hpp"
#include "render/plan/plan.hpp"

namespace aieutil::configure {
namespace {

using Names = std::map<Offset, std::string>;

void name_counters_and_trace(const ModuleRegisters& layout, Names& names) {
  for (unsigned index = 0; index < layout.counters; ++index) {
    names[layout.counter_start(index).offset] = fmt::format("PERFORMANCE_CONTROL{}", index / 2);
    names[layout.counter_value(index)] = fmt::format("PERFORMANCE_COUNTER{}", index);
    names[layout.counter_threshold(index)] = fmt::format("PERFORMANCE_COUNTER{}_EVENT_VALUE", index);
  }
  names[layout.counter_reset(0).offset] = fmt::format("PERFORMANCE_CONTROL{}", layout.counters / 2);
  names[layout.timer_reset().offset] = "TIMER_CONTROL";
  names[layout.trace_start().offset] = "TRACE_CONTROL0";
  names[layout.trace_packet_id().offset] = "TRACE_CONTROL1";
  names[layout.trace_slot(0).offset] = "TRACE_EVENT0";
  names[layout.trace_slot(4).offset] = "TRACE_EVENT1";
}

void name_event_logic(const ModuleRegisters& layout, const EventTable& events, Names& names) {
  names[layout.event_generate()] = "EVENT_GENERATE";
  names[layout.combo_input(0).offset] = "COMBO_EVENT_INPUTS";
  names[layout.combo_operation(0).offset] = "COMBO_EVENT_CONTROL";
  if (layout.edge_detectors != 0) names[layout.edge_event(0).offset] = "EDGE_DETECTION_EVENT_CONTROL";
  for (unsigned index = 0; index < layout.watchpoints; ++index) {
    names[layout.watchpoint(index)] = fmt::format("WATCHPOINT{}", index);
  }
  for (unsigned word = 0; word < layout.event_status_words; ++word) {
    names[layout.event_status(word)] = fmt::format("EVENT_STATUS{}", word);
  }
  for (unsigned index = 0; index < events.groups().size(); ++index) {
    names[layout.group_enable(index)] = fmt::format("EVENT_{}_ENABLE", events.name_of(events.groups()[index]));
  }
}

void name_broadcasts(const ModuleRegisters& layout, Names& names) {
  for (unsigned channel = 0; channel < broadcast_channels; ++channel) {
    names[layout.broadcast(channel)] = fmt::format("EVENT_BROADCAST{}", channel);
  }
  for (unsigned index = 0; index < layout.broadcast_switches; ++index) {
    const auto which = static_cast<BroadcastSwitch>(index);
    const std::string_view letter = layout.broadcast_switches == 1 ? "" : std::array{"_A", "_B"}.at(index);
    for (const Side side : all_sides) {
      const std::string stem = fmt::format("EVENT_BROADCAST{}_BLOCK_{}", letter, to_upper(name_of(side)));
      names[layout.broadcast_block(which, side, BlockRegister::set)] = stem + "_SET";
      names[layout.broadcast_block(which, side, BlockRegister::clear)] = stem + "_CLR";
    }
  }
}

void name_switch(const SwitchRegisters& ports, Names& names) {
  for (const PortRole role : {PortRole::master, PortRole::slave}) {
    for (unsigned index = 0; index < ports.count(role); ++index) {
      const std::string port = "switch " + to_string(*ports.port_at(role, index));
      names[ports.configuration(role, index)] = port;
      for (unsigned slot = 0; role == PortRole::slave && slot < SwitchRegisters::slots_per_slave; ++slot) {
        names[ports.slot(index, slot)] = fmt::format("{}, slot {}", port, slot);
      }
    }
  }
  names[ports.selected_index(0).offset] = "STREAM_SWITCH_EVENT_PORT_SELECTION_0";
  names[ports.selected_index(4).offset] = "STREAM_SWITCH_EVENT_PORT_SELECTION_1";
}

void name_dma(const DmaRegisters& dma, TileKind kind, Names& names) {
  for (DmaChannel channel{.direction = DmaDirection::s2mm}; channel.number < dma.channels; ++channel.number) {
    names[dma.control(channel)] = fmt::format("DMA_S2MM_{}_CTRL", channel.number);
    names[dma.start_queue(channel)] = fmt::format("DMA_S2MM_{}_START_QUEUE", channel.number);
  }
  for (unsigned selector = 0; selector < dma.lock_selectors; ++selector) {
    names[dma.lock_selection(selector)] = fmt::format("LOCKS_EVENT_SELECTION_{}", selector);
  }
  if (kind == TileKind::memory)
    names[dma_event_selection(DmaDirection::s2mm, 0).offset] = "DMA_EVENT_CHANNEL_SELECTION";
}

Names names_in(Generation generation, TileKind kind) {
  Names names;
  name_switch(switch_of(generation, kind), names);
  name_dma(dma_of(generation, kind), kind, names);
  if (kind == TileKind::interface) names[interface_multiplexer(generation, {}).offset] = "DEMUX_CONFIG";
  for (const Module module : modules_of(kind)) {
    const ModuleRegisters& layout = registers_of(generation, module);
    Names own;
    name_counters_and_trace(layout, own);
    name_event_logic(layout, events_of(generation, module), own);
    name_broadcasts(layout, own);
    for (const auto& [offset, name] : own) {
      names[offset] = kind == TileKind::core ? fmt::format("{} {}", name_of(module), name) : name;
    }
  }
  return names;
}

}  // namespace

RegisterNames::RegisterNames(const Geometry& geometry) : geometry_(geometry) {
  for (unsigned row = 0; row < geometry.rows; ++row) {
    const TileKind kind = geometry.kind_of(tile_at(0, row));
    if (!names_.contains(kind)) names_[kind] = names_in(geometry.generation, kind);
  }
}

std::string RegisterNames::of(Tile tile, Offset offset) const {
  const Names& names = names_.at(geometry_.kind_of(tile));
  const auto found = names.find(offset);
  return found == names.end() ? "" : found->second;
}

}  // namespace aieutil::configure
