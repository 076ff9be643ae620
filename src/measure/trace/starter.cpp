#include "measure/trace/starter.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace aieutil::trace_setup {
namespace {

Unit core_of(Tile tile) { return {tile, Module::core}; }
Unit interface_below(Unit unit) { return {{.column = unit.tile.column}, Module::interface}; }

}  // namespace

Starter::Starter(const TracePlan& plan, const Design& design, EventRouter& router, Staging& staging,
                 Diagnostics& diagnostics)
    : plan_(plan),
      design_(design),
      router_(router),
      staging_(staging),
      driver_(staging, staging.geometry()),
      diagnostics_(diagnostics) {}

bool Starter::prepare(const HostEvents& units) {
  if (units.empty()) return true;
  stops_ = units;
  if (plan_.stop_on_event1 && !stop_with_kernels(units)) return false;
  if (plan_.start == TraceStart::time && plan_.start_delay != Cycles{}) return start_after_delay(units);
  const bool waits_for_kernels =
      plan_.start == TraceStart::kernel_event || (plan_.start == TraceStart::iteration && plan_.start_iteration != 0);
  return waits_for_kernels ? start_with_kernels(units) : start_at_once(units);
}

void Starter::fire() {
  // A counter that counts another's events must be listening first.
  std::ranges::reverse(counters_);
  for (const PendingCounter& counter : counters_) {
    driver_.set_counter_events(counter.unit, counter.index, counter.start, counter.stop);
  }
  if (by_host_) driver_.generate(by_host_->unit, by_host_->event);
}

bool Starter::start_at_once(const HostEvents& units) {
  // An interface tile has only two user events. A traced one lends its own, which stops nothing until the flush.
  auto lender = std::ranges::find_if(units, [](const auto& unit) { return unit.first.module == Module::interface; });
  if (lender == units.end()) {
    lender = units.begin();
    const Unit below = interface_below(lender->first);
    if (const std::optional<EventId> event = router_.take_user_event(below).id) by_host_ = {below, *event};
  }
  if (!by_host_) {
    by_host_ = {lender->first, lender->second};
    if (stops_[lender->first] == lender->second) stops_[lender->first] = event_none;
  }
  return distribute(*by_host_, units);
}

/// As in XRT, the delay runs from when a core becomes active. A design without cores counts from now.
bool Starter::start_after_delay(const HostEvents& units) {
  const std::optional<Unit> core = first_core(units);
  const Unit unit = core.value_or(interface_below(units.begin()->first));
  const std::uint64_t delay = plan_.start_delay.value;
  const std::uint64_t laps = std::min<std::uint64_t>((delay - 1) / UINT32_MAX + 1, UINT32_MAX);
  const auto lap = static_cast<std::uint32_t>(std::min<std::uint64_t>(delay / laps, UINT32_MAX));
  std::optional<EventId> event =
      count_up_to(unit, core ? driver_.events(unit).id_of("ACTIVE") : event_true, event_none, lap);
  if (event && laps > 1) {
    driver_.set_counter_reset_event(unit, counters_.back().index, *event);
    event = count_up_to(unit, *event, *event, static_cast<std::uint32_t>(laps));
  }
  return event && distribute({unit, *event}, units);
}

bool Starter::start_with_kernels(const HostEvents& units) {
  HostEvents followers;
  for (const auto& [unit, host_event] : units) {
    if (!runs_kernel(unit.tile)) {
      followers.emplace(unit, host_event);
      continue;
    }
    const std::optional<EventId> signal = kernel_signal(core_of(unit.tile));
    const std::optional<EventId> start = signal ? seen_by(unit, *signal) : std::nullopt;
    if (!start) return false;
    starts_[unit] = *start;
  }
  if (followers.empty()) return true;
  const std::optional<Unit> leader = first_core(units);
  if (!leader) {
    return refuse(
        fmt::format("start_type = {} waits for a kernel, and none is known; trace a core tile too, or use "
                    "start_type = time",
                    name_of(plan_.start)));
  }
  const std::optional<EventId> signal = kernel_signal(*leader);
  if (!signal || !distribute({*leader, *signal}, followers)) return false;
  diagnostics_.note({}, fmt::format("start_type = {}: units without a kernel of their own start with that of {}",
                                    name_of(plan_.start), to_string(leader->tile)));
  return true;
}

bool Starter::stop_with_kernels(const HostEvents& units) {
  for (const auto& [unit, host_event] : units) {
    if (!runs_kernel(unit.tile)) continue;
    const std::optional<EventId> stop = seen_by(unit, driver_.events(core_of(unit.tile)).id_of("INSTR_EVENT_1"));
    if (!stop) return false;
    stops_[unit] = *stop;
  }
  return true;
}

bool Starter::runs_kernel(Tile tile) const {
  if (staging_.geometry().kind_of(tile) != TileKind::core) return false;
  return !design_.has_metadata || contains(design_.kernels, tile, &DesignKernel::tile) ||
         std::ranges::any_of(design_.graphs, [&](const DesignGraph& graph) { return contains(graph.cores, tile); });
}

/// The first core that is traced, or else the design's first.
std::optional<Unit> Starter::first_core(const HostEvents& units) {
  for (const auto& [unit, host_event] : units) {
    if (runs_kernel(unit.tile)) return core_of(unit.tile);
  }
  for (const Tile tile : tiles_of(design_)) {
    if (runs_kernel(tile) && !staging_.is_gated(tile)) return core_of(tile);
  }
  return std::nullopt;
}

/// Both `event0()` and the compiler's mark of an iteration are INSTR_EVENT_0.
std::optional<EventId> Starter::kernel_signal(Unit core) {
  const EventId mark = driver_.events(core).id_of("INSTR_EVENT_0");
  if (plan_.start == TraceStart::kernel_event) return mark;
  if (const auto known = kernel_signals_.find(core); known != kernel_signals_.end()) return known->second;
  const std::optional<EventId> signal = count_up_to(core, mark, mark, plan_.start_iteration);
  if (signal) kernel_signals_[core] = *signal;
  return signal;
}

std::optional<EventId> Starter::count_up_to(Unit unit, EventId start, EventId stop, std::uint32_t count) {
  const std::optional<std::uint8_t> index = staging_.take(unit, ResourceKind::counter);
  if (!index) {
    refuse(
        fmt::format("start_type = {} needs a counter of {}, and none is free; the application or another "
                    "program holds them, so start at once or with kernel_event0",
                    name_of(plan_.start), to_string(unit)));
    return std::nullopt;
  }
  driver_.set_counter(unit, *index, 0);
  driver_.set_counter_threshold(unit, *index, count);
  driver_.set_counter_reset_event(unit, *index, event_none);
  counters_.push_back({.unit = unit, .index = *index, .start = start, .stop = stop});
  return driver_.events(unit).counter(*index);
}

std::optional<EventId> Starter::seen_by(Unit unit, EventId core_event) {
  if (unit.module == Module::core) return core_event;
  const RoutedEvent carried = router_.carry_across_tile(unit, core_event);
  if (!carried.id) refuse(fmt::format("{} cannot follow its core: {}", to_string(unit), carried.reason));
  return carried.id;
}

bool Starter::distribute(Signal signal, const HostEvents& units) {
  const std::vector<Unit> listeners = transformed(units, &HostEvents::value_type::first);
  Broadcast broadcast = router_.broadcast(signal.unit, signal.event, listeners);
  starts_.merge(broadcast.events);
  return broadcast.reason.empty() || refuse(broadcast.reason);
}

bool Starter::refuse(std::string_view reason) {
  diagnostics_.error({}, fmt::format("the trace cannot be started: {}", reason));
  return false;
}

}  // namespace aieutil::trace_setup
