#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/diagnosis/dataflow.hpp"
#include "base/lists.hpp"
#include "model/snapshot.hpp"

namespace aieutil::diagnosis {

enum class GraphState : std::uint8_t {
  unknown,
  not_started,
  busy,
  /// Its kernels wait for input with no work half done: a graph that runs forever looks so between two jobs.
  idle,
  finished,
  stuck,
};
constexpr auto enum_names(GraphState /*tag*/) {
  return std::to_array<std::string_view>({"unknown", "not_started", "busy", "idle", "finished", "stuck"});
}

/// One stage waiting for the next.
struct WaitStep {
  std::string name;
  Tile tile;
  /// The next step's name, or what the last one waits for.
  std::string waits_for;
  /// The locks, DMA channels and streams between the two.
  std::vector<std::string> through;
  /// What else it may wait for, where the registers do not tell.
  std::vector<std::string> alternatives;
  /// On the way to a bottleneck: it waits for room and not for data.
  bool held_back = false;
  /// The two are neighbours with no stream between them, so no register shows that they are joined.
  bool is_inferred = false;
  /// Of a core that is stuck, if its ELF file is known.
  std::optional<CorePosition> position;

  /// "clip", or with alternatives "clip or scale".
  [[nodiscard]] std::string awaited_text() const {
    return alternatives.empty() ? waits_for : waits_for + " or " + join_each(alternatives, " or ");
  }
};

/// What an NPU's application had running between two snapshots. Its driver ends a job that hangs, and makes the
/// context anew, so only a job that ran throughout can be seen to hang.
enum class JobSeen : std::uint8_t { not_applicable, none, changed, same };

struct Liveness {
  GraphState state = GraphState::unknown;
  JobSeen job = JobSeen::not_applicable;
  /// Between the two snapshots.
  std::optional<Cycles> watched;
  /// When stuck or idle: where the waiting ends, if the registers single a stage out.
  std::optional<Stage> cause;
  /// The chain ends at a port whose words could not be counted. The state is then `unknown`: it may be slow, or stuck.
  bool may_be_slow = false;
  /// The chain is from saved snapshots that do not prove it to be a deadlock. The state is then `unknown`.
  bool is_unproven = false;
  /// The chain's last step waits for its first.
  bool is_cycle = false;
  std::vector<WaitStep> chain;
  /// The other kernels that cannot go on.
  std::vector<WaitStep> blocked;
};

/// What the cores of one snapshot say. Kernels that wait may be busy, idle or stuck, so they give `unknown`.
[[nodiscard]] GraphState state_of_cores(const status::ArraySnapshot& snapshot, const Dataflow& flow);

/// Tells busy from finished from stuck. Only the first and the last snapshot count. A device must give two; from
/// a file, one shows who waits for whom.
[[nodiscard]] Liveness assess_liveness(std::span<const status::ArraySnapshot> snapshots, const status::Routes& routes,
                                       const Design& design, const Dataflow& flow);

}  // namespace aieutil::diagnosis
