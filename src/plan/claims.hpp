#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "plan/locator.hpp"
#include "plan/recipe.hpp"

namespace aieutil::plan {

/// The design and the diagnostics that every step of planning needs, and whether it plans a profile or a trace.
struct Job {
  Purpose purpose;
  const Design& design;
  Diagnostics& diagnostics;
};

/// One selector of xrt.ini with the events of its metric set. `recipe` is empty for the set `off`.
struct Request {
  const Selector* selector = nullptr;
  std::optional<Recipe> recipe;
};

/// One module, port or DMA channel that a selector asks to measure. Several selectors may ask for the same one.
struct Claim {
  const Request* request = nullptr;
  /// In a trace, the core stands for both modules of its tile.
  Unit unit;
  /// In an interface tile: the port to watch, if the metric set has port events.
  const DesignPort* port = nullptr;
  /// The tile's other ports that match the selector but are not watched.
  std::vector<const DesignPort*> passed_over;
  /// The buffer that the request named, or else the one that uses the first channel.
  const DesignBuffer* buffer = nullptr;
  /// In core and memory tiles: the DMA channels to watch, as many as `Recipe::positions`.
  std::vector<std::uint8_t> channels;
  bool core_runs = true;
};

/// One claim for each tile, port or channel of `found` that the request applies to. Warns if it applies to none.
[[nodiscard]] std::vector<Claim> claims_of(const Request& request, const Found& found, const Job& job);

}  // namespace aieutil::plan
