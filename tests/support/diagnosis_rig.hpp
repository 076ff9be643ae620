#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/reports/bottleneck.hpp"
#include "render/reports/diff.hpp"
#include "render/writers/terminal_page.hpp"
#include "support/profile_rig.hpp"

namespace aieutil::testing {

/// in -> first -> second -> out, by DMA, with 100 words in each iteration.
struct TwoKernels {
  std::string board = "vek280";
  std::uint64_t iterations = 50;
  double input_rate = 1;
  std::uint64_t first_cycles = 500;
  std::uint64_t second_cycles = 500;
  std::uint64_t second_conflicts = 0;
  double output_rate = 1;
  std::string second_name = "second";

  [[nodiscard]] WorkloadBuilder workload() const;
};

/// A simulated device, measured as `record` and `examine` measure one: through `Device` and the design's metadata.
struct DiagnosisRig : ProfileRig {
  explicit DiagnosisRig(const WorkloadBuilder& workload);
  explicit DiagnosisRig(const TwoKernels& graph) : DiagnosisRig(graph.workload()) {}

  /// As `record` does with no ini.
  DiagnosisRig& watch_for_verdict();
  /// As `configure profile` does with these `--set` values.
  DiagnosisRig& watch(std::vector<std::string> settings);
  /// To the workload's end or deadlock, or for exactly `cycles`.
  DiagnosisRig& run(std::optional<std::uint64_t> cycles = std::nullopt);
  /// Runs for `polls` times `step` cycles, and keeps what the polls read.
  DiagnosisRig& poll(std::uint64_t step, unsigned polls);

  /// Reads the counters unless `poll` has, and takes the snapshots. It borrows from this rig.
  [[nodiscard]] diagnosis::Evidence evidence();
  [[nodiscard]] diagnosis::BottleneckReport verdict(const ReportOptions& options = {});
  [[nodiscard]] diff::Side side(std::string label);

  Context context;
  status::Routes routes;
  std::optional<profile::ProfileReport> profile;
};

/// A report's text.
template <typename Report>
[[nodiscard]] std::string printed(const Report& report, TextStyle style = {}) {
  StringOutput output;
  TerminalPage page(output, style);
  print(report, page);
  return output.text();
}

}  // namespace aieutil::testing
