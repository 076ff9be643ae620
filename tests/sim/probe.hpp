#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "driver/driver.hpp"
#include "support/checks.hpp"
#include "support/recorded_runs.hpp"
#include "support/workloads.hpp"

namespace aieutil::testing {

struct CounterAt {
  Unit unit;
  unsigned index = 0;
};

/// Measures a simulator as a tool would, through the driver and the device interface alone.
class Probe {
 public:
  explicit Probe(std::unique_ptr<sim::Simulator> simulator);

  [[nodiscard]] sim::Simulator& simulator() { return *simulator_; }
  [[nodiscard]] Driver& driver() { return driver_; }
  [[nodiscard]] EventId event(Unit unit, std::string_view name) const { return driver_.events(unit).id_of(name); }

  /// Takes a counter for the cycles in which an event is high, or for those from one event to another.
  CounterAt count(Unit unit, std::string_view name) { return count(unit, name, name); }
  CounterAt count(Unit unit, std::string_view start, std::string_view stop);
  [[nodiscard]] std::uint32_t operator[](CounterAt counter) {
    return driver_.read_counter(counter.unit, counter.index);
  }
  [[nodiscard]] bool has_happened(Unit unit, std::string_view name);
  [[nodiscard]] std::uint32_t read(Tile tile, RegisterField place) { return simulator_->read_field(tile, place); }

  /// Gives each trace channel of the design's metadata a buffer.
  void open_trace_streams(std::uint64_t bytes = 1 << 20);
  void open_trace_stream(Tile tile, std::uint8_t channel, std::uint64_t bytes);
  void start_trace(Unit unit, const std::vector<std::string_view>& slots, TraceMode mode = TraceMode::event_time);
  void stop_trace(Unit unit) { driver_.generate(unit, driver_.events(unit).user(1)); }
  /// The payload words of a unit's packets in all buffers.
  [[nodiscard]] std::vector<std::uint32_t> payload(Unit unit);
  /// What the product's decoder makes of them.
  [[nodiscard]] std::vector<trace::RecordedRun> runs(Unit unit);
  [[nodiscard]] const std::vector<BufferId>& buffers() const { return buffers_; }

 private:
  std::unique_ptr<sim::Simulator> simulator_;
  DeviceStep step_;
  Driver driver_;
  std::vector<BufferId> buffers_;
};

[[nodiscard]] constexpr Unit core_at(unsigned column, unsigned row) { return {tile_at(column, row), Module::core}; }
[[nodiscard]] constexpr Unit memory_at(unsigned column, unsigned row) { return {tile_at(column, row), Module::memory}; }
[[nodiscard]] constexpr Unit memory_tile_at(unsigned column) { return {tile_at(column, 1), Module::memory_tile}; }
[[nodiscard]] constexpr Unit interface_at(unsigned column) { return {tile_at(column, 0), Module::interface}; }

}  // namespace aieutil::testing
