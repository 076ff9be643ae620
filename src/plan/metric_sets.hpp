#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/choices.hpp"
#include "model/design.hpp"

namespace aieutil {

enum class Generations : std::uint8_t { all, first, later, with_microcontrollers };

/// A named list of events, in the notation of `model/event_list.hpp`.
struct MetricSet {
  Purpose purpose = Purpose::profile;
  /// In a trace, `core` stands for both modules of a tile.
  Module module = Module::core;
  Generations generations = Generations::all;
  std::string_view name;
  /// Another name that XRT takes today.
  std::string_view alias;
  /// Names that only earlier releases took, with commas between.
  std::string_view old_names;
  /// Of the port or channel watched. At the interface, none means both.
  std::optional<Direction> direction;
  std::string_view events;
  /// For the trace of a core tile, those of its memory module's unit.
  std::string_view memory_events;
  /// At the interface, those that join `events` where the port has a DMA.
  std::string_view dma_events;
  std::string_view explanation;

  [[nodiscard]] constexpr bool exists_on(Generation generation) const {
    const Traits& traits = traits_of(generation);
    if (generations == Generations::with_microcontrollers) return traits.has_microcontrollers;
    // XRT's later sets rest on the events of DMA tasks.
    return generations == Generations::all || (generations == Generations::later) == traits.has_dma_tasks;
  }
};

[[nodiscard]] std::span<const MetricSet> metric_sets();

/// Today's name, then the alias if there is one.
[[nodiscard]] std::vector<std::string> current_names(const MetricSet& set);
[[nodiscard]] std::vector<std::string> old_names(const MetricSet& set);
/// Whether the set has this name, now or once, in any case.
[[nodiscard]] bool is_called(const MetricSet& set, std::string_view name);
/// Null if there is none.
[[nodiscard]] const MetricSet* find_metric_set(Purpose purpose, Module module, Generation generation,
                                               std::string_view name);
/// The names that a key takes today, on one generation or on any.
[[nodiscard]] std::vector<std::string> metric_set_names(Purpose purpose, Module module,
                                                        std::optional<Generation> generation);
/// "core profile", "AIE tile trace".
[[nodiscard]] std::string describe_use(Purpose purpose, Module module);

/// For a set that XRT has renamed: a sentence on which releases take the old name and which the new. Nothing if
/// it is today's name. `written` is in lower case.
[[nodiscard]] std::optional<std::string> advice_on_releases(const MetricSet& set, std::string_view written);

}  // namespace aieutil
