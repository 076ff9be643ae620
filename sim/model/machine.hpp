#pragma once

#include <memory>
#include <vector>

#include "sim/model/archive.hpp"
#include "sim/model/period_finder.hpp"
#include "sim/model/sequencer.hpp"
#include "sim/model/trace_transport.hpp"

namespace aieutil::sim {

/// The silicon: an array with a workload or a compiled design in it. It takes any access to a tile that it has; what a
/// driver would refuse is for the caller to refuse.
///
/// Time jumps from one cycle in which something happens to the next.
class Machine {
 public:
  [[nodiscard]] static std::unique_ptr<Machine> load(Binary binary);
  [[nodiscard]] static std::unique_ptr<Machine> restore(StateReader& reader);
  void save(StateWriter& writer);

  explicit Machine(Image image);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  enum class Until : std::uint8_t { limit, limit_or_end, limit_or_last_word };
  /// Runs up to and including cycle `limit`, or until `TileArray::work` has reached its bound.
  void run(CycleNumber limit, Until until);

  [[nodiscard]] std::uint32_t read(Tile tile, Offset offset);
  void write(Tile tile, Offset offset, std::uint32_t value);
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value);
  /// Raises an error event between two cycles.
  void raise(const Fault& fault);

  [[nodiscard]] TileArray& array() { return array_; }
  [[nodiscard]] TraceTransport& transport() { return transport_; }
  [[nodiscard]] const Image& image() const { return image_; }
  [[nodiscard]] RunState state() const { return sequencer_ ? sequencer_->state() : dataflow_.state(); }

  // For a compiled design.
  [[nodiscard]] Dataflow& dataflow() { return dataflow_; }
  [[nodiscard]] Sequencer* sequencer() { return sequencer_ ? &*sequencer_ : nullptr; }
  [[nodiscard]] Cycles skipped() const { return periods_.skipped(); }
  void play_every_period() { skips_periods_ = false; }
  /// See `Dataflow::allow_room`.
  void allow_room(std::uint32_t words);
  /// Descriptors, channels' controls and queues, and locks' values.
  [[nodiscard]] bool is_dma_register(Tile tile, Offset offset) const;
  /// Those, and all else that bears on what cores and channels do.
  [[nodiscard]] bool concerns_dataflow(Tile tile, Offset offset) const;
  /// Resets all of that, and leaves events, counters and trace units alone.
  void clear_dataflow();

  /// Every error event so far, and the workload's faults that are still to come.
  [[nodiscard]] const std::vector<Fault>& errors() const { return errors_; }
  [[nodiscard]] std::span<const Fault> pending_faults() const { return std::span(image_.faults).subspan(next_fault_); }

  static void saved(auto& self, auto& archive) {
    archive(self.array_);
    for (const UnitIndex index : self.network_.indices()) {
      auto& unit = self.network_.unit(index);
      // A gated module keeps nothing but the errors that were injected into it, and those are in the log.
      if (self.array_.has_clock(unit.unit().tile)) archive(unit);
    }
    archive(self.dataflow_, self.transport_);
    if (self.sequencer_) archive(*self.sequencer_);
    archive(self.errors_, self.next_fault_);
  }

 private:
  void rewire();
  void run_cycle();
  /// Lets a compiled design's instructions have their turn. True if that changed anything.
  [[nodiscard]] bool play_instructions();
  [[nodiscard]] bool is_program_memory(Tile tile, Offset offset) const;
  [[nodiscard]] bool is_data_memory(Tile tile, Offset offset) const;
  /// False if the write is none of the two kinds that act instead of being kept.
  bool act_on_write(Unit unit, Offset offset, std::uint32_t value);
  void generate(Unit unit, EventId event);
  [[nodiscard]] bool concerns_routes(Tile tile, Offset offset) const;

  Image image_;
  TileArray array_;
  EventNetwork network_;
  Dataflow dataflow_;
  TraceTransport transport_;
  std::optional<Sequencer> sequencer_;
  PeriodFinder periods_;
  bool skips_periods_ = true;
  /// Some counter or trace unit is set up, so every cycle has to be played.
  bool is_measured_ = false;
  std::vector<Fault> errors_;
  std::size_t next_fault_ = 0;
  /// False once a register was written: what the parts have worked out from registers may be out of date.
  bool wired_ = false;
};

}  // namespace aieutil::sim
