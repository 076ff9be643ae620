#include "arch/module_registers.hpp"

namespace aieutil {
namespace {

using ModuleRow = std::array<ModuleRegisters, all_modules.size()>;

constexpr ModuleRow aie_modules{{
    {.counter_base = 0x31000,
     .event_base = 0x34000,
     .counters = 4,
     .user_events = 4,
     .port_selectors = 8,
     .trace_mode_bits = 3},
    {.counter_base = 0x11000,
     .event_base = 0x14000,
     .counters = 2,
     .user_events = 4,
     .watchpoints = 2,
     .watchpoint_fields = {.address = bits(5, 15),
                           .address_shift = 5,
                           .write_strobes = bits(20, 4),
                           .origins = bits(24, 6),
                           .dma = bit(28),
                           .write = bit(30),
                           .read = bit(31)}},
    {},  // No memory tiles.
    {.counter_base = 0x31000,
     .event_base = 0x34000,
     .counters = 2,
     .user_events = 4,
     .port_selectors = 8,
     .broadcast_switches = 2,
     .trace_control_event_bits = 8},
}};

constexpr ModuleRow aie_ml_modules{{
    {.counter_base = 0x31500,
     .event_base = 0x34000,
     .counters = 4,
     .user_events = 4,
     .port_selectors = 8,
     .edge_detectors = 2,
     .trace_mode_bits = 2},
    {.counter_base = 0x11000,
     .event_base = 0x14000,
     .counters = 2,
     .user_events = 4,
     .edge_detectors = 2,
     .watchpoints = 2,
     .watchpoint_fields = {.address = bits(4, 12),
                           .address_shift = 4,
                           .write_strobes = bits(20, 4),
                           .origins = bits(24, 6),
                           .dma = bit(28),
                           .write = bit(30),
                           .read = bit(31)}},
    {.counter_base = 0x91000,
     .event_base = 0x94000,
     .event_bits = 8,
     .counters = 4,
     .user_events = 2,
     .port_selectors = 8,
     .edge_detectors = 2,
     .watchpoints = 4,
     .broadcast_switches = 2,
     .event_status_words = 6,
     .trace_control_event_bits = 8,
     .watchpoint_fields = {.address = bits(4, 15),
                           .address_shift = 4,
                           .write_strobes = bits(20, 4),
                           .origins = bits(24, 4),
                           .dma = bit(26),
                           .write = bit(28),
                           .read = bit(29)}},
    {.counter_base = 0x31000,
     .event_base = 0x34000,
     .counters = 2,
     .user_events = 2,
     .port_selectors = 8,
     .edge_detectors = 2,
     .broadcast_switches = 2},
}};

/// AIE2P watches lines of 32 bytes, where AIE-ML watches 16.
constexpr ModuleRow with_wider_watchpoints(ModuleRow modules) {
  for (ModuleRegisters& module : modules) {
    if (module.watchpoints == 0) continue;
    WatchpointFields& fields = module.watchpoint_fields;
    fields.address = bits(0, fields.address.width - 1U);
    fields.address_shift = 5;
    fields.write_strobes = bits(16, 8);
  }
  return modules;
}

constexpr ModuleRow aie2p_modules = with_wider_watchpoints(aie_ml_modules);

/// Its modules have further counters, which the kernel does not hand out.
constexpr ModuleRow aie2ps_modules = [] {
  auto [core, memory, memory_tile, interface] = aie2p_modules;
  core.counter_base = 0x37500;
  interface.event_bits = interface.trace_control_event_bits = 8;
  interface.event_status_words = 8;
  return ModuleRow{core, memory, memory_tile, interface};
}();

// The program counter, the stack pointer and the link register.
constexpr CoreRegisters aie_processor{Offset{0x30280}, Offset{0x302A0}, Offset{0x302B0}};
constexpr CoreRegisters aie_ml_processor{Offset{0x31100}, Offset{0x31120}, Offset{0x31130}};
constexpr CoreRegisters aie2p_processor{Offset{0x30E00}, Offset{0x30E20}, Offset{0x30E30}};
constexpr CoreRegisters aie2ps_processor{.program_counter = Offset{0x32D00},
                                         .stack_pointer = Offset{0x32D20},
                                         .link_register = Offset{0x32D30},
                                         .control = Offset{0x38000},
                                         .status = Offset{0x38004}};

}  // namespace

const ModuleRegisters& registers_of(Generation generation, Module module) {
  return by_generation(generation, aie_modules, aie_ml_modules, aie2p_modules, aie2ps_modules)
      .at(static_cast<std::size_t>(module));
}

const CoreRegisters& core_registers_of(Generation generation) {
  return by_generation(generation, aie_processor, aie_ml_processor, aie2p_processor, aie2ps_processor);
}

}  // namespace aieutil
