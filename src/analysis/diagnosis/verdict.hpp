#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/diagnosis/demand.hpp"
#include "analysis/diagnosis/liveness.hpp"

namespace aieutil::diagnosis {

enum class Verdict : std::uint8_t {
  compute,
  input,
  output,
  memory,
  loop,
  buffer,
  transfer,
  deadlock,
  balanced,
  unknown
};
constexpr auto enum_names(Verdict /*tag*/) {
  return std::to_array<std::string_view>(
      {"compute", "input", "output", "memory", "loop", "buffer", "transfer", "deadlock", "balanced", "unknown"});
}

enum class Change : std::uint8_t { twice_as_fast, one_more_buffer };
constexpr auto enum_names(Change /*tag*/) {
  return std::to_array<std::string_view>({"twice_as_fast", "one_more_buffer"});
}

struct Remedy {
  /// A stage, or "a -> b" for the transfer or the buffers between two.
  std::string name;
  Change change = Change::twice_as_fast;
  /// Of the run.
  double gain_percent = 0;
  /// What limits next was not measured, so the gain may be less.
  bool at_most = false;
  /// "scale twice as fast: 31% shorter, then clip limits".
  std::string text;
};

struct Judgement {
  Verdict verdict = Verdict::unknown;
  /// What limits, and its place in the dataflow unless it lies between two stages.
  std::optional<Stage> cause;
  std::optional<StageIndex> stage;
  std::string sentence;
  /// For `unknown`: what would decide it.
  std::vector<std::string> advice;
  /// Best first.
  std::vector<Remedy> remedies;
  /// For `loop`: its kernels, in the data's order.
  std::vector<StageIndex> loop;
};

constexpr std::string_view longer_run_advice =
    "run more iterations, so that filling and draining the pipeline is a small part of the run";

/// For counts that allow no model. Names a stage only if it needs nearly the whole run and clearly more time than any
/// other, and no other can need clearly more than it.
[[nodiscard]] Judgement judge(const Demands& demands, const Measures& measures, const Dataflow& flow);

/// The verdict on a kernel or port that is known to limit the run.
[[nodiscard]] Judgement judge_stage(StageIndex limit, const Demands& demands, const Dataflow& flow);

/// "a, b and c", or the first few and how many more.
[[nodiscard]] std::string list_of(std::vector<std::string> names);
[[nodiscard]] std::string cycles_text(double cycles);

/// How the other stages come to wait for `limit`: back-pressure from the furthest upstream, then starvation from the
/// furthest downstream.
[[nodiscard]] std::vector<WaitStep> spread_from(StageIndex limit, const Demands& demands, const Dataflow& flow);

}  // namespace aieutil::diagnosis
