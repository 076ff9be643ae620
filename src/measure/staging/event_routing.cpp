// Selecting what an event stands for. Carrying it to other units is in event_broadcasts.cpp.
#include "measure/staging/event_routing.hpp"

#include <algorithm>

#include "arch/event_meaning.hpp"
#include "measure/staging/register_rules.hpp"

namespace aieutil {
namespace {

constexpr unsigned channel_selectors = 2;
constexpr unsigned combo_inputs = 4;

/// A detector's input and its two edges, as one field.
RegisterField edge_setting(const ModuleRegisters& layout, unsigned detector) {
  const RegisterField input = layout.edge_event(detector);
  return {input.offset, bits(input.field.lsb, layout.edge_falling(detector).field.lsb + 1U - input.field.lsb)};
}

bool is_shared_setting(const Geometry& geometry, const RegisterWrite& write) {
  const TileKind kind = geometry.kind_of(write.tile);
  if (kind == TileKind::memory && write.offset == dma_event_selection(DmaDirection::s2mm, 0).offset) return true;
  return std::ranges::any_of(modules_of(kind), [&](Module module) {
    const ModuleRegisters& layout = registers_of(geometry.generation, module);
    const auto groups = static_cast<unsigned>(events_of(geometry.generation, module).groups().size());
    return write.offset == layout.edge_event(0).offset ||
           (write.offset >= layout.group_enable(0) && write.offset < layout.group_enable(groups));
  });
}

}  // namespace

RoutedEvent EventRouter::route(Unit unit, const PlannedEvent& event) {
  const Unit source{unit.tile, event.source};
  if (!staging_.geometry().contains(source)) return {.reason = "the tile has no such module"};
  if (staging_.is_gated(unit.tile)) return {.reason = "the tile is clock-gated"};
  RoutedEvent selected = select(source, event);
  return selected.id && source != unit ? carry_across_tile(unit, *selected.id) : selected;
}

RoutedEvent EventRouter::select(Unit unit, const PlannedEvent& event) {
  if (!driver_.has_event(unit, event.id)) return {.reason = "the tile has no such event"};
  const EventTable& events = driver_.events(unit);
  if (event.edge) return select_edge(unit, event);
  if (const std::optional<PortEvent> port = events.as_port(event.id)) return select_port(unit, *port, event.port);
  if (events.group_index(event.id)) return select_members(unit, event.id, event.group_members);
  if (event.channel && meaning_of(events.name_of(event.id)).is_selected)
    return select_channel(unit, event.id, *event.channel);
  return {.id = event.id};
}

RoutedEvent EventRouter::select_port(Unit unit, PortEvent event, std::optional<SwitchPort> port) {
  const Geometry& geometry = staging_.geometry();
  const EventTable& events = driver_.events(unit);
  if (!port) {
    if (!registers_show_use(staging_, geometry, {unit, ResourceKind::port_selector, event.selector})) {
      return {.reason = "no port is selected for it"};
    }
    return {.id = events.port(event.state, event.selector)};
  }
  if (!switch_of(geometry.generation, geometry.kind_of(unit.tile)).index_of(*port)) {
    return {.reason = "the tile has no port " + to_string(*port)};
  }
  auto known = port_selectors_.find({unit.tile, *port});
  if (known == port_selectors_.end()) {
    const std::optional<std::uint8_t> selector = staging_.take(unit, ResourceKind::port_selector);
    if (!selector) return {.reason = "all of the tile's port selectors are in use"};
    driver_.select_port(unit.tile, *selector, *port);
    known = port_selectors_.emplace(TilePort{unit.tile, *port}, *selector).first;
  }
  return {.id = events.port(event.state, known->second)};
}

bool EventRouter::claim(Tile tile, RegisterField place, std::uint32_t value, bool in_use) {
  const bool claimed = claimed_.contains({tile, place.offset, place.field.lsb});
  if (staging_.read_field(tile, place) != value && (in_use || claimed)) return false;
  // Written even if it stays the same: the entry among the undoings tells `hand_over_shared_settings` of the sharing.
  if (!claimed) staging_.write_field(tile, place, value);
  claimed_.emplace(tile, place.offset, place.field.lsb);
  return true;
}

RoutedEvent EventRouter::select_channel(Unit unit, EventId event, DmaChannel channel) {
  const EventTable& events = driver_.events(unit);
  const EventMeaning wanted = meaning_of(events.name_of(event));
  if (channel.number >= driver_.dma(unit.tile).channels) return {.reason = "the tile has no " + to_string(channel)};
  const auto place = [&](unsigned selector) { return dma_event_selection(*wanted.dma, selector); };
  const auto in_use = [&](unsigned selector) {
    return staging_.read_field(unit.tile, place(selector)) != 0 ||
           std::ranges::any_of(events.all(), [&](const EventInfo& other) {
             const EventMeaning use = referenced(unit)[other.id.value] ? meaning_of(other.name) : EventMeaning{};
             return use.is_selected && use.dma == wanted.dma && use.index == selector;
           });
  };
  // Sharing a selector that is in use comes first, so that the other stays free.
  for (const bool may_change : {false, true}) {
    for (unsigned selector = 0; selector < channel_selectors; ++selector) {
      if (!claim(unit.tile, place(selector), channel.number, !may_change || in_use(selector))) continue;
      return {.id = EventId{static_cast<std::uint8_t>(event.value - *wanted.index + selector)}};
    }
  }
  return {.reason = fmt::format("the tile can watch two {} channels at a time, and watches channels {} and {}",
                                *wanted.dma == DmaDirection::s2mm ? "S2MM" : "MM2S",
                                staging_.read_field(unit.tile, place(0)), staging_.read_field(unit.tile, place(1)))};
}

RoutedEvent EventRouter::select_members(Unit unit, EventId group, std::optional<std::uint32_t> members) {
  const EventTable& events = driver_.events(unit);
  const std::uint32_t all = events.group_members(group);
  const RegisterField place{driver_.layout(unit).group_enable(*events.group_index(group)), bits(0, 32)};
  const std::uint32_t now = staging_.read(unit.tile, place.offset);
  // The kernel keeps these groups' enable registers to itself.
  if (meaning_of(events.name_of(group)).kind == EventKind::error_group) {
    if (members && (*members & all) != (now & all)) return {.reason = "only the kernel may narrow an error group"};
    return {.id = group};
  }
  if (!claim(unit.tile, place, (now & ~all) | (members.value_or(all) & all), referenced(unit)[group.value])) {
    return {.reason = "its group is in use with other members"};
  }
  return {.id = group};
}

RoutedEvent EventRouter::select_edge(Unit unit, const PlannedEvent& event) {
  PlannedEvent level = event;
  level.id = event.edge->event;
  level.edge.reset();
  RoutedEvent input = select(unit, level);
  if (!input.id) return input;
  const ModuleRegisters& layout = driver_.layout(unit);
  for (const bool may_change : {false, true}) {
    for (unsigned detector = 0; detector < layout.edge_detectors; ++detector) {
      const RegisterField place = edge_setting(layout, detector);
      const Field edge = (event.edge->rising ? layout.edge_rising(detector) : layout.edge_falling(detector)).field;
      const std::uint32_t setting =
          place.field.get(layout.edge_event(detector).field.put(input.id->value) | edge.put(1));
      if (claim(unit.tile, place, setting, !may_change || staging_.read_field(unit.tile, place) != 0)) {
        return {.id = driver_.events(unit).edge(detector)};
      }
    }
  }
  return {.reason = "the module has no free edge detector"};
}

RoutedEvent EventRouter::take_user_event(Unit unit) {
  while (const std::optional<std::uint8_t> index = staging_.take(unit, ResourceKind::user_event)) {
    const EventId event = driver_.events(unit).user(*index);
    if (!referenced(unit)[event.value]) return {.id = event};
  }
  return {.reason = "all of the module's user events are in use"};
}

const EventRouter::EventSet& EventRouter::referenced(Unit unit) {
  const auto [known, is_new] = referenced_.try_emplace(unit);
  EventSet& events = known->second;
  if (!is_new) return events;
  const ModuleRegisters& layout = driver_.layout(unit);
  const auto note = [&](RegisterField place) { events.set(staging_.read_field(unit.tile, place)); };
  for (unsigned counter = 0; counter < layout.counters; ++counter) {
    note(layout.counter_start(counter));
    note(layout.counter_stop(counter));
    note(layout.counter_reset(counter));
  }
  note(layout.trace_start());
  note(layout.trace_stop());
  note(layout.timer_reset_event());
  for (unsigned slot = 0; slot < trace_slots; ++slot) note(layout.trace_slot(slot));
  for (unsigned input = 0; input < combo_inputs; ++input) note(layout.combo_input(input));
  for (unsigned detector = 0; detector < layout.edge_detectors; ++detector) note(layout.edge_event(detector));
  for (unsigned channel = 0; channel < broadcast_channels; ++channel) {
    note({layout.broadcast(channel), bits(0, layout.event_bits)});
  }
  return events;
}

void hand_over_shared_settings(RegisterAccess& registers, const Geometry& geometry, Holdings& leaving,
                               Holdings& staying) {
  std::map<std::tuple<Tile, Offset, std::uint32_t>, RegisterWrite*> relied_on;
  for (RegisterWrite& write : staying.undo) {
    if (is_shared_setting(geometry, write)) relied_on[{write.tile, write.offset, write.mask}] = &write;
  }
  std::erase_if(leaving.undo, [&](const RegisterWrite& write) {
    const auto twin = relied_on.find({write.tile, write.offset, write.mask});
    if (twin == relied_on.end()) return false;
    // Only the configuration that came first knows an older value than the present one.
    if ((registers.read(write.tile, write.offset) & write.mask) != write.value) twin->second->value = write.value;
    return true;
  });
}

}  // namespace aieutil
