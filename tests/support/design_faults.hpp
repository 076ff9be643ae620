#pragma once

// Mistakes that are put into a design that finishes, one at a time.

#include <optional>
#include <random>

#include "array/compiled_design.hpp"

namespace aieutil::testing {

enum class DesignFault : std::uint8_t {
  token_removed,
  route_cut,
  input_missing,
  input_short,
  output_doubled,
  core_not_enabled,
  lock_at_zero
};
constexpr auto enum_names(DesignFault /*tag*/) {
  return std::to_array<std::string_view>({"a token removed", "a route cut", "an input transfer missing",
                                          "an input a word short", "an output doubled", "a core not enabled",
                                          "a lock starting at 0"});
}

/// The place is drawn from all that the first run uses. Nothing if there is none, or the run loads configurations.
[[nodiscard]] std::optional<compiled::CompiledDesign> with_fault(compiled::CompiledDesign design, DesignFault fault,
                                                                 std::mt19937& random);

}  // namespace aieutil::testing
