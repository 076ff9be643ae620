#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/diagnosis/array_map.hpp"
#include "analysis/diagnosis/verdict.hpp"
#include "analysis/trace/budget.hpp"
#include "model/report_options.hpp"

namespace aieutil::diagnosis {

/// Where one traced core's time went, with all that the trace and the design say of that core.
struct CoreBudget {
  std::string name;
  Tile tile;
  /// Which design it belongs to, where several share the trace buffer; otherwise empty.
  std::string design;
  trace::Budget budget;
  std::vector<trace::RegionGroup> groups;
  std::optional<CoreDesign> program;
  /// All of its trace, with the idle time before and after the budget.
  Cycles traced;

  /// "(0,2)", or "(0,2) in first".
  [[nodiscard]] std::string place() const { return to_string(tile) + (design.empty() ? "" : " in " + design); }
};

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

/// Gives a report that rests on a trace its budgets. Where no metadata describes the graph, as on Ryzen AI, or a single
/// core was traced, they also give the verdict and the advice.
void add_budgets(BottleneckReport& report, const Evidence& evidence, const Context& context,
                 const ReportOptions& options);

}  // namespace aieutil::diagnosis
