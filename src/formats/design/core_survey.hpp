#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "array/core/interpreter.hpp"
#include "array/register_image.hpp"

namespace aieutil::design {

/// What a core's machine code was seen to do when it was interpreted with every lock free.
struct CoreSurvey {
  struct Call {
    std::uint32_t callee = 0;
    /// Where it returns to.
    std::uint32_t site = 0;
    /// Relative to the other calls.
    double count = 0;
  };
  /// One for each place in the code, in the order in which they first ran. Start-up and exit code are left out.
  std::vector<Call> calls;
  /// As the core numbers them.
  std::set<std::uint8_t> acquired;
  std::set<std::uint8_t> released;
};

/// For the program and the data that `image` holds for a core. Needs `scalar::can_interpret`.
[[nodiscard]] scalar::Interpreter interpreter_of(const RegisterImage& image, const Geometry& geometry, Tile core);

/// Follows the code until it ends or is seen to go round in circles. Nothing if its path depends on data, since the
/// lists might then lack something. `expected` are locks that it probably takes, and is given more time to reach.
[[nodiscard]] std::optional<CoreSurvey> survey_core(const scalar::Interpreter& core,
                                                    const std::set<std::uint8_t>& expected);
/// The same within `bundles_left`, from which it takes those that it runs. Nothing too if they are not enough.
[[nodiscard]] std::optional<CoreSurvey> survey_core(const scalar::Interpreter& core,
                                                    const std::set<std::uint8_t>& expected,
                                                    std::uint32_t& bundles_left);

}  // namespace aieutil::design
