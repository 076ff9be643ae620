#include "analysis/diagnosis/liveness.hpp"

#include <algorithm>

#include "analysis/diagnosis/wait_chain.hpp"
#include "model/progress.hpp"

namespace aieutil::diagnosis {
namespace {

/// By actor: whether it moves, or could be freed by one that does. Until the array has stood still for long, the
/// world outside counts as moving.
std::vector<bool> may_go_on(const WaitGraph& graph, bool outside_moves) {
  std::vector<std::vector<ActorIndex>> helped(graph.size());
  std::vector<ActorIndex> alive;
  std::vector<bool> is_alive(graph.size());
  for (ActorIndex index = 0; index < graph.size(); ++index) {
    const Actor& actor = graph[index];
    for (const ActorIndex helper : actor.helpers) helped[helper].push_back(index);
    const bool needs_outside = actor.open_to_outside || actor.condition == Condition::waits_outside ||
                               actor.condition == Condition::not_started || actor.condition == Condition::ended;
    is_alive[index] = actor.condition == Condition::moving || (outside_moves && needs_outside);
    if (is_alive[index]) alive.push_back(index);
  }
  for (std::size_t at = 0; at < alive.size(); ++at) {
    for (const ActorIndex waiter : helped[alive[at]]) {
      if (!is_alive[waiter]) alive.push_back(waiter);
      is_alive[waiter] = true;
    }
  }
  return is_alive;
}

std::vector<ActorIndex> held_kernels(const WaitGraph& graph, const std::vector<bool>& alive) {
  std::vector<ActorIndex> held;
  for (ActorIndex index = 0; index < graph.size(); ++index) {
    const Condition condition = graph[index].condition;
    const bool is_at_rest = condition == Condition::ended || condition == Condition::not_started;
    if (graph[index].kind == ActorKind::core && !alive[index] && !is_at_rest) held.push_back(index);
  }
  return held;
}

bool ends_at_output(const WaitGraph& graph, const WaitPath& root, const Dataflow& flow) {
  const Actor& end = graph[root.actors.back()];
  return !root.is_cycle && end.kind == ActorKind::port && flow[*end.stage].kind == StageKind::output;
}

/// The outputs that take nothing while a channel has data for them. No kernel need be waiting any more.
std::vector<WaitPath> blocked_outputs(const WaitGraph& graph, const std::vector<bool>& alive, const Dataflow& flow) {
  std::vector<ActorIndex> senders;
  for (ActorIndex index = 0; index < graph.size(); ++index) {
    if (graph[index].kind == ActorKind::channel && graph[index].has_unfinished_work && !alive[index])
      senders.push_back(index);
  }
  std::vector<WaitPath> roots = find_roots(graph, senders);
  std::erase_if(roots, [&](const WaitPath& root) { return !ends_at_output(graph, root, flow); });
  return roots;
}

GraphState state_at_root(const WaitGraph& graph, const WaitPath& root, const Dataflow& flow) {
  if (root.is_cycle) return GraphState::stuck;
  const Actor& end = graph[root.actors.back()];
  if (end.condition == Condition::not_started) return GraphState::not_started;
  const bool is_output = ends_at_output(graph, root, flow);
  if (is_output || (end.kind == ActorKind::core && end.condition != Condition::waits_outside)) return GraphState::stuck;
  const auto has_had_nothing = [&](ActorIndex actor) { return graph[actor].never_delivered; };
  const bool is_dry = end.condition == Condition::waits_outside && std::ranges::any_of(root.actors, has_had_nothing);
  return is_dry || std::ranges::any_of(graph, &Actor::has_unfinished_work) ? GraphState::stuck : GraphState::idle;
}

JobSeen job_between(const status::ArraySnapshot& before, const status::ArraySnapshot& after) {
  if (!before.jobs || !after.jobs) return JobSeen::not_applicable;
  if (after.jobs->is_on_same_job_as(*before.jobs)) return JobSeen::same;
  return after.jobs->has_one_running() || after.jobs->completed != before.jobs->completed ? JobSeen::changed
                                                                                          : JobSeen::none;
}

void describe_root(Liveness& liveness, const WaitGraph& graph, const WaitPath& root,
                   const std::vector<ActorIndex>& held, const Dataflow& flow) {
  liveness.is_cycle = root.is_cycle;
  liveness.chain = steps_along(graph, root);
  if (root.cause && graph[*root.cause].stage) liveness.cause = flow[*graph[*root.cause].stage];
  const std::set<ActorIndex> in_chain(root.actors.begin(), root.actors.end());
  for (const ActorIndex kernel : held) {
    if (!in_chain.contains(kernel)) liveness.blocked.push_back(step_from(graph, kernel));
  }
}

/// Whether saved snapshots prove that `actor` will never go on. Only the driver has watched the array for any known
/// time.
bool is_proven_held(WaitGraph graph, ActorIndex actor, std::span<const status::ArraySnapshot> snapshots) {
  if (snapshots.back().origin == status::SnapshotOrigin::timeout_dump) return true;
  for (Actor& other : graph) {
    if (other.open_to_outside || other.condition == Condition::waits_outside) other.condition = Condition::moving;
  }
  return snapshots.size() > 1 && !may_go_on(graph, false)[actor];
}

}  // namespace

GraphState state_of_cores(const status::ArraySnapshot& snapshot, const Dataflow& flow) {
  std::set<status::CoreActivity> seen;
  for (const status::TileState& state : snapshot.tiles) {
    if (state.core && flow.kernel_at(state.tile)) seen.insert(activity_of(*state.core));
  }
  if (seen.contains(status::CoreActivity::executing)) return GraphState::busy;
  if (seen.empty() || *seen.rbegin() > status::CoreActivity::done) return GraphState::unknown;
  return seen.contains(status::CoreActivity::done) ? GraphState::finished : GraphState::not_started;
}

Liveness assess_liveness(std::span<const status::ArraySnapshot> snapshots, const status::Routes& routes,
                         const Design& design, const Dataflow& flow) {
  if (snapshots.empty()) return {};
  const bool is_saved = snapshots.back().origin != status::SnapshotOrigin::device;
  const status::ArraySnapshot& before = snapshots.front();
  const status::ArraySnapshot& after = snapshots.back();
  Liveness liveness{.state = state_of_cores(after, flow)};
  if ((snapshots.size() < 2 && !is_saved) || before.geometry != after.geometry) return liveness;
  if (snapshots.size() > 1) liveness.watched = cycles_between(before, after);
  WaitGraph graph = build_wait_graph(before, after, routes, design, flow);
  if (is_saved) allow_for_saved_state(graph, before, after);
  const auto moves = [](const Actor& actor) { return actor.condition == Condition::moving; };
  const bool drains = liveness.state == GraphState::finished && !has_ended(after);
  if ((liveness.state == GraphState::unknown || drains) && std::ranges::any_of(graph, moves))
    liveness.state = GraphState::busy;
  liveness.job = job_between(before, after);
  if (liveness.job == JobSeen::none && liveness.state == GraphState::unknown) liveness.state = GraphState::idle;
  if (liveness.job == JobSeen::none || liveness.job == JobSeen::changed) return liveness;
  if (!is_saved && !are_apart(before, after, brief_stillness)) return liveness;

  const std::vector<bool> alive = may_go_on(graph, !is_saved && !are_apart(before, after, long_stillness));
  const std::vector<ActorIndex> held = held_kernels(graph, alive);
  std::vector<WaitPath> roots = find_roots(graph, held);
  std::ranges::move(blocked_outputs(graph, alive, flow), std::back_inserter(roots));
  const auto may_be_slow = [&](const WaitPath& root) {
    return !root.is_cycle && graph[root.actors.back()].may_be_slow;
  };
  const auto gravity = [&](const WaitPath& root) {
    return std::tuple(state_at_root(graph, root, flow), !may_be_slow(root), root.is_cycle,
                      ends_at_output(graph, root, flow));
  };
  const auto worst = std::ranges::max_element(roots, {}, gravity);
  if (worst == roots.end()) return liveness;
  const GraphState state = state_at_root(graph, *worst, flow);
  if (liveness.state == GraphState::busy && state != GraphState::stuck) return liveness;
  liveness.may_be_slow = state == GraphState::stuck && may_be_slow(*worst);
  liveness.is_unproven = is_saved && !is_proven_held(graph, worst->actors.front(), snapshots);
  liveness.state = liveness.may_be_slow || liveness.is_unproven ? GraphState::unknown : state;
  describe_root(liveness, graph, *worst, held, flow);
  return liveness;
}

}  // namespace aieutil::diagnosis
