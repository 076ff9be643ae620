#pragma once

#include <bitset>

#include "outputs.hpp"
#include "rings.hpp"
#include "tick_clock.hpp"

namespace aieutil::host_trace::detail {

using Callbacks = std::vector<std::function<void(const Batch&)>>;

/// Empties the rings into blocks. One thread at a time uses it.
class Writer {
 public:
  explicit Writer(std::string path) : outputs_(std::move(path)) {}

  [[nodiscard]] Outputs& outputs() { return outputs_; }
  [[nodiscard]] const Statistics& statistics() const { return statistics_; }
  void drain(Callbacks& callbacks);

 private:
  /// Encodes events from the ring's tail towards `end`, as many as one block holds.
  void write_block(Ring& ring, std::uint64_t end, Callbacks& callbacks);
  char* encode_rest(char* out, const Ring& ring, std::uint64_t position, Event& event);
  void write_losses();

  TickClock clock_;
  Outputs outputs_;
  std::bitset<most_names + 2> defined_;
  std::array<char, file::most_block_bytes> block_{};
  Batch batch_;
  std::uint64_t unwritable_ = 0;
  Statistics statistics_;
};

}  // namespace aieutil::host_trace::detail
