#include "sim/model/dataflow.hpp"

#include <algorithm>

#include "sim/model/archive.hpp"

namespace aieutil::sim {

Dataflow::Dataflow(TileArray& array, EventNetwork& network) : array_(array), network_(network), locks_(array, network) {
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
        const TilePort port{tile, port_of(array.geometry().kind_of(tile), channel)};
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
  const ActorId id{static_cast<std::uint32_t>(cores_.size() + ends_.size())};
  ends_.emplace_back(Surroundings{array_, network_, locks_}, port, channel, feed, id);
}

StreamEnd& Dataflow::channel(Tile tile, DmaChannel which) {
  return ends_[channels_.at({tile, port_of(array_.geometry().kind_of(tile), which)})];
}

std::optional<Dataflow::EndIndex> Dataflow::end_at(TilePort port) const {
  const TileKind kind = array_.geometry().kind_of(port.tile);
  if (const auto found = channels_.find(port); found != channels_.end()) {
    if (kind != TileKind::interface) return found->second;
    const RegisterField multiplexer = interface_multiplexer(*channel_behind(kind, port.port));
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
  for (EndIndex index = 0; index < ends_.size(); ++index) {
    StreamEnd& end = ends_[index];
    end.rewire();
    const bool sends = end.port().port.role == PortRole::slave && !end.is_out_of_tasks();
    if (sends && end_at(end.port()) == index) lay_circuit(index);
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
  agenda_ = Agenda(cores_.size() + circuits_.size());
  locks_.woken.clear();
  for (std::uint32_t actor = 0; actor < cores_.size() + ends_.size(); ++actor) locks_.woken.emplace_back(actor);
}

void Dataflow::catch_up() {
  for (Circuit& circuit : circuits_) count_words(circuit);
}

void Dataflow::count_words(Circuit& circuit) {
  if (!circuit.moving_since) return;
  const CycleNumber next = array_.now + 1;
  for (const EndIndex end : circuit.ends) ends_[end].count_words(next - *circuit.moving_since);
  circuit.moving_since = next;
}

void Dataflow::touch(CircuitIndex index) {
  Circuit& circuit = circuits_[index];
  if (std::exchange(circuit.touched, true)) return;
  touched_.push_back(index);
  count_words(circuit);
  for (const EndIndex end : circuit.ends) {
    if (ends_[end].is_open() && ends_[end].words_left() == 0) ends_[end].advance();
  }
}

void Dataflow::advance(ActorId actor) {
  if (actor.value < cores_.size()) return agenda_.set(actor.value, cores_[actor.value].advance());
  const std::size_t end = actor.value - cores_.size();
  if (circuit_of_[end]) touch(*circuit_of_[end]);
  ends_[end].advance();
}

void Dataflow::run_cycle() {
  const CycleNumber cycle = array_.now + 1;
  if (next_cycle() > cycle) return;
  while (agenda_.earliest() <= cycle) {
    const auto due = static_cast<std::uint32_t>(agenda_.take());
    if (due < cores_.size()) {
      locks_.woken.emplace_back(due);
    } else {
      touch(static_cast<CircuitIndex>(due - cores_.size()));
    }
  }
  // Releases wake further actors. Only empty descriptors that hand locks round in a ring could do so for ever.
  const std::size_t most_turns = 1024 * (cores_.size() + ends_.size());
  for (std::size_t turn = 0; turn < std::min(locks_.woken.size(), most_turns); ++turn) advance(locks_.woken[turn]);
  locks_.woken.clear();

  for (const CircuitIndex index : touched_) agenda_.set(cores_.size() + index, decide(circuits_[index]));
  touched_.clear();
  if (state_ == RunState::finished) return;
  state_ = agenda_.earliest() != never ? RunState::running : is_complete() ? RunState::finished : RunState::deadlocked;
}

CycleNumber Dataflow::decide(Circuit& circuit) {
  const CycleNumber cycle = array_.now + 1;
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
  std::uint64_t span = UINT64_MAX;
  for (const EndIndex index : circuit.ends) {
    StreamEnd& end = ends_[index];
    span = std::min<std::uint64_t>(span, end.is_paced() ? 1 : end.words_left());
    end.pace();
  }
  const StreamEnd& source = ends_[circuit.ends.front()];
  if (source.ends_with_tlast() && !circuit.taps.empty() && span == source.words_left()) {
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

std::optional<std::uint32_t> Dataflow::read(Tile tile, Offset offset) {
  const auto core = core_at_.find(tile);
  if (array_.geometry().kind_of(tile) == TileKind::core && offset == CoreRegisters::status) {
    return core == core_at_.end() ? CoreRegisters::reset.mask() : cores_[core->second].status_register();
  }
  if (core != core_at_.end() && offset == core_registers_of(array_.generation()).program_counter) {
    return cores_[core->second].program_counter();
  }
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

bool Dataflow::written(Tile tile, Offset offset, std::uint32_t value) {
  if (!array_.has_dma(tile)) return false;
  if (locks_.write(tile, offset, value) && state_ == RunState::deadlocked) state_ = RunState::running;
  const DmaRegisters& dma = array_.dma_at(tile);
  for (const DmaDirection direction : dma_directions) {
    for (DmaChannel which{direction}; which.number < dma.channels; ++which.number) {
      if (offset != dma.start_queue(which) && offset != dma.control(which)) continue;
      catch_up();
      StreamEnd& end = channel(tile, which);
      offset == dma.control(which) ? end.control_written() : end.queue_task(value);
      // The workload's channels start with its first cycle. A tool's starts at once, to take packets that wait for it.
      if (end.feed() != nullptr) return false;
      end.rewire();
      end.advance();
      return true;
    }
  }
  return false;
}

void Dataflow::restored() {
  require_intact(std::ranges::all_of(cores_, &Core::is_sound));
  for (StreamEnd& end : ends_) end.restored();
}

}  // namespace aieutil::sim
