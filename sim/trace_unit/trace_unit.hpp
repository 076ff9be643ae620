#pragma once

#include <cstdint>
#include <optional>

#include "sim/trace_unit/frame_encoder.hpp"

namespace aieutil::sim {

/// A module's trace unit: it runs from its start to its stop, and holds a few packets until the stream takes them. When
/// they back up it drops events, and marks the gap with a restart frame once they have gone.
class TraceUnit {
 public:
  static constexpr std::size_t held_packets = 8;

  /// In the three that take it, `timer` is the value between the last cycle and the next.
  void start(TraceMode mode, Cycles timer, std::uint32_t pc);
  void stop(Cycles timer, std::uint32_t pc);
  /// Ends an overrun if the packets have gone.
  void resume(Cycles timer, std::uint32_t pc);
  void record(const TraceInput& input, std::uint64_t cycles);
  /// As for `FrameEncoder`.
  [[nodiscard]] std::optional<std::uint64_t> next_output(const TraceInput& input) const;

  [[nodiscard]] bool is_running() const { return running_; }
  /// As the status register gives them.
  [[nodiscard]] std::uint32_t state() const;
  [[nodiscard]] TraceMode mode() const { return encoder_.mode(); }

  [[nodiscard]] bool has_packet() const { return !encoder_.writer.finished.empty(); }
  [[nodiscard]] TracePayload take_packet();

  [[nodiscard]] bool is_sound() const { return encoder_.is_sound(); }
  static void saved(auto& self, auto& archive) { archive(self.encoder_, self.running_, self.overrun_); }

 private:
  /// Silicon gives up two or three words before a packet's end, and pads them.
  static constexpr std::size_t most_held_words = held_packets * (trace_packet_words - 1) - 3;

  [[nodiscard]] bool is_backed_up() const { return encoder_.writer.held_words() >= most_held_words; }

  FrameEncoder encoder_;
  bool running_ = false;
  bool overrun_ = false;
};

}  // namespace aieutil::sim
