#pragma once

#include <map>
#include <string>

#include "driver/driver.hpp"
#include "measure/trace/trace_setup.hpp"

namespace aieutil::trace_setup {

/// "S2MM 0 of (2,0)".
[[nodiscard]] std::string to_string(Sink sink);
[[nodiscard]] TilePort port_of(Generation generation, Sink sink);
/// The task that is running and those that wait.
[[nodiscard]] unsigned unfinished_tasks(RegisterAccess& registers, Generation generation, Sink sink);
/// When it is not 0, a packet's last word ends the transfer. The first generation has no such field.
[[nodiscard]] RegisterField finish_on_last_word(Generation generation, Sink sink);

/// Knows which interface channels and descriptors the design leaves for trace, and stages the transfers.
class Sinks {
 public:
  /// A buffer that is to be reused takes two descriptors.
  Sinks(const Design& design, const TraceSetup* replaced, bool reuse_buffers, Staging& staging);

  /// Whether the compiler meant this channel to receive trace.
  [[nodiscard]] const TraceChannel* declared(Sink sink) const;
  /// Why the channel cannot take trace, as a clause; empty if it can.
  [[nodiscard]] std::string obstacle(Sink sink);
  /// Sets its descriptors aside. There must be no obstacle.
  void take(Sink sink);
  [[nodiscard]] std::size_t taken_count() const { return taken_.size(); }
  /// Gives each channel that was taken a buffer and a transfer that ends where the buffer does.
  [[nodiscard]] std::vector<TraceStream> start_transfers(std::uint64_t bytes_each);

 private:
  [[nodiscard]] bool is_free_descriptor(Sink sink, std::uint8_t index);
  [[nodiscard]] std::vector<std::uint8_t> free_descriptors(Sink sink);
  void start_transfer(const TraceStream& stream);

  const Design& design_;
  std::span<const TraceStream> replaced_;
  std::size_t descriptors_each_;
  Staging& staging_;
  Driver driver_;
  std::map<Sink, std::vector<std::uint8_t>> taken_;
};

/// Each stream's share of `buffer_size`, by XRT's rule; warns if the total comes out other than asked.
[[nodiscard]] std::uint64_t bytes_per_stream(std::uint64_t total, std::size_t streams, Diagnostics& diagnostics);

}  // namespace aieutil::trace_setup
