#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sim/model/causes.hpp"
#include "sim/model/unit_settings.hpp"
#include "sim/trace_unit/trace_unit.hpp"

namespace aieutil::sim {

/// One module's groups, combos, edge detectors, counters, timer and trace unit.
///
/// It is evaluated only in cycles in which an event that it needs changes, or in which it has something to do itself.
/// Between two such cycles its events stay as they are, and counters and trace make up for the whole span at once.
class EventUnit {
 public:
  /// Bit n stands for channel n.
  using Channels = std::uint16_t;

  EventUnit(const TileArray& array, Unit unit);

  [[nodiscard]] Unit unit() const { return unit_; }
  [[nodiscard]] const EventTable& table() const { return *table_; }

  // Inputs, which hold from the next cycle. Each says whether the unit has to be evaluated for it.
  [[nodiscard]] bool set_levels(const EventSet& which, const EventSet& high);
  [[nodiscard]] bool pulse(const EventSet& events);
  [[nodiscard]] bool set_pc(std::uint32_t pc);

  /// Works out the next cycle's events from the inputs so far, and gives the broadcast channels that they drive.
  [[nodiscard]] Channels evaluate();
  /// Runs that cycle.
  void commit();
  /// After `commit`: when the unit has to be evaluated again even if no input changes.
  [[nodiscard]] CycleNumber next_cycle() const;
  /// An event between two cycles, as a register write makes it. Gives the channels that it drives.
  [[nodiscard]] Channels fire(EventId event);

  /// After `commit`: the counters that raised their event, which nothing in this module hears.
  [[nodiscard]] unsigned unheard_counters() const;
  /// Until the next `unmute_counters`, the counter's event is not raised any more. Its value stays exact.
  void mute_counter(unsigned counter) { muted_ |= 1U << counter; }
  void unmute_counters() { muted_ = 0; }

  /// Call it before one of the module's registers changes.
  void forget_settings();
  [[nodiscard]] const UnitSettings& settings();

  /// Nothing for a register that only keeps what was written.
  [[nodiscard]] std::optional<std::uint32_t> read(Offset offset);
  /// The effect of a write on counters, timer, status and trace unit; `value` has reached the register.
  void written(Offset offset, std::uint32_t value);

  [[nodiscard]] Cycles timer();
  [[nodiscard]] TraceUnit& trace() { return state_.trace; }

  /// Brings the state up to the present, in the one form that it has however the run was divided.
  void settle_state();
  [[nodiscard]] bool is_sound() const;
  static void saved(auto& self, auto& archive) { archive(self.state_); }

 private:
  struct Counter {
    std::uint32_t value = 0;
    bool started = false;
    /// It met its threshold in the last cycle, and raises its event in the next.
    bool reached = false;

    static void saved(auto& self, auto& archive) { archive(self.value, self.started, self.reached); }
  };

  struct State {
    EventSet levels;
    EventSet pulses;
    EventSet status;
    /// The first cycle of `levels`, and the last that counters and trace have had.
    CycleNumber levels_from = 1;
    CycleNumber done = 0;
    CycleNumber timer_zero = 0;
    std::array<Counter, most_counters> counters{};
    std::array<bool, 2> edge_inputs{};
    /// Of combo 3: how many of A, B and C have come, in that order, since D.
    std::uint8_t sequence = 0;
    std::uint32_t pc = 0;
    /// Events that were generated between two cycles, for the trace to show in the next.
    std::uint8_t generated_slots = 0;
    TraceUnit trace;

    static void saved(auto& self, auto& archive) {
      archive(self.levels, self.pulses, self.status, self.levels_from, self.done, self.timer_zero, self.counters,
              self.edge_inputs, self.sequence, self.pc, self.generated_slots, self.trace);
    }
  };

  [[nodiscard]] EventSet with_groups(EventSet events) const;
  [[nodiscard]] EventSet with_logic(EventSet events) const;
  void add_combos(EventSet& events) const;
  bool step_sequence(const EventSet& events);
  [[nodiscard]] Channels channels_driven_by(const EventSet& events) const;
  [[nodiscard]] std::uint8_t slots_in(const EventSet& events) const;
  [[nodiscard]] bool is_counting(unsigned counter) const;
  [[nodiscard]] Cycles timer_at_done() const { return Cycles{state_.done - state_.timer_zero}; }

  void catch_up();
  void pass(std::uint64_t cycles);
  void count(unsigned index, std::uint64_t cycles);
  void count_instant(const EventSet& fired);
  void note_levels();
  void note_status();

  const TileArray* array_;
  Unit unit_;
  const ModuleRegisters* layout_;
  const EventTable* table_;
  const Causes* causes_;

  UnitSettings settings_{.needed = EventSet::everything()};
  bool has_settings_ = false;
  State state_;
  /// Of the last evaluation.
  EventSet events_;
  TraceInput trace_input_;
  /// Some of those events last for one cycle only.
  bool fleeting_ = false;
  unsigned muted_ = 0;
};

}  // namespace aieutil::sim
