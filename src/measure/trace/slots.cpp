#include <algorithm>

#include "base/lists.hpp"
#include "measure/trace/unit_control.hpp"

namespace aieutil::trace_setup {
namespace {

// The first generation's sync frame is faulty, so these periods put an event before it is due. They are XRT's.
constexpr std::array<std::uint32_t, 3> keep_alive_periods{0x3FF00, 1020, 1020 * 1020};

std::span<const std::uint32_t> periods_of(KeepAlive scheme) {
  const std::span<const std::uint32_t> all(keep_alive_periods);
  return scheme == KeepAlive::es2 ? all.first(1) : all.subspan(1);
}

std::optional<std::string> name_in_design(TilePort watched, std::span<const DesignPort> ports) {
  for (const DesignPort& port : ports) {
    if (TilePort{port.tile, port.stream} == watched && !port.name.empty()) return port.name;
  }
  return std::nullopt;
}

std::optional<std::string> label_of(const PlannedEvent& event, Generation generation) {
  std::optional<std::string> label = event.label;
  if (!label && event.channel) label = to_string(*event.channel);
  if (!label && event.port) label = port_label(*event.port);
  if (!event.edge) return label;
  const std::string edge = fmt::format("{} {}", events_of(generation, event.source).name_of(event.edge->event),
                                       event.edge->rising ? "begins" : "ends");
  return label ? *label + ": " + edge : edge;
}

/// Fills the slots of one unit, in order.
class SlotFiller {
 public:
  SlotFiller(const PlanEntry& entry, Staging& staging, Remarks& remarks)
      : entry_(entry), staging_(staging), driver_(staging, staging.geometry()), remarks_(remarks) {}

  void add_event(const PlannedEvent& event, EventRouter& router) {
    const Generation generation = staging_.geometry().generation;
    const RoutedEvent routed =
        has_room() ? router.route(entry_.unit, event) : RoutedEvent{.reason = "a trace unit has eight slots"};
    if (routed.id)
      return add(*routed.id, {.source = event.source, .id = event.id, .label = label_of(event, generation)});
    remarks_.add(
        Severity::warning, entry_,
        fmt::format("{} is not traced: {}", events_of(generation, event.source).name_of(event.id), routed.reason));
    if (has_room()) add(event_none, {.source = entry_.unit.module});
  }

  /// It counts from now on, and not only while the core is active, since the trace may run before and after.
  void add_keep_alive(std::uint32_t period) {
    const Unit unit = entry_.unit;
    const std::optional<std::uint8_t> counter = has_room() ? staging_.take(unit, ResourceKind::counter) : std::nullopt;
    if (!counter) {
      return remarks_.add(
          Severity::warning, entry_,
          fmt::format("no {} is free for the keep-alive event, so on this generation times may be wrong "
                      "after {} cycles without an event",
                      has_room() ? "counter" : "slot", format_count(period)));
    }
    const EventId event = driver_.events(unit).counter(*counter);
    driver_.set_counter(unit, *counter, 0);
    driver_.set_counter_threshold(unit, *counter, period);
    driver_.set_counter_reset_event(unit, *counter, event);
    driver_.set_counter_events(unit, *counter, event_true, event_none);
    add(event, {.source = unit.module, .id = event, .keep_alive = true});
  }

  /// Writes the slots four at a time, which also empties those that are left over.
  std::vector<TraceSlot> finish() {
    const ModuleRegisters& layout = driver_.layout(entry_.unit);
    for (unsigned word = 0; word < words_.size(); ++word) {
      staging_.write(entry_.unit.tile, layout.trace_slot(4 * word).offset, words_.at(word));
    }
    return std::move(slots_);
  }

 private:
  [[nodiscard]] bool has_room() const { return slots_.size() < trace_slots; }

  void add(EventId event, TraceSlot meaning) {
    const auto slot = static_cast<unsigned>(slots_.size());
    words_.at(slot / 4) |= driver_.layout(entry_.unit).trace_slot(slot).field.put(event.value);
    slots_.push_back(std::move(meaning));
  }

  const PlanEntry& entry_;
  Staging& staging_;
  Driver driver_;
  Remarks& remarks_;
  std::vector<TraceSlot> slots_;
  std::array<std::uint32_t, 2> words_{};
};

EventId read_event(RegisterAccess& registers, Tile tile, RegisterField place) {
  return EventId{static_cast<std::uint8_t>(registers.read_field(tile, place))};
}

/// The event of the tile's other module that drives a broadcast, or else the slot as it is.
TraceSlot behind_broadcast(Unit unit, EventId event, RegisterAccess& registers, Generation generation) {
  const std::optional<std::uint8_t> channel = events_of(generation, unit.module).as_broadcast(event);
  if (!channel || tile_kind_of(unit.module) != TileKind::core) return {.source = unit.module, .id = event};
  const Module other = unit.module == Module::core ? Module::memory : Module::core;
  const ModuleRegisters& layout = registers_of(generation, other);
  const EventId driving = read_event(registers, unit.tile, {layout.broadcast(*channel), bits(0, layout.event_bits)});
  if (driving == event_none) return {.source = unit.module, .id = event};
  return {.source = other, .id = driving};
}

std::optional<std::string> watched_port(Tile tile, const TraceSlot& slot, RegisterAccess& registers,
                                        Generation generation) {
  const std::optional<PortEvent> event = events_of(generation, slot.source).as_port(slot.id);
  if (!event) return std::nullopt;
  const TileKind kind = tile_kind_of(slot.source);
  const SwitchRegisters& ports = switch_of(generation, kind);
  const bool is_master = registers.read_field(tile, ports.selected_is_master(event->selector)) != 0;
  const std::optional<SwitchPort> port =
      ports.port_at(is_master ? PortRole::master : PortRole::slave,
                    registers.read_field(tile, ports.selected_index(event->selector)));
  return port ? std::optional(port_label(*port)) : std::nullopt;
}

bool is_keep_alive(Tile tile, const TraceSlot& slot, RegisterAccess& registers, Generation generation) {
  const ModuleRegisters& layout = registers_of(generation, slot.source);
  const unsigned counter = unsigned{slot.id.value} - events_of(generation, slot.source).counter(0).value;
  if (!traits_of(generation).needs_keep_alive || counter >= layout.counters) return false;
  return contains(keep_alive_periods, registers.read(tile, layout.counter_threshold(counter)));
}

}  // namespace

std::vector<TraceSlot> fill_slots(const PlanEntry& entry, KeepAlive keep_alive, std::span<const DesignPort> ports,
                                  EventRouter& router, Staging& staging, Remarks& remarks) {
  SlotFiller filler(entry, staging, remarks);
  for (PlannedEvent event : entry.events) {
    if (!event.label && event.port) event.label = name_in_design({entry.unit.tile, *event.port}, ports);
    filler.add_event(event, router);
  }
  if (staging.geometry().traits().needs_keep_alive && tile_kind_of(entry.unit.module) == TileKind::core &&
      entry.mode != TraceMode::execution) {
    for (const std::uint32_t period : periods_of(keep_alive)) filler.add_keep_alive(period);
  }
  return filler.finish();
}

TracedUnit read_back_unit(Unit unit, RegisterAccess& registers, const Geometry& geometry) {
  const Generation generation = geometry.generation;
  const ModuleRegisters& layout = registers_of(generation, unit.module);
  // Silicon takes mode 3 for execution trace too.
  const std::uint32_t mode = std::min(registers.read_field(unit.tile, layout.trace_mode()), 2U);
  TracedUnit traced{.unit = unit,
                    .mode = static_cast<TraceMode>(mode),
                    .timer_resets_at_start = read_event(registers, unit.tile, layout.timer_reset_event()) ==
                                             read_event(registers, unit.tile, layout.trace_start())};
  for (unsigned number = 0; number < trace_slots; ++number) {
    const EventId event = read_event(registers, unit.tile, layout.trace_slot(number));
    TraceSlot slot = behind_broadcast(unit, event, registers, generation);
    slot.label = watched_port(unit.tile, slot, registers, generation);
    slot.keep_alive = is_keep_alive(unit.tile, slot, registers, generation);
    traced.slots.push_back(std::move(slot));
  }
  while (!traced.slots.empty() && traced.slots.back().id == event_none) traced.slots.pop_back();
  return traced;
}

}  // namespace aieutil::trace_setup
