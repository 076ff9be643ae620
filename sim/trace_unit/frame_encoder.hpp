#pragma once

#include <cstdint>
#include <optional>

#include "arch/module_registers.hpp"
#include "sim/trace_unit/packet_writer.hpp"

namespace aieutil::sim {

/// What a trace unit sees in one cycle.
struct TraceInput {
  /// Bit n: the event of slot n is high.
  std::uint8_t slots = 0;
  // Only a core has the rest.
  std::uint32_t pc = 0;
  bool branch_taken = false;
  bool returned = false;
};

/// Turns cycles into frames as silicon does: the shortest frame that fits, and a Repeat in place of a second one alike.
class FrameEncoder {
 public:
  /// `timer` is the value before the first cycle that follows.
  void start(TraceMode mode, bool after_overrun, Cycles timer, std::uint32_t pc);
  /// `cycles` cycles that all look like `input`.
  void add(const TraceInput& input, std::uint64_t cycles);
  /// Which of the coming cycles, from 1, is the first that may write a frame if they all look like `input`.
  [[nodiscard]] std::optional<std::uint64_t> next_output(const TraceInput& input) const;
  /// Both send what is held back and close the packet; only `stop` says that the run is over.
  void stop();
  void break_off();

  [[nodiscard]] TraceMode mode() const { return mode_; }

  PacketWriter writer;

  [[nodiscard]] bool is_sound() const;
  static void saved(auto& self, auto& archive) {
    archive(self.writer, self.mode_, self.last_slots_, self.last_detail_, self.repeats_, self.idle_);
  }

 private:
  /// What a frame says besides its slots: the idle cycles before it, or the PC.
  [[nodiscard]] std::uint32_t detail_of(const TraceInput& input) const;
  [[nodiscard]] bool repeats_last(const TraceInput& input) const;
  void add_idle(std::uint64_t cycles);
  void add_branches(const TraceInput& input);
  void put_event_frame(std::uint8_t slots, std::uint32_t detail);
  void put_repeats();

  TraceMode mode_ = TraceMode::event_time;
  /// 0 while there is no frame to repeat.
  std::uint8_t last_slots_ = 0;
  std::uint32_t last_detail_ = 0;
  std::uint64_t repeats_ = 0;
  std::uint64_t idle_ = 0;
};

}  // namespace aieutil::sim
