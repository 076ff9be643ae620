#include "analysis/diagnosis/wait_graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/progress.hpp"

namespace aieutil::diagnosis {
namespace {

using status::ChannelActivity;
using status::ChannelState;
using status::CoreActivity;
using status::TileState;

/// How well the registers support a wait. Of those that an actor may have, only the best supported are kept.
enum class Support : std::uint8_t { none, last_resort, ended, possible, likely, needed };

class WaitGraphBuilder {
 public:
  WaitGraphBuilder(const status::ArraySnapshot& after, const status::Routes& routes, const Design& design,
                   const Dataflow& flow, const Insight* insight = nullptr)
      : snapshot_(after), geometry_(after.geometry), design_(design), flow_(flow), insight_(insight) {
    for (const TileState& state : after.tiles) add_actors(state);
    for (StageIndex stage = 0; stage < flow.stages().size(); ++stage) {
      if (flow[stage].is_port()) add_port(stage);
    }
    for (const status::Connection& connection : routes.connections) {
      const std::optional<ActorIndex> from = actor_at(connection.from);
      const std::optional<ActorIndex> to = actor_at(connection.to);
      if (from) facts_[*from].streams.push_back({.connection = connection, .peer = to, .sends = true});
      if (to) facts_[*to].streams.push_back({.connection = connection, .peer = from});
    }
  }

  WaitGraph build(const status::ArraySnapshot& before) {
    for (ActorIndex actor = 0; actor < graph_.size(); ++actor) {
      const TileState* state = facts_[actor].tile;
      if (graph_[actor].kind == ActorKind::port) {
        examine_port(actor, before);
      } else if (stood_still(before, *state)) {
        graph_[actor].kind == ActorKind::core ? examine_core(actor) : examine_channel(actor);
      }
    }
    return std::move(graph_);
  }

 private:
  struct Stream {
    status::Connection connection;
    /// Nothing if that end was not read.
    std::optional<ActorIndex> peer;
    bool sends = false;
  };

  struct Facts {
    const TileState* tile = nullptr;
    /// Also of a port that has a DMA.
    const ChannelState* channel = nullptr;
    std::vector<Stream> streams;
    Support support = Support::none;
  };

  [[nodiscard]] std::string lock_text(const std::optional<TileLock>& lock, Tile tile) const {
    if (!lock) return "a lock of " + to_string(tile);
    const std::string place = fmt::format("lock {} of {}", lock->number, to_string(lock->tile));
    const Tile own = tile_at(lock->tile.column.value - design_.partition.first.value, lock->tile.row.value);
    const std::string name = lock_name(design_, own, lock->number);
    return name.empty() ? place : fmt::format("{}, {}", name, place);
  }

  void add(TilePort key, Actor actor, Facts facts) {
    if (facts.channel != nullptr) actor.channel = facts.channel->channel;
    index_[key] = graph_.size();
    graph_.push_back(std::move(actor));
    facts_.push_back(std::move(facts));
  }

  static TilePort core_key(Tile tile) { return {tile, slave_port(PortKind::core, 0)}; }

  void add_actors(const TileState& state) {
    const Tile tile = state.tile;
    const TileKind kind = geometry_.kind_of(tile);
    if (const std::optional<StageIndex> kernel = flow_.kernel_at(tile); kernel && state.core) {
      add(core_key(tile), {.tile = tile, .stage = kernel, .name = flow_[*kernel].name}, {.tile = &state});
    }
    if (kind == TileKind::interface) return;
    for (const ChannelState& channel : state.channels) {
      const TilePort end{tile, port_of(geometry_.generation, kind, channel.channel)};
      const std::optional<StageIndex> owner = flow_.owner_of(end);
      if (!owner && channel_view(geometry_, tile, channel).activity == ChannelActivity::idle) continue;
      const bool in_buffer = owner && flow_[*owner].kind == StageKind::buffer;
      const std::string home = in_buffer ? to_string(flow_[*owner]) : to_string(tile);
      add(end,
          {.kind = ActorKind::channel,
           .tile = tile,
           .stage = owner,
           .name = to_string(channel.channel) + " of " + home},
          {.tile = &state, .channel = &channel});
    }
  }

  void add_port(StageIndex stage) {
    const Stage& port = flow_[stage];
    Facts facts{.tile = snapshot_.find(port.tile)};
    const auto is_plio = [&](const DesignPort& known) {
      return known.tile == port.tile && known.stream == port.stream && known.type == PortType::plio;
    };
    if (facts.tile != nullptr && std::ranges::none_of(design_.ports, is_plio)) {
      for (const ChannelState& channel : facts.tile->channels) {
        if (port_of(geometry_.generation, TileKind::interface, channel.channel) == port.stream)
          facts.channel = &channel;
      }
    }
    add({port.tile, port.stream}, {.kind = ActorKind::port, .tile = port.tile, .stage = stage, .name = port.name},
        facts);
  }

  [[nodiscard]] std::optional<ActorIndex> actor_at(TilePort end) const {
    const auto found = index_.find(end.port.kind == PortKind::core ? core_key(end.tile) : end);
    return found == index_.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] ChannelActivity channel_activity(ActorIndex actor) const {
    return channel_view(geometry_, graph_[actor].tile, *facts_[actor].channel).activity;
  }
  [[nodiscard]] CoreActivity core_activity(ActorIndex actor) const { return activity_of(*facts_[actor].tile->core); }

  /// The channels of a tile that have a task or a stream.
  [[nodiscard]] std::vector<ActorIndex> channels_of(Tile tile) const {
    std::vector<ActorIndex> channels;
    for (auto at = index_.lower_bound({tile, {}}); at != index_.end() && at->first.tile == tile; ++at) {
      if (graph_[at->second].kind == ActorKind::channel) channels.push_back(at->second);
    }
    return channels;
  }

  /// Whether a receiver would take a word now.
  [[nodiscard]] bool is_ready(const Stream& stream) const {
    if (!stream.peer || graph_[*stream.peer].kind == ActorKind::port) return false;
    if (graph_[*stream.peer].kind == ActorKind::core) {
      const std::uint32_t reading = CoreRegisters::stream_in_stall.get(facts_[*stream.peer].tile->core->status);
      return stream.connection.to.port.number < 2 && bit(stream.connection.to.port.number).is_set(reading);
    }
    const ChannelActivity activity = channel_activity(*stream.peer);
    return activity != ChannelActivity::idle && activity != ChannelActivity::waits_for_lock;
  }

  void may_wait(ActorIndex actor, ActorIndex helper, Support support, std::string through) {
    Actor& waiter = graph_[actor];
    waiter.condition = Condition::waiting;
    waiter.helpers.push_back(helper);
    if (support == Support::none || support < facts_[actor].support) return;
    if (support > facts_[actor].support) waiter.waits.clear();
    facts_[actor].support = support;
    waiter.waits.push_back({.on = helper, .through = std::move(through)});
  }

  void settle(ActorIndex actor, Condition condition, std::string reason) {
    graph_[actor].condition = condition;
    graph_[actor].reason = std::move(reason);
  }

  void wait_outside_if_alone(ActorIndex actor, const std::string& reason) {
    if (graph_[actor].waits.empty()) settle(actor, Condition::waits_outside, reason);
  }

  /// A sender waits for the receivers that are not ready, and is moving if all are. `ports` has a bit for each port
  /// number that is stalled.
  void wait_on_stream(ActorIndex actor, bool sends, std::uint32_t ports = UINT32_MAX) {
    bool is_routed = false;
    for (const Stream& stream : facts_[actor].streams) {
      const SwitchPort own = (sends ? stream.connection.from : stream.connection.to).port;
      if (stream.sends != sends || !bit(own.number % 32U).is_set(ports)) continue;
      is_routed = true;
      if (!stream.peer) graph_[actor].open_to_outside = true;
      if (stream.peer && !(sends && is_ready(stream))) may_wait(actor, *stream.peer, Support::needed, "the stream");
      if (sends && stream.connection.some_packets) graph_[actor].open_to_outside = true;
    }
    if (!is_routed) return settle(actor, Condition::waits_outside, std::string(unrouted_stream));
    if (insight_ != nullptr) wait_outside_if_alone(actor, "a branch of its stream that leads nowhere");
  }

  [[nodiscard]] Support support_for_core(ActorIndex core, Support if_waiting) const {
    const CoreActivity activity = core_activity(core);
    if (activity == CoreActivity::halted) return Support::likely;
    return activity == CoreActivity::done ? Support::ended : if_waiting;
  }

  void wait_on_cascade(ActorIndex actor, bool writes) {
    const Tile tile = graph_[actor].tile;
    const bool snakes = geometry_.traits().mirrors_even_rows;
    for (const StageIndex kernel : flow_.neighbours_of(*graph_[actor].stage)) {
      const Tile other = flow_[kernel].tile;
      const std::optional<ActorIndex> core = actor_at(core_key(other));
      if (!core) continue;
      // Later generations also pass a cascade south; the first passes it north, at the end of a row.
      const bool is_downstream = other.row == tile.row ? (other.column > tile.column) == geometry_.memory_is_east(tile)
                                                       : (other.row < tile.row) != snakes;
      const bool is_usual = other.row == tile.row || !snakes;
      if (is_downstream != writes) continue;
      may_wait(actor, *core, support_for_core(*core, is_usual ? Support::likely : Support::possible), "the cascade");
    }
    wait_outside_if_alone(actor, "a cascade with no kernel at its other end");
  }

  [[nodiscard]] Support support_for_channel(ActorIndex channel) const {
    const ChannelActivity activity = channel_activity(channel);
    if (activity == ChannelActivity::idle) return Support::ended;
    // Such a channel itself waits for a core, so it holds up only one that wants more buffers than there are.
    if (activity == ChannelActivity::waits_for_lock) return Support::last_resort;
    switch (supply_of(geometry_, *facts_[channel].tile, *facts_[channel].channel)) {
      case Supply::missing: return Support::needed;
      case Supply::unknown: return Support::likely;
      case Supply::available: return Support::last_resort;
      case Supply::unrelated: break;
    }
    return Support::none;
  }

  void wait_on_known_lock(ActorIndex actor, TileLock lock) {
    const std::string through = lock_text(lock, lock.tile);
    graph_[actor].lock = lock;
    for (ActorIndex other = 0; other < graph_.size(); ++other) {
      const Tile tile = graph_[other].tile;
      if (other == actor) continue;
      if (const ChannelState* channel = facts_[other].channel) {
        if (!may_give(geometry_, tile, *channel, lock)) continue;
        const ChannelActivity activity = channel_activity(other);
        may_wait(actor, other,
                 activity == ChannelActivity::waits_for_lock ? Support::possible
                 : activity == ChannelActivity::idle         ? Support::likely
                                                             : Support::needed,
                 through);
      } else if (const auto core = insight_->find(tile); core != insight_->end()) {
        const bool reaches = std::ranges::count(status::cores_reaching(geometry_, lock.tile), tile) > 0;
        if (std::ranges::count(core->second.released, lock) > 0) {
          may_wait(actor, other, Support::needed, through);
        } else if (core->second.may_release_others && reaches) {
          may_wait(actor, other, Support::last_resort, through);
        }
      }
    }
    wait_outside_if_alone(actor, through + ", which nothing else releases");
  }

  void wait_on_lock(ActorIndex actor) {
    if (insight_ != nullptr) {
      if (const auto& lock = insight_->at(graph_[actor].tile).awaited) return wait_on_known_lock(actor, *lock);
    }
    const Tile tile = graph_[actor].tile;
    const std::optional<Tile> memory = status::awaited_memory(geometry_, tile, *facts_[actor].tile->core);
    if (!memory) return settle(actor, Condition::waits_outside, "a lock beyond the edge of the array");
    const bool has_own_kernel = *memory != tile && flow_.kernel_at(*memory);
    for (const ActorIndex channel : channels_of(*memory)) {
      // The channels of a neighbour with a kernel most likely serve that kernel.
      const Support support =
          std::min(support_for_channel(channel), has_own_kernel ? Support::possible : Support::needed);
      may_wait(actor, channel, support, lock_text(lock_given(geometry_, *memory, *facts_[channel].channel), *memory));
    }
    for (const Tile other : status::cores_reaching(geometry_, *memory)) {
      const std::optional<ActorIndex> core = actor_at(core_key(other));
      if (!core || other == tile) continue;
      const Support support = support_for_core(*core, other == *memory ? Support::likely : Support::possible);
      may_wait(actor, *core, support, lock_text(std::nullopt, *memory));
    }
    // The host releases the locks of run-time parameters.
    graph_[actor].open_to_outside = facts_[actor].support <= Support::ended;
    wait_outside_if_alone(actor, lock_text(std::nullopt, *memory) + " that no kernel or DMA channel releases");
  }

  void examine_core(ActorIndex actor) {
    const std::uint32_t bits = facts_[actor].tile->core->status;
    const CoreActivity activity = core_activity(actor);
    graph_[actor].has_unfinished_work =
        activity == CoreActivity::writes_stream || activity == CoreActivity::writes_cascade;
    graph_[actor].never_delivered = never_raised(geometry_.generation, *facts_[actor].tile,
                                                 {"INSTR_LOCK_RELEASE_REQ", "INSTR_STREAM_PUT", "INSTR_CASCADE_PUT"});
    switch (activity) {
      case CoreActivity::executing: return;
      case CoreActivity::off: return settle(actor, Condition::not_started, "the host, which has not started it");
      case CoreActivity::done: return settle(actor, Condition::ended, "nothing: it has finished");
      case CoreActivity::halted:
        return settle(
            actor, Condition::halted,
            CoreRegisters::debug_halt.is_set(bits) ? "nothing: a debugger halted it" : "nothing: an error halted it");
      case CoreActivity::waits_for_lock: return wait_on_lock(actor);
      case CoreActivity::reads_stream: return wait_on_stream(actor, false, CoreRegisters::stream_in_stall.get(bits));
      case CoreActivity::writes_stream: return wait_on_stream(actor, true, CoreRegisters::stream_out_stall.get(bits));
      case CoreActivity::reads_cascade: return wait_on_cascade(actor, false);
      case CoreActivity::writes_cascade: return wait_on_cascade(actor, true);
    }
  }

  void wait_on_descriptor_lock(ActorIndex actor) {
    const Tile tile = graph_[actor].tile;
    const std::optional<TileLock> lock = lock_taken(geometry_, tile, *facts_[actor].channel);
    if (insight_ != nullptr && lock) return wait_on_known_lock(actor, *lock);
    const std::string through = lock_text(lock, tile);
    const bool has_cores = geometry_.kind_of(tile) == TileKind::core;
    for (const unsigned column : {tile.column.value - 1U, 0U + tile.column.value, tile.column.value + 1U}) {
      if (has_cores && column != tile.column.value) continue;
      for (const ActorIndex other : channels_of(tile_at(column, tile.row.value))) {
        const ChannelState& channel = *facts_[other].channel;
        const bool is_partner =
            lock ? may_give(geometry_, graph_[other].tile, channel, *lock)
                 : column == tile.column.value && channel.channel.direction != facts_[actor].channel->channel.direction;
        if (other == actor || !is_partner) continue;
        // A partner that itself waits for a lock has most likely given its share already.
        const bool is_likely = lock && channel_activity(other) != ChannelActivity::waits_for_lock;
        may_wait(actor, other, is_likely ? Support::needed : Support::possible, through);
      }
    }
    for (const Tile other : has_cores ? status::cores_reaching(geometry_, tile) : std::vector<Tile>{}) {
      const std::optional<ActorIndex> core = actor_at(core_key(other));
      if (core) may_wait(actor, *core, other == tile ? Support::likely : Support::possible, through);
    }
    wait_outside_if_alone(actor, through + ", which no kernel or DMA channel releases");
  }

  void examine_channel(ActorIndex actor) {
    const ChannelState& channel = *facts_[actor].channel;
    const bool sends = channel.channel.direction == DmaDirection::mm2s;
    switch (channel_activity(actor)) {
      case ChannelActivity::idle: return settle(actor, Condition::ended, "nothing: it has no task");
      case ChannelActivity::starting: return;
      case ChannelActivity::waits_for_lock:
        graph_[actor].has_unfinished_work = !sends;
        return wait_on_descriptor_lock(actor);
      case ChannelActivity::running:
        if (geometry_.traits().has_dma_tasks) return;
        [[fallthrough]];
      case ChannelActivity::waits_for_stream:
        graph_[actor].has_unfinished_work = sends || channel.write_count.value_or(0) > 0;
        return wait_on_stream(actor, sends);
    }
  }

  /// Nothing if neither a watch on the port nor a receiving channel's count of words can tell.
  [[nodiscard]] std::optional<bool> has_moved_words(ActorIndex actor, const status::ArraySnapshot& before) const {
    const Stage& port = flow_[*graph_[actor].stage];
    const auto watched =
        std::ranges::find(snapshot_.ports, TilePort{port.tile, port.stream}, &status::PortActivity::port);
    if (watched != snapshot_.ports.end()) return watched->moved;
    std::optional<ActorIndex> receiver = actor;
    if (port.kind == StageKind::input)
      receiver = facts_[actor].streams.empty() ? std::nullopt : facts_[actor].streams.front().peer;
    const ChannelState* now = receiver ? facts_[*receiver].channel : nullptr;
    const TileState* tile_before = receiver ? before.find(graph_[*receiver].tile) : nullptr;
    if (now == nullptr || !now->write_count || tile_before == nullptr) return std::nullopt;
    const auto then = std::ranges::find(tile_before->channels, now->channel, &ChannelState::channel);
    return then == tile_before->channels.end() ? std::nullopt : std::optional(then->write_count != now->write_count);
  }

  void examine_port(ActorIndex actor, const status::ArraySnapshot& before) {
    if (insight_ != nullptr && facts_[actor].channel != nullptr) {
      if (channel_activity(actor) != ChannelActivity::idle) return examine_channel(actor);
      return settle(actor, Condition::ended, "the host, which has queued no transfer");
    }
    const std::optional<bool> moved = has_moved_words(actor, before);
    if (moved == true) return;
    const bool is_input = flow_[*graph_[actor].stage].kind == StageKind::input;
    // A word moves only when every receiver of a stream can take it.
    if (is_input && facts_[actor].streams.size() > 1) wait_on_stream(actor, true);
    if (graph_[actor].condition == Condition::waiting) return;
    // A transfer from or to the host's memory runs at the stream's speed; the programmable logic may be any slower.
    graph_[actor].may_be_slow = !moved && facts_[actor].channel == nullptr;
    if (graph_[actor].may_be_slow) return settle(actor, Condition::waits_outside, "the programmable logic");
    if (facts_[actor].channel == nullptr) {
      return settle(
          actor, Condition::waits_outside,
          is_input ? "the programmable logic, which sends nothing" : "the programmable logic, which takes nothing");
    }
    const bool has_task = channel_activity(actor) != ChannelActivity::idle;
    graph_[actor].has_unfinished_work = has_task;
    if (!has_task) return settle(actor, Condition::ended, "the host, which has queued no transfer");
    settle(actor, Condition::waits_outside, "the host's memory, though a transfer is queued");
  }

  const status::ArraySnapshot& snapshot_;
  const Geometry& geometry_;
  const Design& design_;
  const Dataflow& flow_;
  const Insight* insight_;
  WaitGraph graph_;
  /// Beside `graph_`.
  std::vector<Facts> facts_;
  std::map<TilePort, ActorIndex> index_;
};

}  // namespace

WaitGraph build_wait_graph(const status::ArraySnapshot& before, const status::ArraySnapshot& after,
                           const status::Routes& routes, const Design& design, const Dataflow& flow) {
  return WaitGraphBuilder(after, routes, design, flow).build(before);
}

WaitGraph build_wait_graph(const status::ArraySnapshot& snapshot, const status::Routes& routes, const Design& design,
                           const Dataflow& flow, const Insight& insight) {
  return WaitGraphBuilder(snapshot, routes, design, flow, &insight).build(snapshot);
}

}  // namespace aieutil::diagnosis
