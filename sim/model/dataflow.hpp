#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/model/run_state.hpp"
#include "sim/model/stream_end.hpp"
#include "sim/model/switch_path.hpp"

namespace aieutil::sim {

/// The workload at work: cores, locks, DMA channels and the circuits between them.
///
/// A circuit holds no words. One moves in each cycle in which its source and all its sinks are ready, so a transfer is
/// a span that costs the same whatever its length.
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

  /// After its fields were read; throws if they make no sense.
  void restored();
  static void fields(auto& self, auto& field) {
    field("state", self.state_);
    field("locks", self.locks_);
    for (auto& core : self.cores_) field("core", core);
    for (auto& end : self.ends_) field("end", end);
  }

 private:
  using EndIndex = std::uint32_t;
  using CircuitIndex = std::uint32_t;

  struct Circuit {
    /// The source first.
    std::vector<EndIndex> ends;
    bool is_broken = false;
    PortTaps taps;
    /// The first cycle whose word has not been counted, while words move.
    std::optional<CycleNumber> moving_since;
    bool touched = false;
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

  TileArray& array_;
  EventNetwork& network_;
  Locks locks_;
  /// Actors are numbered cores first, then ends. The agenda has the cores, then the circuits.
  std::vector<Core> cores_;
  std::vector<StreamEnd> ends_;
  std::map<Tile, std::size_t> core_at_;
  std::map<TilePort, EndIndex> channels_;
  std::map<TilePort, EndIndex> other_ends_;

  std::vector<Circuit> circuits_;
  std::vector<std::optional<CircuitIndex>> circuit_of_;
  std::vector<CircuitIndex> touched_;
  Agenda agenda_;
  RunState state_ = RunState::running;
};

}  // namespace aieutil::sim
