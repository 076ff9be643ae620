#pragma once

#include "outputs.hpp"
#include "rings.hpp"
#include "tick_clock.hpp"

namespace aieutil::host_trace::detail {

using Callbacks = std::vector<std::function<void(const Batch&)>>;

/// Empties the rings into blocks. One thread at a time uses it.
class Writer {
 public:
  explicit Writer(FileThread& file_thread) : file_thread_(file_thread), outputs_(file_thread) {}

  [[nodiscard]] Outputs& outputs() { return outputs_; }
  [[nodiscard]] const Statistics& statistics() const { return statistics_; }
  void drain(Callbacks& callbacks);
  /// Drains, counts the unfinished device spans as lost, and marks the trace as finished.
  void seal(Callbacks& callbacks);

 private:
  void write_rings(Callbacks& callbacks);
  /// Encodes events from the ring's tail towards `end`, as many as one block holds.
  void write_block(Ring& ring, std::uint64_t end, Callbacks& callbacks);
  char* encode_rest(char* out, const Ring& ring, std::uint64_t position, Event& event);
  void write_losses(std::uint64_t unfinished_spans);

  FileThread& file_thread_;
  TickClock clock_;
  Outputs outputs_;
  Batch batch_;
  std::uint64_t unwritable_ = 0;
  Statistics statistics_;
};

/// Rises with each block of events, for those who wait only as long as the writing gets on.
[[nodiscard]] std::uint64_t blocks_written();

}  // namespace aieutil::host_trace::detail
