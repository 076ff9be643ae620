#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace aieutil::testing {

/// Trace words built from the format's description, sharing nothing with the decoder.
using TraceWords = std::vector<std::uint32_t>;

[[nodiscard]] std::uint32_t trace_header(unsigned column, unsigned row, unsigned type = 0, unsigned id = 1);
/// Seven words to a packet; fillers complete the last.
[[nodiscard]] TraceWords in_packets(std::uint32_t header, const TraceWords& payload);
[[nodiscard]] TraceWords joined(std::initializer_list<TraceWords> parts);
[[nodiscard]] std::string as_bytes(const TraceWords& words);
/// Runs of the core (30,2) in which no slot is high. They are so many that whatever follows them is read through the
/// word cache, as in a long trace; a short trace alone is decoded frame by frame.
[[nodiscard]] TraceWords cache_waking_runs();
constexpr std::uint32_t waking_runs_timer = 4321;
/// As mlir-aie writes them, or as XRT does.
[[nodiscard]] std::string as_hex_lines(const TraceWords& words);
[[nodiscard]] std::string as_xrt_lines(const TraceWords& words);

/// Writes Event-Time payload as silicon does: the shortest frame that fits, and repeats for equal frames.
class FrameWriter {
 public:
  FrameWriter& start(std::uint64_t timer, bool overrun = false);
  /// `count` times: `idle` cycles with no slot high, then one with `mask` high.
  FrameWriter& event(unsigned mask, std::uint64_t idle, std::uint64_t count = 1);
  FrameWriter& stop(std::uint32_t idle = 0);
  /// Takes what has been written.
  [[nodiscard]] TraceWords words();

 private:
  void put(std::uint32_t frame, unsigned bytes);
  void put_repeats();
  void end_word();

  TraceWords words_;
  unsigned free_bytes_ = 0;
  std::optional<std::pair<unsigned, std::uint64_t>> last_;
  std::uint64_t repeats_ = 0;
};

}  // namespace aieutil::testing
