#pragma once

#include <cstdint>

#include "arch/events.hpp"
#include "arch/field.hpp"
#include "arch/geometry.hpp"

namespace aieutil {

constexpr unsigned trace_slots = 8;
constexpr unsigned broadcast_channels = 16;

enum class TraceMode : std::uint8_t { event_time, event_pc, execution };
constexpr auto enum_names(TraceMode /*tag*/) {
  return std::to_array<std::string_view>({"event_time", "event_pc", "execution"});
}

/// In the order of the broadcast block registers and of AMD's direction bits.
enum class Side : std::uint8_t { south, west, north, east };
constexpr auto enum_names(Side /*tag*/) { return std::to_array<std::string_view>({"south", "west", "north", "east"}); }
inline constexpr std::array all_sides{Side::south, Side::west, Side::north, Side::east};

enum class BroadcastSwitch : std::uint8_t { a, b };
/// Each side has three registers: writing a channel's bit to one blocks it, to the next unblocks it; the third reads.
enum class BlockRegister : std::uint8_t { set, clear, value };

enum class ComboOperation : std::uint8_t { both, first_not_second, either, first_or_not_second };

struct WatchpointFields {
  /// Holds the byte address shifted right by `address_shift`.
  Field address;
  std::uint8_t address_shift = 0;
  Field write_strobes;
  /// One bit for each origin of an access: the neighbours, the DMA and the bus.
  Field origins;
  Field dma;
  Field write;
  Field read;
};

/// The counters, events, timer and trace unit of a module. All modules lay these out alike, from two bases.
struct ModuleRegisters {
  std::uint32_t counter_base = 0;
  std::uint32_t event_base = 0;
  std::uint8_t event_bits = 7;
  std::uint8_t counters = 0;
  std::uint8_t user_events = 0;
  std::uint8_t port_selectors = 0;
  std::uint8_t edge_detectors = 0;
  std::uint8_t watchpoints = 0;
  std::uint8_t broadcast_switches = 1;
  std::uint8_t event_status_words = 4;
  std::uint8_t trace_control_event_bits = 7;
  std::uint8_t trace_mode_bits = 0;
  WatchpointFields watchpoint_fields;

  [[nodiscard]] constexpr RegisterField counter_start(unsigned counter) const {
    return event_field(counter_base, 2 * counter);
  }
  [[nodiscard]] constexpr RegisterField counter_stop(unsigned counter) const {
    return event_field(counter_base, 2 * counter + 1);
  }
  [[nodiscard]] constexpr RegisterField counter_reset(unsigned counter) const {
    return event_field(counter_base + 8, counter);
  }
  [[nodiscard]] constexpr Offset counter_value(unsigned counter) const {
    return Offset{counter_base + 0x20 + 4 * counter};
  }
  [[nodiscard]] constexpr Offset counter_threshold(unsigned counter) const {
    return Offset{counter_base + 0x80 + 4 * counter};
  }

  [[nodiscard]] constexpr RegisterField timer_reset_event() const { return event_field(event_base, 1); }
  [[nodiscard]] constexpr RegisterField timer_reset() const { return {at(0), bit(31)}; }
  [[nodiscard]] constexpr Offset timer_trigger_low() const { return at(0xF0); }
  [[nodiscard]] constexpr Offset timer_trigger_high() const { return at(0xF4); }
  [[nodiscard]] constexpr Offset timer_low() const { return at(0xF8); }
  [[nodiscard]] constexpr Offset timer_high() const { return at(0xFC); }

  [[nodiscard]] constexpr Offset event_generate() const { return at(0x08); }
  [[nodiscard]] constexpr Offset broadcast(unsigned channel) const { return at(0x10 + 4 * channel); }
  [[nodiscard]] constexpr Offset broadcast_block(BroadcastSwitch which, Side side, BlockRegister kind) const {
    return at(0x50 + 0x40 * static_cast<unsigned>(which) + 0x10 * static_cast<unsigned>(side) +
              4 * static_cast<unsigned>(kind));
  }
  [[nodiscard]] constexpr Offset event_status(unsigned word) const { return at(0x200 + 4 * word); }
  /// Set once the event has been raised. Writing 1 clears it.
  [[nodiscard]] constexpr RegisterField sticky_bit(EventId event) const {
    return {event_status(sticky_word(event)), sticky_field(event)};
  }
  [[nodiscard]] static constexpr unsigned sticky_word(EventId event) { return event.value / 32U; }
  [[nodiscard]] static constexpr Field sticky_field(EventId event) { return bit(event.value % 32U); }
  [[nodiscard]] constexpr Offset group_enable(unsigned group_index) const { return at(0x500 + 4 * group_index); }
  /// Inputs 0 to 3 are A to D. Combo 0 joins A and B, combo 1 joins C and D, combo 2 joins those two.
  [[nodiscard]] constexpr RegisterField combo_input(unsigned input) const {
    return event_field(event_base + 0x400, input);
  }
  [[nodiscard]] constexpr RegisterField combo_operation(unsigned combo) const {
    return {at(0x404), bits(8 * combo, 2)};
  }
  [[nodiscard]] constexpr RegisterField edge_event(unsigned detector) const {
    return event_field(event_base + 0x408, 2 * detector);
  }
  [[nodiscard]] constexpr RegisterField edge_rising(unsigned detector) const {
    return {at(0x408), bit(16 * detector + 9)};
  }
  [[nodiscard]] constexpr RegisterField edge_falling(unsigned detector) const {
    return {at(0x408), bit(16 * detector + 10)};
  }
  [[nodiscard]] constexpr Offset watchpoint(unsigned index) const { return at(0x100 + 4 * index); }

  [[nodiscard]] constexpr RegisterField trace_mode() const { return {at(0xD0), bits(0, trace_mode_bits)}; }
  [[nodiscard]] constexpr RegisterField trace_start() const { return {at(0xD0), bits(16, trace_control_event_bits)}; }
  [[nodiscard]] constexpr RegisterField trace_stop() const { return {at(0xD0), bits(24, trace_control_event_bits)}; }
  [[nodiscard]] constexpr RegisterField trace_packet_id() const { return {at(0xD4), bits(0, 5)}; }
  [[nodiscard]] constexpr RegisterField trace_packet_type() const { return {at(0xD4), bits(12, 3)}; }
  [[nodiscard]] constexpr RegisterField trace_status_mode() const { return {at(0xD8), bits(0, 3)}; }
  /// 0 idle, 1 running, 3 overrun.
  [[nodiscard]] constexpr RegisterField trace_status_state() const { return {at(0xD8), bits(8, 2)}; }
  [[nodiscard]] constexpr RegisterField trace_slot(unsigned slot) const { return event_field(event_base + 0xE0, slot); }

 private:
  [[nodiscard]] constexpr Offset at(unsigned distance) const { return Offset{event_base + distance}; }
  /// Event numbers are packed one to a byte.
  [[nodiscard]] constexpr RegisterField event_field(std::uint32_t base, unsigned index) const {
    return {Offset{base + 4 * (index / 4)}, bits(8 * (index % 4), event_bits)};
  }
};

[[nodiscard]] const ModuleRegisters& registers_of(Generation generation, Module module);

/// The processor of a core tile.
struct CoreRegisters {
  Offset program_counter;
  Offset stack_pointer;
  Offset link_register;
  Offset control{0x32000};
  Offset status{0x32004};

  static constexpr Field enabled = bit(0);
  static constexpr Field reset = bit(1);
  /// A bit for each `Side`. The tile's own memory is on the side that `Geometry::memory_is_east` says.
  static constexpr Field memory_stall = bits(2, 4);
  static constexpr Field lock_stall = bits(6, 4);
  /// A bit for each stream; later generations have only the first.
  static constexpr Field stream_in_stall = bits(10, 2);
  static constexpr Field stream_out_stall = bits(12, 2);
  static constexpr Field cascade_in_stall = bit(14);
  static constexpr Field cascade_out_stall = bit(15);
  static constexpr Field debug_halt = bit(16);
  static constexpr Field ecc_error_stall = bit(17);
  static constexpr Field error_halt = bit(19);
  static constexpr Field done = bit(20);
};

[[nodiscard]] const CoreRegisters& core_registers_of(Generation generation);

}  // namespace aieutil
