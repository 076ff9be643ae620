// From a plan to staged writes: which units, by which routes, into which buffers, and what starts them.
#include <algorithm>
#include <bit>
#include <deque>
#include <set>

#include "measure/trace/movers.hpp"
#include "measure/trace/route_layer.hpp"
#include "measure/trace/starter.hpp"
#include "measure/trace/trace_setup.hpp"
#include "measure/trace/unit_control.hpp"

namespace aieutil::trace_setup {
namespace {

/// XRT's, by `Module`.
constexpr std::array<std::uint8_t, 4> packet_types{0, 1, 3, 4};
constexpr std::string_view counters_instead = "'configure profile' measures with counters, which need no route";

/// A plan entry on its way to being a traced unit.
struct Candidate {
  const PlanEntry* entry = nullptr;
  bool left_alone = false;
  std::optional<EventId> host_event;
  std::optional<Sink> sink;
  bool to_mover = false;
  std::uint8_t packet_id = 0;

  [[nodiscard]] bool is_routed() const { return sink || to_mover; }
};

bool reuses_buffers(const TracePlan& plan, const TraceOptions& options, Diagnostics& diagnostics) {
  if (!plan.reuse_buffer) return false;
  if (options.offloaded && plan.periodic_offload) return true;
  diagnostics.warning({}, fmt::format("reuse_buffer is off: {}, so the trace ends when a buffer is full",
                                      plan.periodic_offload ? "only 'record' empties buffers during the run"
                                                            : "it needs periodic_offload"));
  return false;
}

/// What can be said of the routes from the design's metadata alone.
std::string outlook_for_routes(const Design& design) {
  if (!design.trace_channels.empty()) {
    return "each unit is taken to reach one of the design's trace channels with packet id 0, as in XRT";
  }
  const std::string no_buffer = "the design names no trace channel, so no buffer is set up";
  if (design.geometry.platform != Platform::versal)
    return no_buffer + ": the design must bring its own route and transfer";
  return no_buffer +
         ". A board will use the trace movers in the PL if the design was compiled with --event-trace-port=plio, and "
         "otherwise need --route";
}

class Builder {
 public:
  Builder(const TracePlan& plan, const Design& design, const TraceOptions& options, Staging& staging,
          Diagnostics& diagnostics)
      : plan_(plan),
        design_(design),
        options_(options),
        staging_(staging),
        diagnostics_(diagnostics),
        driver_(staging, staging.geometry()),
        router_(staging),
        switches_(staging, staging.geometry(),
                  [this](Tile tile) { return design_.partition.locate(tile.column) && !staging_.is_gated(tile); }),
        reuses_buffers_(reuses_buffers(plan, options, diagnostics)),
        sinks_(design, options.replaces, reuses_buffers_, staging) {}

  TraceSetup build() {
    for (const PlanEntry& entry : plan_.entries) admit(entry);
    if (staging_.knows_design()) {
      route();
    } else {
      assume_routes();
    }
    if (candidates_.empty()) diagnostics_.error({}, "no unit is left to trace");
    remarks_.report(diagnostics_);
    remarks_ = {};
    return diagnostics_.has_errors() ? TraceSetup{.geometry = staging_.geometry()} : program();
  }

 private:
  [[nodiscard]] bool is_set_up(Unit unit) {
    return staging_.read_field(unit.tile, driver_.layout(unit).trace_start()) != 0;
  }

  void admit(const PlanEntry& entry) {
    const Unit unit = entry.unit;
    if (!switches_.is_readable(unit.tile)) {
      return remarks_.skip(entry, design_.partition.locate(unit.tile.column)
                                      ? "the tile is clock-gated, since the design does not use it"
                                      : "the tile lies outside the design's partition");
    }
    const bool was_set_up = is_set_up(unit);
    if (was_set_up && !entry.named) {
      remarks_.add(Severity::note, entry,
                   "set up at compile time, and left as that; name the tile in a selector to trace other events");
      return candidates_.push_back({.entry = &entry, .left_alone = true});
    }
    if (!staging_.take(unit, ResourceKind::trace_unit) && !was_set_up) {
      return remarks_.skip(entry, "another program has reserved the trace unit");
    }
    const RoutedEvent host_event = router_.take_user_event(unit);
    if (!host_event.id) return remarks_.skip(entry, host_event.reason + ", and one is needed to stop it");
    candidates_.push_back({.entry = &entry, .host_event = host_event.id});
  }

  void route() {
    std::vector<Candidate*> unrouted;
    for (Candidate& candidate : candidates_) {
      if (switches_.is_unused(trace_port_of(candidate.entry->unit))) {
        unrouted.push_back(&candidate);
      } else {
        use_compiled_route(candidate);
      }
    }
    const std::string lack = options_.may_route && !unrouted.empty()
                                 ? lay_routes(unrouted)
                                 : "the design has no trace route from here; add --route to lay one through unused "
                                   "ports, or compile it with trace";
    for (const Candidate* candidate : unrouted) {
      if (!candidate->is_routed()) do_without_route(*candidate, lack);
    }
    // After an error they stay, so that it is the only one.
    if (std::ranges::any_of(candidates_, &Candidate::is_routed))
      std::erase_if(candidates_, std::not_fn(&Candidate::is_routed));
  }

  /// mlir-aie routes only the tiles that it is asked to, and mostly only their cores.
  void do_without_route(const Candidate& candidate, const std::string& lack) {
    const PlanEntry& entry = *candidate.entry;
    const auto partner = std::ranges::find_if(candidates_, [&](const Candidate& other) {
      return other.entry->unit.tile == entry.unit.tile && other.is_routed();
    });
    if (partner == candidates_.end()) {
      const bool is_swept_up =
          !entry.named && !options_.may_route && std::ranges::any_of(candidates_, &Candidate::is_routed);
      return is_swept_up ? remarks_.skip(entry, lack) : remarks_.add(Severity::error, entry, lack);
    }
    if (partner->entry->mode != TraceMode::event_pc || partner->left_alone) {
      return remarks_.add(Severity::warning, entry, "not traced: " + lack);
    }
    PlanEntry& moved = moved_entries_.emplace_back(entry);
    moved.unit = partner->entry->unit;
    partner->entry = &moved;
    remarks_.add(Severity::note, entry,
                 "only the core has a trace route, so its unit records these events, in place of program counters");
  }

  void use_compiled_route(Candidate& candidate) {
    const Unit unit = candidate.entry->unit;
    const CompiledRoute route = follow_compiled_route(unit, switches_, sinks_, staging_);
    const std::string problem = route.into_logic ? problem_in_logic(*route.into_logic) : route.problem;
    if (!problem.empty()) return remarks_.add(Severity::error, *candidate.entry, problem);
    if (route.sink) sinks_.take(*route.sink);
    candidate.sink = route.sink;
    candidate.to_mover = route.into_logic.has_value();
    if (candidate.to_mover && !staging_.has_device()) {
      remarks_.add(
          Severity::note, *candidate.entry,
          fmt::format("the trace route ends in the PL, below column {}; a board will use the xclbin's trace movers",
                      route.into_logic->column.value));
    }
    // The compiler's choice is kept if it passes: on a shared route another id might also reach other ends.
    const auto present = staging_.read_field(unit.tile, driver_.layout(unit).trace_packet_id());
    candidate.packet_id = static_cast<std::uint8_t>(
        bit(present).is_set(route.ids) ? present : static_cast<unsigned>(std::countr_zero(route.ids)));
  }

  std::string problem_in_logic(Tile above) {
    if (!staging_.has_device() && staging_.geometry().platform == Platform::versal) return "";
    if (!movers_) movers_ = find_movers(staging_, options_.replaces);
    if (movers_->obstacle.empty()) return "";
    return fmt::format("the compiled trace route ends in the PL, below column {}, but {}", above.column.value,
                       movers_->obstacle);
  }

  /// Returns the message for a unit that gets no route.
  std::string lay_routes(std::vector<Candidate*>& unrouted) {
    // An interface tile's trace port has the fewest ways out, so it chooses first.
    std::ranges::stable_sort(unrouted, {}, [](const Candidate* candidate) {
      return std::pair(candidate->entry->unit.module != Module::interface, candidate->entry->unit);
    });
    RouteLayer layer(design_.partition, switches_, sinks_, staging_);
    std::optional<AbsoluteRow> lowest;
    for (Candidate* candidate : unrouted) {
      const std::optional<RouteLayer::Destination> destination = layer.lay(candidate->entry->unit);
      const AbsoluteRow row = candidate->entry->unit.tile.row;
      if (!destination) lowest = std::min(lowest.value_or(row), row);
      if (!destination) continue;
      candidate->sink = destination->sink;
      candidate->packet_id = destination->packet_id;
      laid_.insert(destination->sink);
    }
    if (!lowest) return "";
    return fmt::format("no trace route can be laid: the design leaves no {}; {}", layer.lack_below(*lowest),
                       counters_instead);
  }

  void assume_routes() {
    for (const TraceChannel& channel : design_.trace_channels) {
      const Sink sink{channel.tile, channel.channel};
      const std::string obstacle = sinks_.obstacle(sink);
      if (obstacle.empty()) {
        sinks_.take(sink);
      } else {
        diagnostics_.warning({},
                             fmt::format("the design's trace channel {} is left out: {}", to_string(sink), obstacle));
      }
    }
    diagnostics_.note(
        {}, "without a device or the design's binary, trace routes cannot be checked; " + outlook_for_routes(design_));
  }

  TraceSetup program() {
    TraceSetup setup{.geometry = staging_.geometry()};
    if (plan_.periodic_offload) setup.offload_interval = plan_.offload_interval;
    HostEvents host_events;
    for (const Candidate& candidate : candidates_) {
      if (!candidate.left_alone) host_events.emplace(candidate.entry->unit, *candidate.host_event);
    }
    // The start comes first, since it cannot do without the counters and channels that the slots compete for.
    Starter starter(plan_, design_, router_, staging_, diagnostics_);
    if (!starter.prepare(host_events)) return setup;
    create_buffers(setup);
    for (const Candidate& candidate : candidates_) {
      setup.units.push_back(candidate.left_alone ? adopt(candidate.entry->unit, candidate.sink)
                                                 : program_unit(candidate, starter));
      setup.units.back().to_mover = candidate.to_mover;
    }
    if (!setup.movers.empty()) adopt_senders_to_movers(setup.units);
    for (TraceStream& stream : setup.streams) {
      stream.laid = laid_.contains(stream.sink);
      adopt_other_senders(stream.sink, setup.units);
    }
    std::ranges::sort(setup.units, {}, [](const StreamUnit& unit) { return unit.traced.unit; });
    starter.fire();
    stop_on_undo(host_events);
    remarks_.report(diagnostics_);
    return setup;
  }

  void create_buffers(TraceSetup& setup) {
    const std::vector<TraceMover> movers = movers_ ? movers_->movers : std::vector<TraceMover>{};
    if (sinks_.taken_count() + movers.size() == 0) return;
    const std::uint64_t bytes =
        bytes_per_stream(plan_.buffer_bytes, sinks_.taken_count() + movers.size(), diagnostics_);
    setup.streams = sinks_.start_transfers(bytes);
    for (const TraceMover& mover : movers) {
      const MoverBuffer buffer = staging_.create_buffer(mover, bytes);
      setup.movers.push_back({.mover = mover,
                              .buffer = buffer.id,
                              .address = buffer.address,
                              .bytes = bytes,
                              .circular = reuses_buffers_ && mover.may_circle});
    }
    if (reuses_buffers_ && !std::ranges::all_of(movers, &TraceMover::may_circle)) {
      diagnostics_.warning({}, "reuse_buffer is off for trace movers of version 1.0, which end when a buffer is full");
    }
  }

  StreamUnit program_unit(const Candidate& candidate, const Starter& starter) {
    const PlanEntry& entry = *candidate.entry;
    const Unit unit = entry.unit;
    if (is_set_up(unit)) take_over(candidate);
    TracedUnit traced{.unit = unit,
                      .mode = entry.mode,
                      .slots = fill_slots(entry, plan_.keep_alive, design_.ports, router_, staging_, remarks_),
                      .metric_set = entry.metric_set};
    driver_.set_trace_packet(unit, {candidate.packet_id, packet_types.at(static_cast<std::size_t>(unit.module))});
    driver_.set_trace_control(unit, starter.start_of(unit), starter.stop_of(unit), entry.mode);
    return {.traced = std::move(traced),
            .sink = candidate.sink,
            .host_event = candidate.host_event,
            .registers = read_unit_registers(unit, staging_, staging_.geometry())};
  }

  void take_over(const Candidate& candidate) {
    const Unit unit = candidate.entry->unit;
    if (driver_.trace_state(unit) == TraceState::idle) return;
    remarks_.add(Severity::warning, *candidate.entry,
                 "the trace that was set up at compile time is already running; it is stopped, and its last packets "
                 "will show as a leftover or a first run");
    driver_.set_trace_start(unit, event_none);
    driver_.set_trace_stop(unit, *candidate.host_event);
    driver_.generate(unit, *candidate.host_event);
  }

  StreamUnit adopt(Unit unit, std::optional<Sink> sink) {
    return {.traced = read_back_unit(unit, staging_, staging_.geometry()),
            .sink = sink,
            .left_alone = true,
            .registers = read_unit_registers(unit, staging_, staging_.geometry())};
  }

  /// Units that were set up at compile time send to the same buffer, whether or not the plan mentions them.
  void adopt_other_senders(Sink sink, std::vector<StreamUnit>& units) {
    if (!staging_.knows_design()) return;
    for (const Unit unit : units_feeding(sink, switches_, staging_.geometry())) {
      const auto is_known = [&](const StreamUnit& known) { return known.traced.unit == unit; };
      if (std::ranges::none_of(units, is_known) && is_set_up(unit)) units.push_back(adopt(unit, sink));
    }
    // Ending the transfer takes a unit that the host can make send a packet.
    const auto can_send = [&](const StreamUnit& unit) { return unit.sink == sink && unit.host_event; };
    for (StreamUnit& unit : units) {
      if (unit.sink == sink && std::ranges::none_of(units, can_send)) {
        unit.host_event = router_.take_user_event(unit.traced.unit).id;
      }
    }
  }

  /// Every mover is started, so every unit arrives that was set up at compile time and has a route into the PL.
  void adopt_senders_to_movers(std::vector<StreamUnit>& units) {
    const Geometry& geometry = staging_.geometry();
    std::set<Unit> known;
    for (const StreamUnit& unit : units) known.insert(unit.traced.unit);
    for (unsigned index = 0; index < unsigned{geometry.columns} * geometry.rows; ++index) {
      const Tile tile = tile_at(index / geometry.rows, index % geometry.rows);
      for (const Module module : modules_of(geometry.kind_of(tile))) {
        const Unit unit{tile, module};
        if (!switches_.is_readable(tile) || known.contains(unit) || !is_set_up(unit)) continue;
        if (!follow_compiled_route(unit, switches_, sinks_, staging_).into_logic) continue;
        units.emplace_back(adopt(unit, std::nullopt)).to_mover = true;
      }
    }
  }

  /// Undoing runs backwards: first every unit loses its start event, and only then is each stopped.
  void stop_on_undo(const HostEvents& units) {
    for (const auto& [unit, event] : units) {
      staging_.on_undo({.tile = unit.tile, .offset = driver_.layout(unit).event_generate(), .value = event.value});
    }
    for (const auto& [unit, event] : units) {
      const RegisterField start = driver_.layout(unit).trace_start();
      const Field stop = driver_.layout(unit).trace_stop().field;
      staging_.on_undo({.tile = unit.tile,
                        .offset = start.offset,
                        .mask = start.field.mask() | stop.mask(),
                        .value = stop.put(event.value)});
    }
  }

  const TracePlan& plan_;
  const Design& design_;
  const TraceOptions& options_;
  Staging& staging_;
  Diagnostics& diagnostics_;
  Driver driver_;
  EventRouter router_;
  SwitchMap switches_;
  bool reuses_buffers_;
  Sinks sinks_;
  /// Looked for when a route leads into the PL.
  std::optional<FreeMovers> movers_;
  Remarks remarks_;
  std::vector<Candidate> candidates_;
  std::deque<PlanEntry> moved_entries_;
  std::set<Sink> laid_;
};

}  // namespace

TraceSetup set_up(const TracePlan& plan, const Design& design, const TraceOptions& options, Staging& staging,
                  Diagnostics& diagnostics) {
  return Builder(plan, design, options, staging, diagnostics).build();
}

}  // namespace aieutil::trace_setup
