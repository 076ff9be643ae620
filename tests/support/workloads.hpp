#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "sim/simulator/simulator.hpp"

namespace aieutil::testing {

/// Writes a workload's JSON, for the graph "demo". `more` holds an entry's optional fields, as the file names them:
///
///   WorkloadBuilder("vek280", 64).plio("in", 10, {{"words_per_cycle", 0.5}}).kernel("fir", tile_at(10, 3), 2000)
///       .edge("in", "fir", 256, {{"via", "stream"}}).set("event_trace", true).load();
class WorkloadBuilder {
 public:
  using Field = std::pair<std::string, Json>;
  using Fields = std::initializer_list<Field>;

  WorkloadBuilder(std::string_view board, std::uint64_t iterations);

  WorkloadBuilder& set(std::string_view key, Json value);
  WorkloadBuilder& plio(std::string_view name, unsigned column, Fields more = {});
  WorkloadBuilder& gmio(std::string_view name, unsigned column, Fields more = {});
  WorkloadBuilder& buffer(std::string_view name, Tile tile);
  WorkloadBuilder& kernel(std::string_view name, Tile tile, std::uint64_t cycles, Fields more = {});
  WorkloadBuilder& edge(std::string_view from, std::string_view to, std::uint32_t words, Fields more = {});
  WorkloadBuilder& fault(std::uint64_t cycle, Tile tile, std::string_view event);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::unique_ptr<sim::Simulator> load() const;

 private:
  WorkloadBuilder& append(std::string_view list, Json entry, Fields more);

  Json root_;
};

[[nodiscard]] std::unique_ptr<sim::Simulator> load_bundled(std::string_view name);

/// A graph from the port "in" to the port "out" that compiles and runs to its end. Boards, shapes, edge kinds, depths,
/// rates and conflicts vary with the seed; trace routes are compiled in.
struct RandomWorkload {
  WorkloadBuilder builder;
  Tile input;
  SwitchPort input_port;
  Tile output;
  SwitchPort output_port;
  Tile first_kernel;
  /// Through each of the two ports, over the whole run.
  /// As a port moves them: one in each cycle in which it runs.
  std::uint64_t words = 0;
};
[[nodiscard]] RandomWorkload random_workload(std::uint32_t seed);

}  // namespace aieutil::testing
