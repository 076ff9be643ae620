#include <algorithm>

#include "analysis/diagnosis/wait_chain.hpp"
#include "base/text.hpp"
#include "model/progress.hpp"

namespace aieutil::diagnosis {
namespace {

using status::SnapshotOrigin;

std::string executing_cores(const status::ArraySnapshot& snapshot) {
  std::vector<const status::TileState*> cores;
  for (const status::TileState& state : snapshot.tiles) {
    if (state.core && activity_of(*state.core) == status::CoreActivity::executing) cores.push_back(&state);
  }
  if (cores.empty()) return "data was on its way";
  const std::optional<std::uint32_t> pc = cores.front()->core->program_counter;
  return fmt::format("core {} was executing{}{}", to_string(cores.front()->tile),
                     pc ? fmt::format(" at {:#x}", *pc) : "",
                     cores.size() == 1 ? "" : ", as well as " + count_of(cores.size() - 1, "other"));
}

}  // namespace

std::size_t enable_stalled_cores(std::vector<status::ArraySnapshot>& snapshots) {
  std::size_t count = 0;
  for (status::ArraySnapshot& snapshot : snapshots) {
    count = 0;
    for (status::TileState& state : snapshot.tiles) {
      if (snapshot.origin != SnapshotOrigin::xrt_report || !state.core) continue;
      const status::CoreState enabled{.status = state.core->status | CoreRegisters::enabled.mask()};
      if (enabled.status == state.core->status || !is_waiting(activity_of(enabled))) continue;
      state.core->status = enabled.status;
      ++count;
    }
  }
  return count;
}

void allow_for_saved_state(WaitGraph& graph, const status::ArraySnapshot& before, const status::ArraySnapshot& after) {
  const bool is_report = after.origin == SnapshotOrigin::xrt_report || after.origin == SnapshotOrigin::our_report;
  const bool hides_stalls = after.origin == SnapshotOrigin::xrt_report && after.geometry.traits().has_dma_tasks;
  for (Actor& actor : graph) {
    if (actor.reason == unrouted_stream && is_report) actor.reason = "a stream whose other end is not in the file";
    if (!hides_stalls || actor.kind != ActorKind::channel || actor.condition != Condition::moving) continue;
    if (!stood_still(before, *after.find(actor.tile))) continue;
    actor.condition = Condition::waits_outside;
    actor.reason = "a lock, its stream or nothing: the file only says that it has a task";
  }
}

std::string saved_sentence(const Liveness& liveness, std::span<const status::ArraySnapshot> snapshots) {
  const bool timed_out = snapshots.back().origin == SnapshotOrigin::timeout_dump;
  const std::string_view opening = timed_out               ? "At the time-out"
                                   : snapshots.size() == 1 ? "In this one snapshot"
                                                           : "In both snapshots";
  if (!liveness.chain.empty()) {
    const WaitStep& end = liveness.chain.back();
    const std::string what = !liveness.is_cycle
                                 ? fmt::format("the waiting ends at {}, which waits for {}", end.name, end.waits_for)
                                 : fmt::format("{} is one of {} that wait for each other", liveness.chain.front().name,
                                               liveness.chain.size());
    return fmt::format("{} {}.{}", opening, what,
                       liveness.is_unproven ? " It may be a deadlock, but that is not proven." : "");
  }
  const std::string_view last = timed_out || snapshots.size() == 1 ? opening : "In the later snapshot";
  switch (liveness.state) {
    case GraphState::finished: return fmt::format("{} the kernels had finished.", last);
    case GraphState::not_started: return fmt::format("{} no kernel had been started.", last);
    case GraphState::busy:
      if (timed_out)
        return fmt::format("{} {}, so the job may loop, or need longer than the driver allows.", last,
                           executing_cores(snapshots.back()));
      if (snapshots.size() > 1 && !std::ranges::all_of(snapshots.back().tiles, [&](const auto& tile) {
            return stood_still(snapshots.front(), tile);
          }))
        return "The array moved between the two snapshots, and no kernel is held for good.";
      return fmt::format("{} {}, and no kernel is seen to be held.", last, executing_cores(snapshots.back()));
    default: return fmt::format("{} no kernel is seen to wait.", last);
  }
}

std::string saved_note(std::span<const status::ArraySnapshot> snapshots) {
  if (snapshots.back().origin == SnapshotOrigin::timeout_dump)
    return "This rests on one snapshot, the driver's dump of a job that had timed out, so it is the hang itself.";
  if (snapshots.size() == 1)
    return "This rests on one snapshot, which shows who waits for whom but cannot tell a hang from a pause.";
  return "This rests on two snapshots, which are taken to be of one run at different times.";
}

std::vector<std::string> saved_advice(const Liveness& liveness, std::span<const status::ArraySnapshot> snapshots,
                                      const status::Routes& routes) {
  std::vector<std::string> advice;
  if (snapshots.back().origin == SnapshotOrigin::timeout_dump)
    return {"Run 'aieutil check' on the design's build folder."};
  if (liveness.state == GraphState::finished || liveness.state == GraphState::not_started) return advice;
  if (snapshots.size() == 1) advice.emplace_back("Save a second snapshot a moment later, and give both with -i.");
  if (!liveness.is_unproven || liveness.is_cycle) return advice;
  if (routes.connections.empty())
    advice.emplace_back("Give the xclbin or the build folder with --design, for the routes of the streams.");
  if (snapshots.back().origin != SnapshotOrigin::core_dump)
    advice.emplace_back("Or run 'aieutil examine -r bottleneck' on the device while it hangs.");
  return advice;
}

}  // namespace aieutil::diagnosis
