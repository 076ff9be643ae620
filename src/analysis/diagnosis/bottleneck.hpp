#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/diagnosis/array_map.hpp"
#include "analysis/diagnosis/core_budget.hpp"
#include "analysis/diagnosis/verdict.hpp"
#include "model/report_options.hpp"

namespace aieutil::diagnosis {

/// The counts of one kernel or port.
struct StageEvidence {
  Stage stage;
  /// The cycles that it needs by itself; an input's is an estimate. Nothing if only a part of them is known.
  std::optional<Cycles> demand;
  std::optional<KernelTime> kernel;
  std::optional<PortTime> port;
};

struct BottleneckReport {
  Verdict verdict = Verdict::unknown;
  /// The limiting kernel, port, buffer or transfer, or where a deadlock begins.
  std::optional<Stage> cause;
  /// The verdict in one sentence.
  std::string summary;
  /// Best first. Empty too where the counts allow no model.
  std::vector<Remedy> remedies;
  /// False if it rests on a profile or a trace that was cut or has lost something.
  bool complete = true;

  GraphState state = GraphState::unknown;
  /// Between the two snapshots.
  std::optional<Cycles> watched;
  std::optional<Clock> clock;
  /// What was measured, and the part of it in which the graph ran.
  std::optional<Cycles> window;
  std::optional<Cycles> run;
  /// Largest demand first.
  std::vector<StageEvidence> evidence;
  /// Who waits for whom: towards the limiting stage, or down to the end of a deadlock.
  std::vector<WaitStep> chain;
  bool chain_is_cycle = false;
  /// The other kernels that a deadlock holds.
  std::vector<WaitStep> blocked;
  std::vector<timestamps::LastStamp> last_stamps;
  /// If it rests on a trace. The busiest core first.
  std::vector<CoreBudget> budgets;
  /// What to measure next: to decide an `unknown`, or to narrow down a verdict that came from a budget.
  std::vector<std::string> advice;
  std::vector<std::string> notes;
  std::optional<ArrayMap> map;
};

/// `--tile` limits the rows of evidence and the map, never the verdict.
[[nodiscard]] BottleneckReport analyse(const Evidence& evidence, const Context& context, const ReportOptions& options);

/// A deadlock, or readings that are not complete.
[[nodiscard]] bool has_findings(const BottleneckReport& report);
[[nodiscard]] inline bool selects_nothing(const BottleneckReport& report) {
  return report.evidence.empty() && report.budgets.empty() && report.verdict != Verdict::deadlock;
}

}  // namespace aieutil::diagnosis
