#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "diagnosis/bottleneck.hpp"
#include "support/workloads.hpp"

namespace aieutil::testing {

/// A random graph in which one cause was planted. docs/diagnosis.md describes what varies.
struct PlantedWorkload {
  WorkloadBuilder builder;
  diagnosis::Verdict verdict = diagnosis::Verdict::balanced;
  /// The names that are right: one, the kernels of a deadlocked cycle, or none.
  std::vector<std::string> culprits;
};

/// The causes take turns by `index`; all else follows from it and the seed.
[[nodiscard]] PlantedWorkload planted_workload(std::uint32_t seed, std::uint32_t index);

enum class Grade : std::uint8_t {
  right,
  /// `unknown`, or a deadlock with no name.
  undecided,
  /// A wrong verdict that names nobody who is innocent.
  wrong,
  innocent,
  false_deadlock,
};
constexpr auto enum_names(Grade /*tag*/) {
  return std::to_array<std::string_view>({"right", "undecided", "wrong", "innocent", "false deadlock"});
}

[[nodiscard]] Grade grade(const PlantedWorkload& workload, const diagnosis::BottleneckReport& report);

}  // namespace aieutil::testing
