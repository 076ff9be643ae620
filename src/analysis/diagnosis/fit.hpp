#pragma once

#include <vector>

#include "analysis/diagnosis/sketch.hpp"

namespace aieutil::diagnosis {

/// Solves for a sketch's unknowns, so that its replay gives the readings. The closest model comes first, then those
/// that the readings cannot tell from it. Empty if none is within the sketch's tolerance.
[[nodiscard]] std::vector<GraphModel> fit_models(const Sketch& sketch);

}  // namespace aieutil::diagnosis
