#include "sim/model/unit_settings.hpp"

#include <algorithm>

#include "sim/model/causes.hpp"

namespace aieutil::sim {
namespace {

class SettingsReader {
 public:
  SettingsReader(const TileArray& array, Unit unit)
      : array_(array),
        unit_(unit),
        layout_(registers_of(array.generation(), unit.module)),
        events_(events_of(array.generation(), unit.module)) {}

  UnitSettings read() && {
    read_counters();
    read_logic();
    read_timer_and_trace();
    read_broadcasts();
    read_groups();
    return std::move(settings_);
  }

 private:
  [[nodiscard]] std::uint32_t value(auto place) const { return array_.read(unit_.tile, place); }
  [[nodiscard]] EventId event_in(RegisterField place) const { return EventId{static_cast<std::uint8_t>(value(place))}; }

  EventId listen_to(RegisterField place) {
    const EventId event = event_in(place);
    settings_.heard.insert(event);
    return event;
  }

  void read_counters() {
    for (unsigned index = 0; index < layout_.counters; ++index) {
      CounterSetting& counter = settings_.counters.at(index);
      counter = {.start = listen_to(layout_.counter_start(index)),
                 .stop = listen_to(layout_.counter_stop(index)),
                 .reset = event_in(layout_.counter_reset(index)),
                 .threshold = value(layout_.counter_threshold(index)),
                 .own = events_.counter(index)};
      if (counter.reset != counter.own) settings_.heard.insert(counter.reset);
    }
  }

  void read_logic() {
    for (unsigned input = 0; input < settings_.combo_inputs.size(); ++input) {
      settings_.combo_inputs.at(input) = listen_to(layout_.combo_input(input));
      settings_.has_logic |= settings_.combo_inputs.at(input) != event_none;
    }
    for (unsigned combo = 0; combo < settings_.combo_operations.size(); ++combo) {
      settings_.combo_operations.at(combo) = static_cast<ComboOperation>(value(layout_.combo_operation(combo)));
    }
    for (unsigned detector = 0; detector < layout_.edge_detectors; ++detector) {
      settings_.edges.at(detector) = {.input = listen_to(layout_.edge_event(detector)),
                                      .rising = value(layout_.edge_rising(detector)) != 0,
                                      .falling = value(layout_.edge_falling(detector)) != 0};
      settings_.has_logic |= settings_.edges.at(detector).input != event_none;
    }
  }

  void read_timer_and_trace() {
    settings_.timer_reset = listen_to(layout_.timer_reset_event());
    settings_.timer_trigger =
        std::uint64_t{value(layout_.timer_trigger_high())} << 32 | value(layout_.timer_trigger_low());
    settings_.trace_start = listen_to(layout_.trace_start());
    settings_.trace_stop = listen_to(layout_.trace_stop());
    // Silicon takes mode 3 for execution trace too.
    settings_.trace_mode = static_cast<TraceMode>(std::min(value(layout_.trace_mode()), 2U));
    for (unsigned slot = 0; slot < trace_slots; ++slot) settings_.slots.at(slot) = listen_to(layout_.trace_slot(slot));
    if (settings_.trace_mode == TraceMode::execution) {
      const Causes& causes = causes_of(array_.generation(), unit_.module);
      settings_.heard |= {causes.returned, causes.iteration_began};
    }
  }

  void read_broadcasts() {
    for (std::uint8_t channel = 0; channel < broadcast_channels; ++channel) {
      const EventId source = event_in({layout_.broadcast(channel), bits(0, layout_.event_bits)});
      if (source == event_none) continue;
      settings_.broadcasts.push_back({.channel = channel, .source = source});
      settings_.needed.insert(source);
    }
  }

  void read_groups() {
    const std::span<const EventId> groups = events_.groups();
    for (auto index = static_cast<unsigned>(groups.size()); index-- > 0;) {
      const std::uint32_t enabled = value(layout_.group_enable(index));
      GroupSetting group{.group = groups[index]};
      // Members follow their group; the core's first error group is followed by its second.
      for (const EventInfo* event = events_.find(group.group) + 1; event != std::to_address(events_.all().end());
           ++event) {
        if (event->group > group.group.value) break;
        if (events_.is_member(*event, group.group) && (enabled >> event->bit & 1) != 0) group.members.insert(event->id);
      }
      if (settings_.heard.has(group.group) || settings_.needed.has(group.group)) settings_.heard |= group.members;
      settings_.groups.push_back(group);
    }
    settings_.needed |= settings_.heard;
  }

  const TileArray& array_;
  Unit unit_;
  const ModuleRegisters& layout_;
  const EventTable& events_;
  UnitSettings settings_;
};

}  // namespace

UnitSettings read_unit_settings(const TileArray& array, Unit unit) { return SettingsReader(array, unit).read(); }

}  // namespace aieutil::sim
