#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/model/compiled_core.hpp"
#include "sim/model/run_state.hpp"
#include "sim/model/stream_end.hpp"
#include "sim/model/switch_path.hpp"

namespace aieutil::sim {

/// The workload at work: cores, locks, DMA channels and the circuits between them.
///
/// A circuit holds no words. One moves in each cycle in which its source and all its sinks are ready, so a transfer is
/// a span that costs the same whatever its length. A packet has a circuit of its own for as long as it lasts.
class Dataflow {
 public:
  Dataflow(TileArray& array, EventNetwork& network);

  [[nodiscard]] RunState state() const { return state_; }
  /// Every kernel has ended and every port has moved its words. A DMA inside the array may still be at work.
  [[nodiscard]] bool is_complete() const;
  [[nodiscard]] CycleNumber next_cycle() const { return locks_.woken.empty() ? agenda_.earliest() : 0; }
  /// Runs the cycle after `TileArray::now`.
  void run_cycle();

  /// Counts the words of transfers under way, up to the present.
  void catch_up();
  /// Follows the switch registers anew, and has everyone look at the next cycle.
  void rewire();

  [[nodiscard]] Locks& locks() { return locks_; }
  /// The channel that a master or slave port is wired to at present; null if there is none.
  [[nodiscard]] StreamEnd* channel_at(TilePort port);

  /// Nothing for a register that only keeps what was written.
  [[nodiscard]] std::optional<std::uint32_t> read(Tile tile, Offset offset);
  /// The effect of a write on channels and locks; `value` has reached the register. True if a tool's channel may have
  /// started.
  [[nodiscard]] bool written(Tile tile, Offset offset, std::uint32_t value);

  // For a compiled design.
  /// Null if there is no such channel.
  [[nodiscard]] StreamEnd* find_channel(Tile tile, DmaChannel which);
  [[nodiscard]] std::span<const StreamEnd> ends() const { return ends_; }
  [[nodiscard]] std::span<const CompiledCore> compiled_cores() const { return compiled_cores_; }
  /// A word of a tile's data or program memory.
  void memory_written(Tile tile, Offset offset, std::uint32_t value);
  /// As before any configuration, once the registers are.
  void clear();
  /// From now on a stream holds so many words, if that lets its sender finish a descriptor. They are not saved.
  void allow_room(std::uint32_t words);
  /// Notes the channels that wait for words from something that the model does not play.
  void doubt_other_senders(const StreamEnd* awaited);

  /// Its state between two cycles, as `PeriodFinder` compares it with later ones.
  struct Moment {
    CycleNumber now = 0;
    Locks::Moment locks;
    Agenda agenda;
    std::vector<CompiledCore::State> cores;
    std::vector<std::pair<std::uint32_t, StreamEnd::State>> ends;
    std::vector<std::uint32_t> held;
  };
  [[nodiscard]] Moment moment();
  // In the order of their cost.
  [[nodiscard]] bool may_repeat(const Moment& earlier) const;
  void compare(const Moment& earlier, Period& period);
  void prove(const Moment& earlier, Period& period, scalar::Effort& effort);
  /// Moves all but `TileArray::now` on by the period's repeats.
  void skip(const Moment& earlier, const Period& period);

  /// After its fields were read; throws if they make no sense.
  void restored();
  static void saved(auto& self, auto& archive) {
    archive(self.state_, self.locks_);
    for (auto& core : self.cores_) archive(core);
    for (auto& core : self.compiled_cores_) archive(core);
    for (auto& end : self.ends_) archive(end);
  }

 private:
  using EndIndex = std::uint32_t;
  using CircuitIndex = std::uint32_t;

  /// Where the words of one of a compiled design's channels go, or its packets of one id.
  struct Way {
    std::vector<EndIndex> sinks;
    std::vector<bool> drops_header;
    bool is_broken = false;
    bool by_packet = false;
    PortTaps taps;
  };

  struct Circuit {
    /// The source first.
    std::vector<EndIndex> ends;
    bool is_broken = false;
    PortTaps taps;
    /// The first cycle whose word has not been counted, while words move.
    std::optional<CycleNumber> moving_since;
    bool touched = false;
    /// In a compiled design: the way that it follows. It is broken, and has no sinks, until they are its own.
    const Way* way = nullptr;
    std::optional<std::uint8_t> packet_id;
    /// See `allow_room`.
    std::uint32_t held = 0;
  };

  void add_end(TilePort port, std::optional<DmaChannel> channel, const Feed* feed);
  [[nodiscard]] StreamEnd& channel(Tile tile, DmaChannel which);
  [[nodiscard]] std::optional<EndIndex> end_at(TilePort port) const;
  void lay_circuit(EndIndex source);
  void add_circuit(Circuit circuit);

  void advance(ActorId actor);
  void touch(CircuitIndex index);
  void count_words(Circuit& circuit);
  [[nodiscard]] CycleNumber decide(Circuit& circuit);
  [[nodiscard]] CycleNumber start_span(Circuit& circuit);
  [[nodiscard]] std::size_t core_count() const { return cores_.size() + compiled_cores_.size(); }
  [[nodiscard]] ActorId actor_of(EndIndex end) const { return ActorId{static_cast<std::uint32_t>(core_count() + end)}; }
  void wake_all();
  [[nodiscard]] std::optional<std::uint32_t> read_core(Tile tile, Offset offset) const;
  [[nodiscard]] bool channel_written(Tile tile, DmaChannel which, Offset offset, std::uint32_t value);

  [[nodiscard]] Way find_way(EndIndex source, std::optional<std::uint8_t> packet_id);
  void note_arbiters(EndIndex source, const Way& way, std::span<const TilePort> ports);
  /// Gives a circuit the sinks that its source's descriptor asks for, if they are free.
  void steer(Circuit& circuit);
  void disconnect(Circuit& circuit);
  /// Has those look again that may want to send packets to a sink that is in no circuit.
  void offer(EndIndex sink);
  void count_header(const Circuit& circuit);
  void use_room(Circuit& circuit);

  TileArray& array_;
  EventNetwork& network_;
  Locks locks_;
  /// Actors are numbered cores first, then ends. The agenda has the cores, then the circuits.
  std::vector<Core> cores_;
  /// A compiled design has one of these in each core tile, and none of those.
  std::vector<CompiledCore> compiled_cores_;
  std::vector<StreamEnd> ends_;
  std::map<Tile, std::size_t> core_at_;
  std::map<TilePort, EndIndex> channels_;
  std::map<TilePort, EndIndex> other_ends_;

  std::vector<Circuit> circuits_;
  std::vector<std::optional<CircuitIndex>> circuit_of_;
  std::vector<CircuitIndex> touched_;
  Agenda agenda_;
  RunState state_ = RunState::running;

  bool is_scripted_;
  std::map<std::pair<EndIndex, std::optional<std::uint8_t>>, Way> ways_;
  /// For each sink, in order, the sources that have had packets for it.
  std::vector<std::vector<EndIndex>> senders_of_;
  std::map<std::pair<Tile, std::uint8_t>, std::vector<std::pair<EndIndex, std::vector<EndIndex>>>> arbiter_users_;
  std::uint32_t room_ = 0;
  /// The core at which the last proof failed is asked first: it is the likeliest to fail again, and soon.
  std::size_t last_unproven_ = 0;
};

}  // namespace aieutil::sim
