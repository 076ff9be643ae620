// The two timing sets. Both stop a counter of cycles at a port's n-th word. A latency's two ends start together, by
// a broadcast; a byte count starts at its port's first word.
#include <algorithm>

#include "base/text.hpp"
#include "measure/profile/counter_stager.hpp"
#include "model/activity.hpp"

namespace aieutil::profile {
namespace {

constexpr unsigned combo_inputs_needed = 4;

class StopwatchSetup {
 public:
  StopwatchSetup(const ProfilePlan& plan, CounterStager& stager, ProfileSetup& setup)
      : plan_(plan), stager_(stager), driver_(stager.driver), setup_(setup) {}

  void add_transfers(Diagnostics& diagnostics) {
    for (std::size_t entry = 0; entry < plan_.entries.size(); ++entry) {
      const std::optional<std::uint64_t> bytes = plan_.entries[entry].bytes;
      if (!bytes) continue;
      const unsigned word_bytes = driver_.geometry().traits().stream_word_bytes;
      const std::uint64_t words = words_for(*bytes, word_bytes);
      if (words > UINT32_MAX) {
        obstruct(entry, fmt::format("a counter cannot hold {} GiB or more", 4 * word_bytes));
      } else if (reserve({.entry = entry, .words = static_cast<std::uint32_t>(words)}, true) &&
                 words * word_bytes != *bytes) {
        diagnostics.note(plan_.entries[entry].origin,
                         fmt::format("a port moves whole words, so the count of {} is rounded up to {}",
                                     count_of(*bytes, "byte"), format_count(words * word_bytes)));
      }
    }
  }

  void add_latencies() {
    std::map<std::size_t, std::uint32_t> ends;
    for (const LatencyPair& pair : plan_.latencies)
      ends[pair.source] = ends[pair.destination] = std::max(pair.word, 1U);
    const bool is_too_late = !ends.empty() && !setup_.delayed && has_graph_started();
    for (const auto& [entry, word] : ends) {
      if (is_too_late) {
        obstruct(entry, too_late_for_latency);
      } else {
        reserve({.entry = entry, .words = word}, word > 1 || setup_.delayed);
      }
    }
  }

  void start() {
    const Broadcast signal = setup_.delayed ? signal_iteration() : signal_latencies();
    for (const Stopwatch& stopwatch : reserved_) {
      const auto seen = signal.events.find(unit_of(stopwatch));
      if (seen == signal.events.end() && (is_latency(stopwatch) || setup_.delayed)) {
        obstruct(stopwatch.entry, signal.reason);
      } else if (is_latency(stopwatch)) {
        wire(stopwatch, seen->second, seen->second);
      } else {
        start_transfer(stopwatch, setup_.delayed ? std::optional(seen->second) : std::nullopt);
      }
    }
    if (launch_) driver_.generate(launch_->first, launch_->second);
  }

 private:
  [[nodiscard]] Unit unit_of(const Stopwatch& stopwatch) const { return plan_.entries[stopwatch.entry].unit; }

  [[nodiscard]] bool is_latency(const Stopwatch& stopwatch) const { return !plan_.entries[stopwatch.entry].bytes; }

  [[nodiscard]] bool has_raised(Tile tile, std::string_view name) const {
    const Unit core{tile, Module::core};
    return stager_.staging.read_field(tile, driver_.layout(core).sticky_bit(driver_.events(core).id_of(name))) != 0;
  }

  [[nodiscard]] bool is_running(Tile tile) const {
    if (stager_.staging.is_gated(tile)) return false;
    const std::uint32_t status = stager_.staging.read(tile, core_registers_of(driver_.geometry().generation).status);
    return CoreRegisters::enabled.is_set(status) && !CoreRegisters::done.is_set(status) && has_raised(tile, "ACTIVE");
  }

  [[nodiscard]] bool is_sending(Tile interface) const {
    const Geometry& geometry = driver_.geometry();
    if (!geometry.has_interface_dma(interface.column)) return false;
    const DmaRegisters& dma = driver_.dma(interface);
    for (DmaChannel channel{.direction = DmaDirection::mm2s}; channel.number < dma.channels; ++channel.number) {
      const status::ChannelState state{.channel = channel,
                                       .status = stager_.staging.read(interface, dma.status(channel).offset)};
      if (channel_view(geometry, interface, state).activity != status::ChannelActivity::idle) return true;
    }
    return false;
  }

  /// A Ryzen AI design's cores run from its load on, but no word moves until the first job.
  [[nodiscard]] bool has_graph_started() const {
    const auto runs = [&](Tile tile) { return is_running(tile); };
    if (!stager_.staging.has_device() || std::ranges::none_of(plan_.cores, runs)) return false;
    const auto has_worked = [&](Tile tile) {
      return is_running(tile) && (has_raised(tile, "INSTR_CALL") || has_raised(tile, "INSTR_LOCK_RELEASE_REQ"));
    };
    const auto has_job = [&](const LatencyPair& pair) { return is_sending(plan_.entries[pair.source].unit.tile); };
    return driver_.geometry().platform != Platform::ryzen_ai || std::ranges::any_of(plan_.cores, has_worked) ||
           std::ranges::any_of(plan_.latencies, has_job);
  }

  bool obstruct(std::size_t entry, std::string_view reason) {
    setup_.entries[entry].obstacle = Obstacle{.reason = std::string(reason)};
    return false;
  }

  bool reserve(Stopwatch stopwatch, bool counts_words) {
    const PlanEntry& entry = plan_.entries[stopwatch.entry];
    const auto watched =
        std::ranges::find_if(entry.events, [](const PlannedEvent& event) { return event.port.has_value(); });
    if (watched == entry.events.end()) return obstruct(stopwatch.entry, "it names no port");
    const EventId planned = driver_.events(entry.unit).port(PortState::running, 0);
    const RoutedEvent running =
        stager_.route(entry.unit, {.source = entry.unit.module, .id = planned, .port = watched->port});
    if (!running.id) return obstruct(stopwatch.entry, running.reason);
    const std::optional<std::uint8_t> cycles = stager_.staging.take(entry.unit, ResourceKind::counter);
    if (counts_words) stopwatch.word_counter = stager_.staging.take(entry.unit, ResourceKind::counter);
    if (!cycles || (counts_words && !stopwatch.word_counter)) {
      const bool could_take_fewer = is_latency(stopwatch) && counts_words;
      return obstruct(
          stopwatch.entry,
          fmt::format("too few counters are free in its tile{}",
                      could_take_fewer ? "; an end takes two, or one if it times the first word from the start" : ""));
    }
    stopwatch.cycle_counter = *cycles;
    stopwatch.running = *running.id;
    reserved_.push_back(stopwatch);
    return true;
  }

  [[nodiscard]] std::vector<Unit> units_to_signal() const {
    std::vector<Unit> units;
    for (const Stopwatch& stopwatch : reserved_) {
      if (is_latency(stopwatch) || setup_.delayed) units.push_back(unit_of(stopwatch));
    }
    return units;
  }

  Broadcast signal_latencies() {
    const std::vector<Unit> units = units_to_signal();
    if (units.empty()) return {};
    const RoutedEvent event = stager_.router.take_user_event(units.front());
    if (!event.id) return {.reason = event.reason};
    launch_ = {units.front(), *event.id};
    return stager_.router.broadcast(units.front(), *event.id, units);
  }

  /// The compiler raises INSTR_EVENT_0 once in each iteration.
  Broadcast signal_iteration() {
    if (reserved_.empty()) return {};
    if (!plan_.iteration_tile || stager_.staging.is_gated(*plan_.iteration_tile)) {
      return {.reason = "no core is known to count the graph's iterations on"};
    }
    const Unit core{*plan_.iteration_tile, Module::core};
    const std::optional<std::uint8_t> counter = stager_.staging.take(core, ResourceKind::counter);
    if (!counter) return {.reason = to_string(core) + " has no free counter for the graph's iterations"};
    const EventId iteration = driver_.events(core).id_of("INSTR_EVENT_0");
    driver_.set_counter_threshold(core, *counter, *plan_.start_iteration);
    stager_.start_counter(core, *counter, {.start = iteration, .stop = iteration});
    return stager_.router.broadcast(core, driver_.events(core).counter(*counter), units_to_signal());
  }

  /// Started by the port itself, the counter would start again with the word after the last. The state machine behind
  /// the fourth combo event passes only the first: its inputs A and B arm it, C fires it and D disarms it.
  void start_transfer(const Stopwatch& stopwatch, std::optional<EventId> iteration) {
    const Unit unit = unit_of(stopwatch);
    for (unsigned input = 0; input < combo_inputs_needed; ++input) {
      if (stager_.staging.take(unit, ResourceKind::combo)) continue;
      obstruct(stopwatch.entry, "its tile's combo events are in use");
      return;
    }
    const RoutedEvent arm = iteration ? RoutedEvent{.id = iteration} : stager_.router.take_user_event(unit);
    if (!arm.id) {
      obstruct(stopwatch.entry, arm.reason);
      return;
    }
    const EventTable& events = driver_.events(unit);
    driver_.set_combo(unit, 0, *arm.id, ComboOperation::either, iteration ? event_true : *arm.id);
    driver_.set_combo(unit, 1, stopwatch.running, ComboOperation::either, events.counter(*stopwatch.word_counter));
    wire(stopwatch, events.combo(3), *arm.id);
    if (iteration) return;
    driver_.generate(unit, *arm.id);
    driver_.generate(unit, *arm.id);
  }

  void wire(const Stopwatch& stopwatch, EventId start, EventId zero_words) {
    const Unit unit = unit_of(stopwatch);
    const ModuleRegisters& layout = driver_.layout(unit);
    EventId stop = stopwatch.running;
    if (const std::optional<std::uint8_t> words = stopwatch.word_counter) {
      driver_.set_counter_threshold(unit, *words, stopwatch.words);
      stager_.start_counter(unit, *words, {.start = stopwatch.running, .stop = stopwatch.running, .reset = zero_words});
      stager_.expect(unit, layout.counter_start(*words));
      stop = driver_.events(unit).counter(*words);
    } else {
      const RegisterField passed = layout.sticky_bit(stopwatch.running);
      stager_.staging.write(unit.tile, passed.offset, passed.field.mask());
    }
    stager_.start_counter(unit, stopwatch.cycle_counter, {.start = start, .stop = stop});
    stager_.expect(unit, layout.counter_start(stopwatch.cycle_counter));
    stager_.expect(unit, layout.counter_stop(stopwatch.cycle_counter));
    stager_.counting(unit).stopwatches.push_back(stopwatch);
  }

  const ProfilePlan& plan_;
  CounterStager& stager_;
  Driver& driver_;
  ProfileSetup& setup_;
  std::vector<Stopwatch> reserved_;
  /// The event that starts the latencies, once all of their ends are ready.
  std::optional<std::pair<Unit, EventId>> launch_;
};

}  // namespace

void set_up_stopwatches(const ProfilePlan& plan, CounterStager& stager, ProfileSetup& setup, Diagnostics& diagnostics) {
  StopwatchSetup stopwatches(plan, stager, setup);
  stopwatches.add_latencies();
  stopwatches.add_transfers(diagnostics);
  stopwatches.start();
}

}  // namespace aieutil::profile
