#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "plan/locator.hpp"
#include "plan/recipe.hpp"

namespace aieutil::plan {

/// What every step of planning a profile or a trace needs.
struct Job {
  Purpose purpose;
  const Design& design;
  Diagnostics& diagnostics;
};

/// A selector whose set is known. Without a recipe it says `off`.
struct Request {
  const Selector* selector = nullptr;
  std::optional<Recipe> recipe;
};

/// One request's claim on a unit, or on one port or channel of it.
struct Claim {
  const Request* request = nullptr;
  /// In a trace, the core stands for both modules of its tile.
  Unit unit;
  /// Of an interface tile, if the request watches ports.
  const DesignPort* port = nullptr;
  /// The other ports that could have been watched in its place.
  std::vector<const DesignPort*> passed_over;
  /// The buffer that the request named, or else the one that uses the first channel.
  const DesignBuffer* buffer = nullptr;
  /// Of other tiles, one for each of the recipe's positions.
  std::vector<std::uint8_t> channels;
  bool core_runs = true;
};

/// The claims that a request makes on what its place holds. Warns if there are none.
[[nodiscard]] std::vector<Claim> claims_of(const Request& request, const Found& found, const Job& job);

}  // namespace aieutil::plan
