#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diagnosis/demand.hpp"
#include "diagnosis/liveness.hpp"

namespace aieutil::diagnosis {

enum class Verdict : std::uint8_t { compute, input, output, memory, deadlock, balanced, unknown };
constexpr auto enum_names(Verdict /*tag*/) {
  return std::to_array<std::string_view>({"compute", "input", "output", "memory", "deadlock", "balanced", "unknown"});
}

struct Judgement {
  Verdict verdict = Verdict::unknown;
  /// The limiting kernel or port.
  std::optional<StageIndex> stage;
  std::string sentence;
  /// For `unknown`: what would decide it.
  std::vector<std::string> advice;
};

/// Names a stage only if it needs clearly more time than any other, and no other can need clearly more than it.
[[nodiscard]] Judgement judge(const Demands& demands, const Measures& measures, const Dataflow& flow);

/// How the other stages come to wait for `limit`: back-pressure from the furthest upstream, then starvation from the
/// furthest downstream.
[[nodiscard]] std::vector<WaitStep> spread_from(StageIndex limit, const Demands& demands, const Dataflow& flow);

}  // namespace aieutil::diagnosis
