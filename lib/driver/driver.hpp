#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "arch/dma.hpp"
#include "arch/events.hpp"
#include "arch/module_registers.hpp"
#include "arch/stream_switch.hpp"
#include "array/descriptor.hpp"
#include "array/register_access.hpp"
#include "base/error.hpp"
#include "base/units.hpp"

namespace aieutil {

/// Why a call was refused, with the numbers of AMD's `AieRC`.
enum class Refusal : std::uint8_t {
  invalid_arguments = 4,
  invalid_tile = 5,
  stream_port = 6,
  invalid_descriptor = 8,
  invalid_channel = 13,
  invalid_lock = 17,
  invalid_address = 21,
  not_supported = 22,
  invalid_burst = 23,
};

/// A call that failed a check. It has touched no register.
class DriverError : public Error {
 public:
  DriverError(Refusal refusal, std::string_view reason) : Error("driver: {}", reason), refusal_(refusal) {}
  [[nodiscard]] Refusal refusal() const { return refusal_; }

 private:
  Refusal refusal_;
};

/// With start equal to stop, a counter counts the cycles in which that event is high.
struct CounterEvents {
  EventId start;
  EventId stop;
  EventId reset;

  friend constexpr bool operator==(const CounterEvents&, const CounterEvents&) = default;
};

/// The hardware's values. AMD's enumeration has 2 for an overrun, which silicon has not been seen to report.
enum class TraceState : std::uint8_t { idle, running, overrun_as_documented, overrun };

struct Edges {
  bool rising = false;
  bool falling = false;
};

/// A packet route's entry into a switch: packets whose id matches under `mask` go to `arbiter`, marked `select`.
struct SlaveSlot {
  std::uint8_t slot = 0;
  std::uint8_t id = 0;
  std::uint8_t mask = 0;
  std::uint8_t select = 0;
  std::uint8_t arbiter = 0;
};

/// Its exit: the master takes the packets of `arbiter` whose select has its bit set in `selects`.
struct PacketMaster {
  std::uint8_t arbiter = 0;
  std::uint8_t selects = 0;
  bool drop_header = false;
};

struct DmaTask {
  std::uint8_t descriptor = 0;
  std::uint32_t runs = 1;
  bool issue_token = false;
};

/// How far a unit's timer is ahead of a reference unit's.
struct TimerOffset {
  Unit unit;
  std::int64_t cycles = 0;
  /// Half the time that the reads took.
  Cycles uncertainty;

  static void fields(auto& self, auto& field) {
    Unit::fields(self.unit, field);
    field("cycles", self.cycles);
    field("uncertainty", self.uncertainty);
  }
};

/// Checked operations on an array. Each makes the register accesses of its counterpart in AMD's driver, and refuses
/// with `DriverError` what that driver refuses and what it would get wrong.
class Driver {
 public:
  Driver(RegisterAccess& registers, Geometry geometry) : registers_(registers), geometry_(geometry) {}

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  /// The tables of a unit, after checking that the array has it.
  [[nodiscard]] const ModuleRegisters& layout(Unit unit) const;
  [[nodiscard]] const EventTable& events(Unit unit) const;
  [[nodiscard]] TileKind kind_of(Tile tile) const;
  /// False for a reserved number, and for a DMA event in an interface tile without one.
  [[nodiscard]] bool has_event(Unit unit, EventId event) const;

  // Trace units (driver_trace.cpp).
  void set_trace_slot(Unit unit, unsigned slot, EventId event);
  void set_trace_start(Unit unit, EventId event);
  void set_trace_stop(Unit unit, EventId event);
  /// Core only.
  void set_trace_mode(Unit unit, TraceMode mode);
  /// All three at once. The mode matters only in a core.
  void set_trace_control(Unit unit, EventId start, EventId stop, TraceMode mode);
  void set_trace_packet(Unit unit, PacketLabel label);
  void clear_trace_packet(Unit unit);
  [[nodiscard]] TraceState trace_state(Unit unit);
  /// The status register's field, which may hold a value that `TraceMode` has no name for.
  [[nodiscard]] std::uint8_t trace_status_mode(Unit unit);

  // Performance counters (driver_counters.cpp).
  void set_counter_events(Unit unit, unsigned counter, EventId start, EventId stop);
  void set_counter_reset_event(Unit unit, unsigned counter, EventId reset);
  void set_counter(Unit unit, unsigned counter, std::uint32_t value);
  /// Reaching it raises the counter's own event.
  void set_counter_threshold(Unit unit, unsigned counter, std::uint32_t threshold);
  [[nodiscard]] std::uint32_t read_counter(Unit unit, unsigned counter);
  [[nodiscard]] Offset counter_offset(Unit unit, unsigned counter) const;
  [[nodiscard]] CounterEvents counter_events(Unit unit, unsigned counter);

  // Events (driver_events.cpp).
  void generate(Unit unit, EventId event);
  /// Bits that belong to no member are dropped.
  void set_group_members(Unit unit, EventId group, std::uint32_t members);
  /// `event_none` stops driving the channel.
  void broadcast(Unit unit, unsigned channel, EventId event);
  void block_broadcast(Unit unit, BroadcastSwitch which, unsigned channel, std::span<const Side> sides);
  void unblock_broadcast(Unit unit, BroadcastSwitch which, unsigned channel, std::span<const Side> sides);
  /// Combo 0 or 1, with its two inputs.
  void set_combo(Unit unit, unsigned combo, EventId first, ComboOperation operation, EventId second);
  /// Leaves the other detector as it is.
  void set_edge_detector(Unit unit, unsigned detector, EventId event, Edges edges);
  void select_port(Tile tile, unsigned selector, SwitchPort port);
  void clear_port_selector(Tile tile, unsigned selector);
  /// Memory tiles only.
  void select_dma_channel(Tile tile, unsigned selector, DmaChannel channel);

  // Timers (driver_timers.cpp).
  /// Never torn by a carry between the two words.
  [[nodiscard]] Cycles read_timer(Unit unit);
  /// Low word, then high word, once, as AMD's driver reads it: off by 2^32 if the low word wraps in between.
  [[nodiscard]] Cycles read_timer_unchecked(Unit unit);
  void reset_timer(Unit unit);
  void set_timer_control(Unit unit, EventId reset_event, bool reset_now);
  void set_timer_trigger(Unit unit, Cycles value);
  /// Only reads, so the application's own use of the timers is not disturbed.
  [[nodiscard]] std::vector<TimerOffset> measure_timer_offsets(Unit reference, std::span<const Unit> units);
  /// Zeroes the timers of `tiles` together. The tiles are the ungated ones of a partition, column by column and
  /// upwards. `row_channel` runs along the interface row and is left set, as AMD's driver leaves it.
  void synchronise_timers(std::span<const Tile> tiles, unsigned column_channel, unsigned row_channel);

  // Stream switches (driver_routes.cpp).
  void connect_circuit(Tile tile, SwitchPort slave, SwitchPort master);
  void disconnect_circuit(Tile tile, SwitchPort slave, SwitchPort master);
  void enable_packet_slave(Tile tile, SwitchPort slave);
  void enable_slave_slot(Tile tile, SwitchPort slave, SlaveSlot slot);
  void enable_packet_master(Tile tile, SwitchPort master, PacketMaster setting);

  // DMA (driver_dma.cpp).
  /// Refuses a tile that has no DMA.
  [[nodiscard]] const DmaRegisters& dma(Tile tile) const;
  /// Gives an interface channel its SOUTH port.
  void connect_interface_dma(Tile tile, DmaChannel channel);
  /// Address, burst, locks and chaining, in that order.
  void check_descriptor(Tile tile, const Descriptor& descriptor) const;
  /// Straight to the registers. On Linux an interface descriptor must go through `Device::write_descriptor` instead.
  void write_descriptor(Tile tile, unsigned index, const Descriptor& descriptor);
  [[nodiscard]] Descriptor read_descriptor(Tile tile, unsigned index);
  void queue_descriptor(Tile tile, DmaChannel channel, unsigned index);
  /// Not on the first generation, which has neither repeats nor tokens.
  void queue_task(Tile tile, DmaChannel channel, DmaTask task);
  /// Does nothing on later generations, whose channels are always enabled.
  void enable_channel(Tile tile, DmaChannel channel);

 private:
  static void require(bool holds, std::string_view reason, Refusal refusal = Refusal::invalid_arguments);
  /// The event's number, after checking that the unit has it.
  [[nodiscard]] std::uint32_t checked(Unit unit, EventId event) const;
  [[nodiscard]] const ModuleRegisters& counter_layout(Unit unit, unsigned counter) const;
  [[nodiscard]] const SwitchRegisters& stream_switch(Tile tile) const;
  [[nodiscard]] std::uint8_t port_index(Tile tile, SwitchPort port) const;
  void write_blocks(Unit unit, BroadcastSwitch which, unsigned channel, std::span<const Side> sides,
                    BlockRegister kind);
  void write_circuit(Tile tile, SwitchPort slave, SwitchPort master, bool enable);
  void check_task(Tile tile, DmaChannel channel, DmaTask task) const;

  RegisterAccess& registers_;
  Geometry geometry_;
};

}  // namespace aieutil
