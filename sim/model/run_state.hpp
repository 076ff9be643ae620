#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace aieutil::sim {

/// Deadlocked: something is left to do, and nothing can move again.
enum class RunState : std::uint8_t { running, finished, deadlocked };
constexpr auto enum_names(RunState /*tag*/) {
  return std::to_array<std::string_view>({"running", "finished", "deadlocked"});
}

}  // namespace aieutil::sim
