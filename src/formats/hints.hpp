#pragma once

#include <optional>
#include <vector>

#include "arch/geometry.hpp"
#include "base/source.hpp"

namespace aieutil::capture {

/// What the command line says about an array, to add to what the readings say.
struct Hints {
  /// Each `--design`.
  std::vector<SharedSource> designs;
  /// `--board`.
  std::optional<Geometry> board;
  /// `--clock`.
  std::optional<Clock> clock;
};

}  // namespace aieutil::capture
