#include "measure/profile/counter_stager.hpp"

#include <algorithm>
#include "arch/event_meaning.hpp"

namespace aieutil::profile {

CountingUnit& CounterStager::counting(Unit unit) {
  return units.try_emplace(unit, CountingUnit{.unit = unit}).first->second;
}

void CounterStager::expect(Unit unit, RegisterField place) {
  std::vector<RegisterWrite>& expected = counting(unit).expected;
  auto known = std::ranges::find(expected, place.offset, &RegisterWrite::offset);
  if (known == expected.end()) known = expected.insert(known, {.tile = unit.tile, .offset = place.offset, .mask = 0});
  known->mask |= place.field.mask();
  known->value = staging.read(unit.tile, place.offset) & known->mask;
}

RoutedEvent CounterStager::route(Unit unit, const PlannedEvent& event) {
  RoutedEvent routed = router.route(unit, event);
  if (!routed.id) return routed;
  const Unit source{unit.tile, event.source};
  const ModuleRegisters& layout = driver.layout(source);
  EventId raised = *routed.id;
  if (source != unit) {
    const RegisterField carried{layout.broadcast(*driver.events(unit).as_broadcast(raised)),
                                bits(0, layout.event_bits)};
    expect(unit, carried);
    raised.value = static_cast<std::uint8_t>(staging.read_field(unit.tile, carried));
  }
  const EventTable& events = driver.events(source);
  const EventMeaning meaning = meaning_of(events.name_of(raised));
  if (const std::optional<PortEvent> port = events.as_port(raised)) {
    const SwitchRegisters& ports = switch_of(driver.geometry().generation, driver.kind_of(unit.tile));
    expect(unit, ports.selected_index(port->selector));
    expect(unit, ports.selected_is_master(port->selector));
  } else if (const std::optional<std::uint8_t> group = events.group_index(raised)) {
    // The kernel takes each error out of its group once it has reported it.
    if (meaning.kind != EventKind::error_group) expect(unit, {layout.group_enable(*group), bits(0, 32)});
  } else if (event.edge) {
    expect(unit, layout.edge_event(raised == events.edge(0) ? 0 : 1));
  } else if (event.channel && meaning.is_selected) {
    expect(unit, dma_event_selection(event.channel->direction, *meaning.index));
  }
  return routed;
}

void CounterStager::start_counter(Unit unit, std::uint8_t counter, CounterEvents events) {
  if (driver.counter_events(unit, counter).reset != events.reset) {
    driver.set_counter_reset_event(unit, counter, events.reset);
  }
  driver.set_counter_events(unit, counter, events.start, events.stop);
  driver.set_counter(unit, counter, 0);
}

}  // namespace aieutil::profile
