// From a poll log to a report.
#include <algorithm>

#include "analysis/profile/derive.hpp"
#include "analysis/profile/tally.hpp"
#include "arch/event_meaning.hpp"
#include "formats/profile/poll_log.hpp"
#include "model/event_list.hpp"
#include "model/rotation.hpp"

namespace aieutil::profile {
namespace {

/// With fewer rounds of rotation than this while the array worked, the report calls its estimates rough.
constexpr std::uint64_t rounds_for_confidence = 8;

/// What the host's clock says of the time between two readings.
struct HostStep {
  Step step;
  Cycles slack;
  /// Any timer that ran throughout gained more than the first, and none that was reset holds more than the second.
  Cycles least;
  Cycles most;
};

HostStep host_step(const Reading& before, const Reading& now, const std::optional<Clock>& clock) {
  const Cycles slack = most_cycles_in((before.ended - before.began) + (now.ended - now.began));
  HostStep host{.step = step_by_host(now.began - before.began, slack, clock), .slack = slack};
  if (!clock) return host;
  // The host's crystal and the array's differ by far less than this.
  constexpr double tolerance = 0.002;
  host.least = to_cycles(now.began - before.ended - Nanoseconds{2}, Megahertz{clock->rate.value * (1 - tolerance)});
  host.most = to_cycles(now.ended - before.began, Megahertz{clock->rate.value * (1 + tolerance)}) + Cycles{4};
  return host;
}

/// A timer that gained too little, but holds more than it could since a reset, was merely stopped or slowed.
Step step_of(Cycles before, Cycles now, const HostStep& host) {
  const bool was_reset = now < before || (now - before < host.least && now <= host.most);
  return was_reset ? host.step : Step{.cycles = now - before, .slack = host.slack};
}

struct SlotTally {
  EventTally tally;
  bool shows_work = false;
  /// Where the report shows it first, if it does.
  std::optional<Sample> shown;
};

struct CounterStep {
  std::size_t slot = 0;
  std::uint32_t increase = 0;
};

struct UnitTally {
  WindowTally window;
  std::vector<SlotTally> slots;
  /// Of the poll in hand.
  Step step;
  std::vector<CounterStep> counters;
};

EventCount count_for(const PlannedEvent& event, Generation generation) {
  return {.source = event.source,
          .event = plan::written_name(event, generation),
          .id = event.id,
          .port = event.port,
          .channel = event.channel,
          .label = event.label};
}

class PollAnalysis {
 public:
  PollAnalysis(const SharedSource& source, const Context& context, const TileFilter& filter, const SampleVisitor& visit)
      : log_(source), setup_(log_.header().setup), visit_(visit) {
    report_.clock = context.clock ? context.clock : log_.header().clock;
    report_.window.kind = log_.header().kind;
    for (const CountingUnit& unit : setup_.units) {
      units_.push_back({.slots = std::vector<SlotTally>(unit.events.size()),
                        .counters = std::vector<CounterStep>(unit.counters.size())});
      for (const Stopwatch& stopwatch : unit.stopwatches) stopwatches_.emplace_back(stopwatch, setup_.delayed);
    }
    for (const PlacedEntry& entry : setup_.entries) list(entry, filter.admits(entry.plan.unit.tile), context);
    for (UnitTally& unit : units_) unit.window.quiet_is_rest = can_tell_rest_;
  }

  ProfileReport run() && {
    Reading before;
    Reading now;
    for (; log_.next(now); std::swap(before, now), ++report_.window.polls) {
      if (report_.window.polls == 0) {
        begin(now);
      } else {
        advance(before, now);
      }
    }
    conclude();
    return std::move(report_);
  }

 private:
  [[nodiscard]] bool is_polled() const { return report_.window.kind == WindowKind::polled; }
  /// Why a unit's counters say nothing, if that is so.
  [[nodiscard]] std::string_view spoilt(std::size_t unit) const {
    if (log_.disturbed()[unit]) return disturbed_detail;
    if (is_polled() || !setup_.rotated || !setup_.units[unit].rotates()) return "";
    return "the counters have been rotated since configure; use --duration, or run 'aieutil configure profile' again";
  }

  void list(const PlacedEntry& placed, bool admitted, const Context& context) {
    const PlanEntry& plan = placed.plan;
    ProfileEntry entry{
        .unit = plan.unit, .name = plan.name, .direction = plan.direction, .metric_set = plan.metric_set};
    entry.word_bytes = setup_.geometry.traits().stream_word_bytes;
    if (entry.name.empty()) entry.name = context.name_at(plan.unit.tile);
    if (!plan.channels.empty()) entry.channel = plan.channels.front();
    for (const Placement& placement : placed.placements) {
      const std::size_t counter = entry.counters.size();
      entry.counters.push_back(count_for(plan.events[counter], setup_.geometry.generation));
      if (!placement.slot) continue;
      SlotTally& slot = units_[*setup_.find(placement.counting_unit(plan.unit))].slots[*placement.slot];
      slot.shows_work = meaning_of(entry.counters.back().event).shows_work();
      can_tell_rest_ |= meaning_of(entry.counters.back().event).shows_rest();
      if (admitted && !slot.shown) slot.shown = Sample{.entry = report_.tiles.size(), .counter = counter};
    }
    entries_.push_back(admitted ? std::optional(report_.tiles.size()) : std::nullopt);
    if (admitted) report_.tiles.push_back(std::move(entry));
  }

  void begin(const Reading& first) {
    origin_ = first.began;
    const Nanoseconds configured = setup_.start ? std::max(setup_.start->began, Nanoseconds{0}) : first.began;
    const Step since_configure = step_by_host(first.began - configured, {}, log_.header().clock);
    for (UnitTally& unit : units_) unit.step = since_configure;
    follow_stopwatches(first);
    if (!is_polled()) return;
    for (std::size_t index = 0; index < units_.size(); ++index) {
      for (std::size_t slot = 0; slot < setup_.units[index].counters.size(); ++slot) {
        emit(index, slot, first, std::nullopt);
      }
    }
  }

  /// Returns whether the unit shows that the array did any work.
  bool measure(std::size_t index, const UnitReading& before, const UnitReading& now) {
    UnitTally& unit = units_[index];
    const Rotation rotation(setup_.units[index]);
    const bool rotating = is_polled() && setup_.units[index].rotates();
    const std::uint64_t turn = rotating ? report_.window.polls - 1 : 0;
    bool is_work = false;
    for (std::size_t counter = 0; counter < unit.counters.size(); ++counter) {
      const bool zeroed = rotating && (turn == 0 || rotation.is_switched(counter, turn));
      const std::uint32_t increase = now.values[counter] - (zeroed ? 0 : before.values[counter]);
      const std::size_t slot = rotation.slot(counter, turn);
      unit.counters[counter] = {.slot = slot, .increase = increase};
      const bool changed_level = Cycles{increase} + unit.step.slack < unit.step.cycles;
      is_work |= increase != 0 && (changed_level || unit.slots[slot].shows_work);
    }
    return is_work && spoilt(index).empty();
  }

  void advance(const Reading& before, const Reading& now) {
    const HostStep host = host_step(before, now, log_.header().clock);
    bool is_work = false;
    for (std::size_t index = 0; index < units_.size(); ++index) {
      units_[index].step = step_of(before.units[index].timer, now.units[index].timer, host);
      is_work |= measure(index, before.units[index], now.units[index]);
    }
    if (is_work && !working_) note_work();
    working_ = is_work;
    for (std::size_t index = 0; index < units_.size(); ++index) {
      UnitTally& unit = units_[index];
      unit.window.add(unit.step, is_work);
      for (const CounterStep& counter : unit.counters) {
        const bool trusted = unit.slots[counter.slot].tally.add(counter.increase, unit.step, is_work);
        emit(index, counter.slot, now, trusted ? std::optional(counter.increase) : std::nullopt);
      }
    }
    follow_stopwatches(now);
  }

  void note_work() {
    for (UnitTally& unit : units_) {
      unit.window.phases.note_work(!has_worked_);
      for (SlotTally& slot : unit.slots) slot.tally.note_work(!has_worked_);
    }
    has_worked_ = true;
  }

  void follow_stopwatches(const Reading& reading) {
    auto tally = stopwatches_.begin();
    for (std::size_t index = 0; index < units_.size(); ++index) {
      const std::vector<std::uint32_t>& values = reading.units[index].values;
      for (std::size_t at = units_[index].counters.size(); at < values.size(); at += 2) {
        (tally++)->add(values[at], values[at + 1], units_[index].step.hides_wrap() && values[at] != 0);
      }
    }
  }

  void emit(std::size_t index, std::size_t slot_number, const Reading& reading, std::optional<std::uint32_t> increase) {
    const UnitTally& unit = units_[index];
    const SlotTally& slot = unit.slots[slot_number];
    if (!slot.shown || !spoilt(index).empty()) return;
    Sample sample = *slot.shown;
    sample.time = reading.began - origin_;
    sample.timer = reading.units[index].timer;
    sample.cycle = unit.window.phases.total().cycles;
    sample.value = slot.tally.running_count();
    sample.increase = increase;
    if (increase) sample.elapsed = unit.step.cycles;
    visit_(sample);
  }

  void conclude_count(const Placement& placement, Unit of_entry, EventCount& count) const {
    const std::optional<std::size_t> unit = setup_.find(placement.counting_unit(of_entry));
    if (placement.obstacle) {
      withhold(count, placement.obstacle->unarmed ? Standing::not_armed : Standing::not_measured,
               placement.obstacle->reason);
    } else if (!is_polled() && *placement.slot >= setup_.units[*unit].counters.size()) {
      withhold(count, Standing::not_measured,
               "there are more events than free counters; record, --duration and --watch rotate them");
    } else if (log_.disturbed()[*setup_.find(of_entry)]) {
      withhold(count, Standing::not_measured, disturbed_detail);
    } else if (!spoilt(*unit).empty()) {
      withhold(count, Standing::not_measured, spoilt(*unit));
    } else {
      units_[*unit].slots[*placement.slot].tally.conclude(units_[*unit].window, count);
    }
  }

  void conclude_run_timer(Tile core) {
    EventCount active;
    const std::optional<std::size_t> unit = setup_.find({core, Module::core});
    conclude_count({.slot = 0}, {core, Module::core}, active);
    if (active.value) report_.run_timers[core] = {Cycles{*active.value}, units_[*unit].counters.front().increase != 0};
  }

  void conclude() {
    bool rough = false;
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      if (!entries_[index]) continue;
      ProfileEntry& entry = report_.tiles[*entries_[index]];
      const std::optional<std::size_t> unit = setup_.find(entry.unit);
      if (unit && !log_.disturbed()[*unit]) units_[*unit].window.conclude(entry);
      for (std::size_t counter = 0; counter < entry.counters.size(); ++counter) {
        conclude_count(setup_.entries[index].placements[counter], entry.unit, entry.counters[counter]);
        rough |= entry.counters[counter].standing == Standing::estimated && is_brief(*unit);
      }
      derive_from_counts(entry, report_.clock);
    }
    for (const Tile core : setup_.run_timers) conclude_run_timer(core);
    for (StopwatchTally& tally : stopwatches_) {
      const std::optional<std::size_t> unit = setup_.find(setup_.entries[tally.stopwatch().entry].plan.unit);
      if (!unit || log_.disturbed()[*unit]) tally.disturb();
    }
    conclude_timings(setup_, stopwatches_, entries_, report_);
    report_.window.complete = log_.complete();
    if (rough) {
      report_.notes.emplace_back(
          "The counters saw activity in only a few turns of the rotation, so the estimates are rough. Lower "
          "interval_us, or measure for longer.");
    }
  }

  [[nodiscard]] bool is_brief(std::size_t unit) const {
    return has_worked_ && units_[unit].window.phases.working().steps <
                              rounds_for_confidence * Rotation(setup_.units[unit]).turns_in_round();
  }

  PollLogReader log_;
  const ProfileSetup& setup_;
  const SampleVisitor& visit_;
  ProfileReport report_;
  /// For each entry of the set-up, its position in the report.
  std::vector<std::optional<std::size_t>> entries_;
  std::vector<UnitTally> units_;
  std::vector<StopwatchTally> stopwatches_;
  Nanoseconds origin_;
  bool can_tell_rest_ = false;
  bool working_ = false;
  bool has_worked_ = false;
};

}  // namespace

ProfileReport read_poll_log(const SharedSource& source, const Context& context, const TileFilter& filter,
                            const SampleVisitor& visit) {
  return PollAnalysis(source, context, filter, visit).run();
}

}  // namespace aieutil::profile
