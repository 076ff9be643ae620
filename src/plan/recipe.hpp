#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/event_list.hpp"
#include "plan/ini/selector.hpp"
#include "plan/metric_sets.hpp"

namespace aieutil::plan {

/// The events that a metric set, or a user's own event list, stands for on one generation.
struct Recipe {
  /// Today's name of the set, or the list as written.
  std::string name;
  /// Null for a user's own list.
  const MetricSet* set = nullptr;
  std::optional<Direction> direction;
  TraceMode mode = TraceMode::event_time;
  // As in `MetricSet`.
  std::vector<ListedEvent> events;
  std::vector<ListedEvent> memory_events;
  std::vector<ListedEvent> dma_events;

  /// How many different ports or DMA channels its events refer to. The selector or the design says which.
  [[nodiscard]] unsigned positions() const;
  /// Whether it has DMA events, which make it useful on a tile whose core does not run.
  [[nodiscard]] bool watches_dma() const;
};

[[nodiscard]] Recipe recipe_of(const MetricSet& set, Generation generation);

/// For a selector that is not `off`. Nothing, after an error, if it names no set or events of its module.
[[nodiscard]] std::optional<Recipe> find_recipe(const Selector& selector, Purpose purpose, Generation generation,
                                                Diagnostics& diagnostics);

/// An interface tile's input is what its DMA reads from memory; any other tile's is what its DMA writes.
[[nodiscard]] constexpr DmaDirection dma_direction(Module module, Direction direction) {
  return (direction == Direction::input) == (module == Module::interface) ? DmaDirection::mm2s : DmaDirection::s2mm;
}

}  // namespace aieutil::plan
