#pragma once

#include <optional>
#include <string>

#include "base/units.hpp"
#include "model/design.hpp"

namespace aieutil {

/// What is known about the array that readings came from. Any of it may be missing, and is then never guessed.
struct Context {
  std::optional<Geometry> geometry;
  std::optional<Clock> clock;
  std::optional<Design> design;

  /// The kernel or buffer on a tile; empty if unknown.
  [[nodiscard]] std::string name_at(Tile tile) const { return design ? aieutil::name_at(*design, tile) : ""; }
  /// Null without the core's ELF file.
  [[nodiscard]] const CoreProgram* program_at(Tile tile) const { return design ? design->program_at(tile) : nullptr; }
};

}  // namespace aieutil
