#include "sim/model/dataflow.hpp"

#include <algorithm>

#include "sim/model/archive.hpp"

namespace aieutil::sim {

Dataflow::Dataflow(TileArray& array, EventNetwork& network)
    : array_(array), network_(network), locks_(array, network), is_scripted_(array.image().script.has_value()) {
  for (const Tile tile : array.running_tiles()) {
    if (!is_scripted_ || array.geometry().kind_of(tile) != TileKind::core) continue;
    const auto index = static_cast<std::uint32_t>(compiled_cores_.size());
    core_at_.emplace(tile, index);
    compiled_cores_.emplace_back(Surroundings{array, network, locks_}, tile, ActorId{index});
  }
  for (const Program& program : array.image().programs) {
    require_intact(core_at_.emplace(program.tile, cores_.size()).second && array.has_clock(program.tile));
    cores_.emplace_back(Surroundings{array, network, locks_}, program,
                        ActorId{static_cast<std::uint32_t>(cores_.size())});
  }
  std::map<TilePort, const Feed*> channel_feeds;
  for (const Feed& feed : array.image().feeds) {
    if (feed.is_dma) {
      channel_feeds[feed.port] = &feed;
    } else {
      add_end(feed.port, std::nullopt, &feed);
    }
  }
  for (const Tile tile : array.running_tiles()) {
    for (const DmaDirection direction : dma_directions) {
      for (std::uint8_t number = 0; array.has_dma(tile) && number < array.dma_at(tile).channels; ++number) {
        const DmaChannel channel{direction, number};
        const TilePort port{tile, port_of(array.generation(), array.geometry().kind_of(tile), channel)};
        const auto feed = channel_feeds.find(port);
        add_end(port, channel, feed == channel_feeds.end() ? nullptr : feed->second);
      }
    }
  }
  circuit_of_.resize(ends_.size());
  if (is_complete()) state_ = RunState::finished;
}

void Dataflow::add_end(TilePort port, std::optional<DmaChannel> channel, const Feed* feed) {
  (channel ? channels_ : other_ends_)[port] = static_cast<EndIndex>(ends_.size());
  const ActorId id = actor_of(static_cast<EndIndex>(ends_.size()));
  ends_.emplace_back(Surroundings{array_, network_, locks_}, port, channel, feed, id);
}

StreamEnd& Dataflow::channel(Tile tile, DmaChannel which) {
  return ends_[channels_.at({tile, port_of(array_.generation(), array_.geometry().kind_of(tile), which)})];
}

StreamEnd* Dataflow::find_channel(Tile tile, DmaChannel which) {
  const Geometry& geometry = array_.geometry();
  const bool exists = geometry.contains(tile) && array_.has_clock(tile) && array_.has_dma(tile) &&
                      which.number < array_.dma_at(tile).channels;
  return exists ? &channel(tile, which) : nullptr;
}

std::optional<Dataflow::EndIndex> Dataflow::end_at(TilePort port) const {
  const TileKind kind = array_.geometry().kind_of(port.tile);
  if (const auto found = channels_.find(port); found != channels_.end()) {
    if (kind != TileKind::interface) return found->second;
    const RegisterField multiplexer =
        interface_multiplexer(array_.generation(), *channel_behind(array_.generation(), kind, port.port));
    if (array_.read(port.tile, multiplexer) == multiplexer_to_dma) return found->second;
  }
  const auto found = other_ends_.find(port);
  return found == other_ends_.end() ? std::nullopt : std::optional(found->second);
}

StreamEnd* Dataflow::channel_at(TilePort port) {
  const auto found = channels_.find(port);
  return found != channels_.end() && end_at(port) == found->second ? &ends_[found->second] : nullptr;
}

void Dataflow::lay_circuit(EndIndex source) {
  const SwitchPath path = follow_switches(array_, ends_[source].port(), std::nullopt);
  Circuit circuit{.ends = {source}, .is_broken = path.is_broken, .taps = PortTaps(array_, path.ports)};
  for (const RouteEnd& exit : path.ends) {
    const std::optional<EndIndex> sink = exit.kind == RouteEnd::Kind::endpoint ? end_at(exit.at) : std::nullopt;
    circuit.is_broken |= !sink;
    if (sink) circuit.ends.push_back(*sink);
  }
  add_circuit(std::move(circuit));
}

void Dataflow::add_circuit(Circuit circuit) {
  for (const EndIndex end : circuit.ends) circuit_of_[end] = static_cast<CircuitIndex>(circuits_.size());
  circuits_.push_back(std::move(circuit));
}

void Dataflow::rewire() {
  catch_up();
  locks_.rewire();
  circuits_.clear();
  std::ranges::fill(circuit_of_, std::nullopt);
  touched_.clear();
  ways_.clear();
  arbiter_users_.clear();
  senders_of_.assign(ends_.size(), {});
  for (EndIndex index = 0; index < ends_.size(); ++index) {
    StreamEnd& end = ends_[index];
    end.rewire();
    if (end.port().port.role != PortRole::slave) continue;
    if (is_scripted_) {
      add_circuit({.ends = {index}, .is_broken = true});
    } else if (!end.is_out_of_tasks() && end_at(end.port()) == index) {
      lay_circuit(index);
    }
  }
  for (Circuit& circuit : circuits_) {
    if (ends_[circuit.ends.front()].is_within_packet()) steer(circuit);
  }
  for (EndIndex index = 0; index < ends_.size(); ++index) {
    if (circuit_of_[index]) continue;
    // A sink whose source has finished or is cut off has nothing moving, but may still have a wait for memory to end.
    if (ends_[index].feed() != nullptr) {
      add_circuit({.ends = {index}, .is_broken = true});
    } else if (ends_[index].is_open()) {
      ends_[index].set_moving(false);
    }
  }
  agenda_ = Agenda(core_count() + circuits_.size());
  wake_all();
}

void Dataflow::wake_all() {
  locks_.woken.clear();
  for (std::uint32_t actor = 0; actor < core_count() + ends_.size(); ++actor) locks_.woken.emplace_back(actor);
}

void Dataflow::clear() {
  catch_up();
  for (Circuit& circuit : circuits_) circuit.moving_since.reset();
  locks_.clear();
  for (CompiledCore& core : compiled_cores_) core.clear();
  for (StreamEnd& end : ends_) end.clear();
}

void Dataflow::catch_up() {
  for (Circuit& circuit : circuits_) count_words(circuit);
}

void Dataflow::count_words(Circuit& circuit) {
  if (!circuit.moving_since) return;
  const CycleNumber next = array_.now + 1;
  const std::uint64_t cycles = next - *std::exchange(circuit.moving_since, next);
  if (cycles == 0) return;
  if (ends_[circuit.ends.front()].has_header_due()) return count_header(circuit);
  // The last cycle of a transfer may carry less than the stream's width.
  std::uint64_t words = cycles * array_.geometry().traits().words_per_cycle();
  for (const EndIndex end : circuit.ends)
    words = std::min(words, std::max<std::uint64_t>(ends_[end].words_left(), cycles));
  for (const EndIndex end : circuit.ends) ends_[end].count_words(words);
}

void Dataflow::touch(CircuitIndex index) {
  Circuit& circuit = circuits_[index];
  if (std::exchange(circuit.touched, true)) return;
  touched_.push_back(index);
  ++array_.work;
  count_words(circuit);
  const StreamEnd& source = ends_[circuit.ends.front()];
  if (source.words_left() == 0 && source.is_open() && !source.has_header_due() && source.ends_with_tlast()) {
    for (const EndIndex sink : std::span(circuit.ends).subspan(1)) ends_[sink].meet_tlast();
  }
  for (const EndIndex end : circuit.ends) {
    if (ends_[end].is_open() && ends_[end].words_left() == 0) ends_[end].advance();
  }
}

void Dataflow::advance(ActorId actor) {
  if (actor.value < cores_.size()) return agenda_.set(actor.value, cores_[actor.value].advance());
  ++array_.work;
  if (actor.value < core_count()) return agenda_.set(actor.value, compiled_cores_[actor.value].advance());
  const auto end = static_cast<EndIndex>(actor.value - core_count());
  if (circuit_of_.at(end)) touch(*circuit_of_[end]);
  ends_[end].advance();
  if (!circuit_of_[end]) offer(end);
}

void Dataflow::run_cycle() {
  const CycleNumber cycle = array_.now + 1;
  if (next_cycle() > cycle) return;
  while (agenda_.earliest() <= cycle) {
    const auto due = static_cast<std::uint32_t>(agenda_.take());
    if (due < core_count()) {
      locks_.woken.emplace_back(due);
    } else {
      touch(static_cast<CircuitIndex>(due - core_count()));
    }
  }
  // Releases wake further actors. Only empty descriptors that hand locks round in a ring could do so for ever.
  const std::size_t most_turns = 1024 * (core_count() + ends_.size());
  for (std::size_t turn = 0; turn < std::min(locks_.woken.size(), most_turns); ++turn) advance(locks_.woken[turn]);
  locks_.woken.clear();

  // A packet that ends wakes further circuits.
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (std::size_t next = 0; next < touched_.size(); ++next) {
    const CircuitIndex index = touched_[next];
    agenda_.set(core_count() + index, decide(circuits_[index]));
  }
  touched_.clear();
  if (state_ == RunState::finished) return;
  state_ = agenda_.earliest() != never ? RunState::running : is_complete() ? RunState::finished : RunState::deadlocked;
}

CycleNumber Dataflow::decide(Circuit& circuit) {
  const CycleNumber cycle = array_.now + 1;
  if (is_scripted_) steer(circuit);
  if (room_ > 0) use_room(circuit);
  const auto is_ready = [&](EndIndex end) { return ends_[end].is_open() && ends_[end].ready_at() <= cycle; };
  const bool offered = is_ready(circuit.ends.front());
  const bool moving = !circuit.is_broken && std::ranges::all_of(circuit.ends, is_ready);
  circuit.touched = false;
  circuit.moving_since = moving ? std::optional(cycle) : std::nullopt;
  circuit.taps.show(network_, moving ? PortState::running : offered ? PortState::stalled : PortState::idle);

  CycleNumber next_ready = never;
  for (const EndIndex index : circuit.ends) {
    StreamEnd& end = ends_[index];
    if (!end.is_open()) continue;
    end.set_moving(moving);
    if (end.ready_at() > cycle) next_ready = std::min(next_ready, end.ready_at());
  }
  return moving ? start_span(circuit) : next_ready;
}

CycleNumber Dataflow::start_span(Circuit& circuit) {
  if (ends_[circuit.ends.front()].has_header_due()) return array_.now + 2;
  std::uint64_t span = UINT64_MAX;
  for (const EndIndex index : circuit.ends) {
    StreamEnd& end = ends_[index];
    span =
        std::min<std::uint64_t>(span, end.is_paced() ? 1 : array_.geometry().traits().cycles_to_move(end.words_left()));
    end.pace();
  }
  const StreamEnd& source = ends_[circuit.ends.front()];
  if (source.ends_with_tlast() && !circuit.taps.empty() &&
      span == array_.geometry().traits().cycles_to_move(source.words_left())) {
    // The last word gets a span of its own, for its TLAST.
    if (span == 1) circuit.taps.raise_tlast(network_);
    span = std::max<std::uint64_t>(span - 1, 1);
  }
  return array_.now + 1 + span;
}

bool Dataflow::is_complete() const {
  const auto is_port_with_work = [](const StreamEnd& end) {
    return end.feed() != nullptr && end.port().tile.row.value == 0 && !end.is_out_of_tasks();
  };
  return std::ranges::all_of(cores_, &Core::is_done) && std::ranges::none_of(ends_, is_port_with_work);
}

std::optional<std::uint32_t> Dataflow::read_core(Tile tile, Offset offset) const {
  if (array_.geometry().kind_of(tile) != TileKind::core) return std::nullopt;
  const CoreRegisters& registers = core_registers_of(array_.generation());
  const auto found = core_at_.find(tile);
  if (found == core_at_.end()) {
    return offset == registers.status ? std::optional(CoreRegisters::reset.mask()) : std::nullopt;
  }
  const auto read_from = [&](const auto& core) -> std::optional<std::uint32_t> {
    if (offset == registers.status) return core.status_register();
    return offset == registers.program_counter ? std::optional(core.program_counter()) : std::nullopt;
  };
  return is_scripted_ ? read_from(compiled_cores_[found->second]) : read_from(cores_[found->second]);
}

std::optional<std::uint32_t> Dataflow::read(Tile tile, Offset offset) {
  if (const std::optional<std::uint32_t> value = read_core(tile, offset)) return value;
  if (!array_.has_dma(tile)) return std::nullopt;
  const DmaRegisters& dma = array_.dma_at(tile);
  std::optional<std::uint32_t> status;
  for (std::uint8_t number = 0; number < dma.channels; ++number) {
    if (dma.write_count_base != 0 && offset == dma.write_count(number)) {
      catch_up();
      return channel(tile, {DmaDirection::s2mm, number}).write_count();
    }
    for (const DmaDirection direction : dma_directions) {
      if (offset != dma.status({direction, number}).offset) continue;
      status = status.value_or(0) | channel(tile, {direction, number}).status_register();
    }
  }
  return status ? status : locks_.read(tile, offset);
}

void Dataflow::memory_written(Tile tile, Offset offset, std::uint32_t value) {
  const auto core = core_at_.find(tile);
  if (is_scripted_ && core != core_at_.end()) compiled_cores_[core->second].memory_written(offset, value);
}

bool Dataflow::channel_written(Tile tile, DmaChannel which, Offset offset, std::uint32_t value) {
  const EndIndex index = channels_.at({tile, port_of(array_.generation(), array_.geometry().kind_of(tile), which)});
  StreamEnd& end = ends_[index];
  if (circuit_of_[index]) count_words(circuits_[*circuit_of_[index]]);
  offset == array_.dma_at(tile).control(which) ? end.control_written() : end.queue_task(value);
  // The workload's channels start with its first cycle. A tool's starts at once, to take packets that wait for it.
  if (end.feed() != nullptr) return false;
  end.rewire();
  if (is_scripted_) locks_.woken.push_back(actor_of(index));
  // A design's other channels take their locks together, in the next cycle, so that they can take turns.
  const bool may_take_trace = !is_scripted_ || (tile.row.value == 0 && end.state().activity == Activity::idle);
  may_take_trace ? end.advance() : end.start_if_idle();
  return may_take_trace && array_.is_observed();
}

bool Dataflow::written(Tile tile, Offset offset, std::uint32_t value) {
  if (!array_.has_dma(tile) || !array_.has_clock(tile)) return false;
  const auto core = core_at_.find(tile);
  if (is_scripted_ && core != core_at_.end() && offset == core_registers_of(array_.generation()).control) {
    compiled_cores_[core->second].control_written();
    locks_.woken.emplace_back(static_cast<std::uint32_t>(core->second));
  }
  if (locks_.write(tile, offset, value) && state_ == RunState::deadlocked) state_ = RunState::running;
  const DmaRegisters& dma = array_.dma_at(tile);
  for (const DmaDirection direction : dma_directions) {
    for (DmaChannel which{direction}; which.number < dma.channels; ++which.number) {
      if (offset == dma.start_queue(which) || offset == dma.control(which)) {
        return channel_written(tile, which, offset, value);
      }
    }
  }
  return false;
}

void Dataflow::restored() {
  require_intact(std::ranges::all_of(cores_, &Core::is_sound));
  for (CompiledCore& core : compiled_cores_) core.restored();
  for (StreamEnd& end : ends_) end.restored();
  for (const Locks::Share& share : locks_.moment().shares)
    require_intact(share.actor.value < core_count() + ends_.size());
}

}  // namespace aieutil::sim
