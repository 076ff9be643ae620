#include "sim/model/event_unit.hpp"

#include <algorithm>

namespace aieutil::sim {
namespace {

bool combine(bool first, ComboOperation operation, bool second) {
  switch (operation) {
    case ComboOperation::both: return first && second;
    case ComboOperation::first_not_second: return first && !second;
    case ComboOperation::either: return first || second;
    case ComboOperation::first_or_not_second: break;
  }
  return first || !second;
}

}  // namespace

EventUnit::EventUnit(const TileArray& array, Unit unit)
    : array_(&array),
      unit_(unit),
      layout_(&registers_of(array.generation(), unit.module)),
      table_(&events_of(array.generation(), unit.module)),
      causes_(&causes_of(array.generation(), unit.module)) {
  state_.levels = {event_true, causes_->disabled};
}

void EventUnit::note_levels() {
  if (state_.levels_from <= array_->now) state_.status |= state_.levels;
  state_.levels_from = array_->now + 1;
}

bool EventUnit::set_levels(const EventSet& which, const EventSet& high) {
  const EventSet changed = (state_.levels ^ high) & which;
  if (!changed.any()) return false;
  note_levels();
  state_.levels = state_.levels ^ changed;
  return changed.meets(settings_.needed);
}

bool EventUnit::pulse(const EventSet& events) {
  const bool needed = events.meets(settings_.needed);
  (needed ? state_.pulses : state_.status) |= events;
  return needed;
}

bool EventUnit::set_pc(std::uint32_t pc) {
  state_.pc = pc;
  return state_.trace.is_running() && state_.trace.mode() == TraceMode::event_pc;
}

EventSet EventUnit::with_groups(EventSet events) const {
  for (const GroupSetting& group : settings_.groups) {
    if (events.meets(group.members)) events.insert(group.group);
  }
  return events;
}

void EventUnit::add_combos(EventSet& events) const {
  const auto input = [&](unsigned index) { return events.has(settings_.combo_inputs[index]); };
  const bool first = combine(input(0), settings_.combo_operations[0], input(1));
  const bool second = combine(input(2), settings_.combo_operations[1], input(3));
  const bool sequence_ends = state_.sequence == 2 && input(2) && !input(3);
  events.assign(table_->combo(0), first);
  events.assign(table_->combo(1), second);
  events.assign(table_->combo(2), combine(first, settings_.combo_operations[2], second));
  events.assign(table_->combo(3), sequence_ends);
}

EventSet EventUnit::with_logic(EventSet events) const {
  events = with_groups(events);
  if (!settings_.has_logic) return events;
  // Combos come before the edges and again after, so that either can feed the other.
  add_combos(events);
  for (unsigned detector = 0; detector < layout_->edge_detectors; ++detector) {
    const EdgeSetting& edge = settings_.edges[detector];
    const bool high = events.has(edge.input);
    if (high != state_.edge_inputs[detector] && (high ? edge.rising : edge.falling)) {
      events.insert(table_->edge(detector));
    }
  }
  add_combos(events);
  return with_groups(events);
}

bool EventUnit::step_sequence(const EventSet& events) {
  const std::uint8_t before = state_.sequence;
  if (events.has(settings_.combo_inputs[3])) {
    state_.sequence = 0;
  } else if (before < 3 && events.has(settings_.combo_inputs[before])) {
    ++state_.sequence;
  }
  return state_.sequence != before;
}

EventUnit::Channels EventUnit::channels_driven_by(const EventSet& events) const {
  unsigned channels = 0;
  for (const BroadcastSetting& broadcast : settings_.broadcasts) {
    channels |= unsigned{events.has(broadcast.source)} << broadcast.channel;
  }
  return static_cast<Channels>(channels);
}

std::uint8_t EventUnit::slots_in(const EventSet& events) const {
  unsigned slots = 0;
  for (unsigned slot = 0; slot < trace_slots; ++slot) slots |= unsigned{events.has(settings_.slots[slot])} << slot;
  return static_cast<std::uint8_t>(slots);
}

EventUnit::Channels EventUnit::evaluate() {
  catch_up();
  EventSet fleeting = state_.pulses;
  for (unsigned index = 0; index < layout_->counters; ++index) {
    if (state_.counters[index].reached) fleeting.insert(settings().counters[index].own);
  }
  if (timer_at_done().value + 1 == settings().timer_trigger) fleeting.insert(causes_->timer_reached);
  fleeting_ = fleeting.any();
  events_ = with_logic(state_.levels | fleeting);
  return channels_driven_by(events_);
}

void EventUnit::commit() {
  state_.pulses = {};
  state_.status |= events_;
  if (settings_.has_logic) {
    for (unsigned detector = 0; detector < layout_->edge_detectors; ++detector) {
      const bool high = events_.has(settings_.edges[detector].input);
      fleeting_ |= std::exchange(state_.edge_inputs[detector], high) != high;
    }
    fleeting_ |= step_sequence(events_);
  }

  // The cycles of the start and of the stop are both traced.
  TraceUnit& trace = state_.trace;
  const bool stops = events_.has(settings_.trace_stop);
  trace.resume(timer_at_done(), state_.pc);
  if (events_.has(settings_.trace_start) && !stops) trace.start(settings_.trace_mode, timer_at_done(), state_.pc);
  if (trace.is_running()) {
    fleeting_ |= state_.generated_slots != 0;
    trace_input_ = {.slots = static_cast<std::uint8_t>(slots_in(events_) | state_.generated_slots),
                    .pc = state_.pc,
                    .branch_taken = events_.has(causes_->iteration_began),
                    .returned = events_.has(causes_->returned)};
  }
  state_.generated_slots = 0;
  pass(1);
  if (stops) trace.stop(timer_at_done(), state_.pc);
}

CycleNumber EventUnit::next_cycle() const {
  const CycleNumber now = state_.done;
  if (fleeting_) return now + 1;
  CycleNumber next = never;
  for (unsigned index = 0; index < layout_->counters; ++index) {
    if ((muted_ >> index & 1) != 0) continue;
    const Counter& counter = state_.counters[index];
    if (counter.reached) return now + 1;
    if (!is_counting(index)) continue;
    const std::uint32_t short_of = settings_.counters[index].threshold - counter.value - 1;
    // A counter that is held in reset never gets there.
    if (!events_.has(settings_.counters[index].reset)) next = std::min(next, now + short_of + 2);
  }
  const std::uint64_t timer = timer_at_done().value;
  if (settings_.timer_trigger > timer && settings_.timer_trigger <= last_cycle && !events_.has(settings_.timer_reset)) {
    next = std::min(next, now + (settings_.timer_trigger - timer));
  }
  if (const auto distance = state_.trace.next_output(trace_input_)) next = std::min(next, now + *distance);
  return next;
}

unsigned EventUnit::unheard_counters() const {
  unsigned counters = 0;
  for (unsigned index = 0; fleeting_ && index < layout_->counters; ++index) {
    const EventId own = settings_.counters[index].own;
    counters |= unsigned{events_.has(own) && !settings_.heard.has(own)} << index;
  }
  return counters;
}

void EventUnit::catch_up() {
  if (state_.done < array_->now) pass(array_->now - state_.done);
}

void EventUnit::pass(std::uint64_t cycles) {
  for (unsigned index = 0; index < layout_->counters; ++index) count(index, cycles);
  state_.trace.record(trace_input_, cycles);
  state_.done += cycles;
  if (events_.has(settings_.timer_reset)) state_.timer_zero = state_.done - 1;
}

bool EventUnit::is_counting(unsigned counter) const {
  const CounterSetting& setting = settings_.counters[counter];
  if (setting.start == setting.stop) return events_.has(setting.start);
  return !events_.has(setting.stop) && (state_.counters[counter].started || events_.has(setting.start));
}

void EventUnit::count(unsigned index, std::uint64_t cycles) {
  Counter& counter = state_.counters[index];
  const CounterSetting& setting = settings_.counters[index];
  const bool counting = is_counting(index);
  const bool resets_itself = setting.reset == setting.own;
  counter.started = counting && setting.start != setting.stop;
  // A reset comes first, so the cycle in which it comes is not lost.
  if (resets_itself ? counter.reached : events_.has(setting.reset)) {
    counter.value = 0;
    if (!resets_itself) cycles = 1;
  }
  if (counting && resets_itself && counter.value < setting.threshold) {
    counter.value = static_cast<std::uint32_t>((counter.value + cycles - 1) % setting.threshold + 1);
  } else if (counting) {
    counter.value += static_cast<std::uint32_t>(cycles);
  }
  counter.reached = counting && counter.value == setting.threshold;
}

void EventUnit::count_instant(const EventSet& fired) {
  for (unsigned index = 0; index < layout_->counters; ++index) {
    Counter& counter = state_.counters[index];
    const CounterSetting& setting = settings_.counters[index];
    if (fired.has(setting.reset)) counter.value = 0;
    if (setting.start != setting.stop) {
      counter.started = !fired.has(setting.stop) && (counter.started || fired.has(setting.start));
    } else if (fired.has(setting.start)) {
      counter.reached |= ++counter.value == setting.threshold;
    }
  }
}

EventUnit::Channels EventUnit::fire(EventId event) {
  catch_up();
  const UnitSettings& set = settings();
  const EventSet fired =
      with_groups({event}) | (with_logic(state_.levels | EventSet{event}) & ~with_logic(state_.levels));
  state_.status |= fired;
  step_sequence(fired);
  count_instant(fired);

  TraceUnit& trace = state_.trace;
  if (trace.is_running() && fired.has(set.trace_stop)) {
    trace.stop(timer_at_done(), state_.pc);
  } else if (fired.has(set.trace_start)) {
    trace.start(set.trace_mode, timer_at_done(), state_.pc);
  }
  state_.generated_slots = trace.is_running() ? state_.generated_slots | slots_in(fired) : 0;
  if (fired.has(set.timer_reset)) state_.timer_zero = state_.done;
  return channels_driven_by(fired);
}

void EventUnit::note_status() {
  note_levels();
  if (!has_settings_) static_cast<void>(settings());
  state_.status = with_groups(state_.status);
}

void EventUnit::forget_settings() {
  catch_up();
  has_settings_ = false;
  settings_.needed = EventSet::everything();
}

const UnitSettings& EventUnit::settings() {
  if (!has_settings_) settings_ = read_unit_settings(*array_, unit_);
  has_settings_ = true;
  return settings_;
}

Cycles EventUnit::timer() {
  catch_up();
  return timer_at_done();
}

std::optional<std::uint32_t> EventUnit::read(Offset offset) {
  catch_up();
  for (unsigned index = 0; index < layout_->counters; ++index) {
    if (offset == layout_->counter_value(index)) return state_.counters[index].value;
  }
  if (offset == layout_->timer_low()) return static_cast<std::uint32_t>(timer_at_done().value);
  if (offset == layout_->timer_high()) return static_cast<std::uint32_t>(timer_at_done().value >> 32);
  if (offset == layout_->timer_reset().offset) {
    return array_->read(unit_.tile, offset) & ~layout_->timer_reset().field.mask();
  }
  if (offset == layout_->trace_status_state().offset) {
    return layout_->trace_status_state().field.put(state_.trace.state()) |
           layout_->trace_status_mode().field.put(static_cast<std::uint32_t>(settings().trace_mode));
  }
  for (unsigned word = 0; word < layout_->event_status_words; ++word) {
    if (offset != layout_->event_status(word)) continue;
    note_status();
    return state_.status.status_word(word);
  }
  return std::nullopt;
}

void EventUnit::written(Offset offset, std::uint32_t value) {
  for (unsigned index = 0; index < layout_->counters; ++index) {
    Counter& counter = state_.counters[index];
    if (offset == layout_->counter_value(index)) counter = {.value = value, .started = counter.started};
    // A counter with no start event is stopped, so that the next user of it does not find it running.
    const RegisterField start = layout_->counter_start(index);
    if (offset == start.offset && start.field.get(value) == 0) counter.started = false;
  }
  if (offset == layout_->timer_reset().offset && layout_->timer_reset().field.is_set(value)) {
    state_.timer_zero = state_.done;
  }
  if (offset == layout_->combo_input(0).offset) state_.sequence = 0;
  if (offset == layout_->trace_start().offset && !layout_->trace_start().field.is_set(value) &&
      !layout_->trace_stop().field.is_set(value)) {
    state_.trace = {};
  }
  for (unsigned word = 0; word < layout_->event_status_words; ++word) {
    if (offset != layout_->event_status(word)) continue;
    note_status();
    state_.status.clear_status_bits(word, value);
  }
}

void EventUnit::settle_state() {
  catch_up();
  note_levels();
  if (has_settings_) state_.status = with_groups(state_.status);
}

bool EventUnit::is_sound() const { return state_.done == array_->now && state_.trace.is_sound(); }

}  // namespace aieutil::sim
