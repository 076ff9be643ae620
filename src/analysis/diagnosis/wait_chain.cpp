#include "analysis/diagnosis/wait_chain.hpp"

#include <algorithm>
#include <map>

namespace aieutil::diagnosis {
namespace {

using Edges = std::vector<std::vector<ActorIndex>>;
using Path = std::vector<ActorIndex>;

/// Keeps the search for the cause of a tangle short.
constexpr std::size_t most_causes_tried = 32;

/// What a breadth-first walk reached, in order, and from where.
struct Walk {
  std::vector<ActorIndex> order;
  std::map<ActorIndex, ActorIndex> came_from;

  [[nodiscard]] bool reached(ActorIndex actor) const { return came_from.contains(actor); }
  /// From `actor` back to the start.
  [[nodiscard]] Path way_back(ActorIndex actor) const {
    Path path{actor};
    while (path.back() != order.front()) path.push_back(came_from.at(path.back()));
    return path;
  }
};

/// It reaches `barrier`, but does not go on from there.
Walk walk(const Edges& edges, ActorIndex start, std::optional<ActorIndex> barrier = std::nullopt) {
  Walk found{.order = {start}, .came_from = {{start, start}}};
  for (std::size_t at = 0; at < found.order.size(); ++at) {
    const ActorIndex actor = found.order[at];
    if (actor == barrier) continue;
    for (const ActorIndex next : edges[actor]) {
      if (found.came_from.try_emplace(next, actor).second) found.order.push_back(next);
    }
  }
  return found;
}

class RootFinder {
 public:
  explicit RootFinder(const WaitGraph& graph) : graph_(graph), forward_(graph.size()), backward_(graph.size()) {
    for (ActorIndex actor = 0; actor < graph.size(); ++actor) {
      for (const Wait& wait : graph[actor].waits) {
        forward_[actor].push_back(wait.on);
        backward_[wait.on].push_back(actor);
      }
    }
  }

  std::vector<WaitPath> roots_of(const std::vector<ActorIndex>& kernels) const {
    std::vector<WaitPath> roots;
    std::vector<bool> explained(graph_.size());
    for (const ActorIndex kernel : kernels) {
      if (explained[kernel]) continue;
      const ActorIndex end = dead_end_from(kernel);
      const Walk waiters = walk(backward_, end);
      for (const ActorIndex waiter : waiters.order) explained[waiter] = true;
      roots.push_back(forward_[end].empty() ? single_root(waiters) : cycle_root(walk(forward_, end).order));
    }
    return roots;
  }

  [[nodiscard]] WaitPath path_from(ActorIndex actor) const {
    const Walk ahead = walk(forward_, actor);
    // An actor that waits for no other explains more than a cycle does, and the nearest explains most.
    const auto end = std::ranges::find_if(ahead.order, [&](ActorIndex other) { return forward_[other].empty(); });
    WaitPath path{.is_cycle = end == ahead.order.end()};
    ActorIndex last = path.is_cycle ? dead_end_from(actor) : *end;
    if (path.is_cycle) {
      const Walk cycle = walk(forward_, last);
      last = *std::ranges::find_if(ahead.order, [&](ActorIndex other) { return cycle.reached(other); });
    }
    path.actors = ahead.way_back(last);
    std::ranges::reverse(path.actors);
    if (!path.is_cycle) return path;
    const Path around = cycle_through(last);
    path.actors.insert(path.actors.end(), around.begin() + 1, around.end());
    return path;
  }

 private:
  /// An actor that can be reached from all that it reaches.
  [[nodiscard]] ActorIndex dead_end_from(ActorIndex actor) const {
    while (true) {
      const Walk ahead = walk(forward_, actor);
      const Walk behind = walk(backward_, actor);
      const auto beyond = std::find_if(ahead.order.rbegin(), ahead.order.rend(),
                                       [&](ActorIndex other) { return !behind.reached(other); });
      if (beyond == ahead.order.rend()) return actor;
      actor = *beyond;
    }
  }

  [[nodiscard]] bool is_core(ActorIndex actor) const { return graph_[actor].kind == ActorKind::core; }

  [[nodiscard]] WaitPath single_root(const Walk& waiters) const {
    const auto furthest =
        std::find_if(waiters.order.rbegin(), waiters.order.rend(), [&](ActorIndex actor) { return is_core(actor); });
    // When the kernels have finished, only channels wait.
    const ActorIndex first = furthest == waiters.order.rend() ? waiters.order.back() : *furthest;
    return {.actors = waiters.way_back(first), .cause = waiters.order.front()};
  }

  /// Whether no cycle is left among `members` without `actor`.
  [[nodiscard]] bool is_on_every_cycle(ActorIndex actor, const std::vector<ActorIndex>& members) const {
    std::map<ActorIndex, std::size_t> waits_left;
    for (const ActorIndex member : members) waits_left[member] = forward_[member].size();
    waits_left.erase(actor);
    std::vector<ActorIndex> freed{actor};
    for (std::size_t at = 0; at < freed.size(); ++at) {
      for (const ActorIndex waiter : backward_[freed[at]]) {
        const auto left = waits_left.find(waiter);
        if (left != waits_left.end() && --left->second == 0) freed.push_back(waiter);
      }
    }
    return freed.size() == members.size();
  }

  /// Two neighbours seem to wait for each other whenever one waits for the other in memory that both reach, so the
  /// longest way round is the likeliest.
  [[nodiscard]] Path cycle_through(ActorIndex actor) const {
    Path longest;
    for (const ActorIndex next : forward_[actor]) {
      Path path = walk(forward_, next, actor).way_back(actor);
      std::reverse(path.begin() + 1, path.end());
      if (path.size() > longest.size()) longest = std::move(path);
    }
    longest.push_back(actor);
    return longest;
  }

  [[nodiscard]] WaitPath cycle_root(std::vector<ActorIndex> members) const {
    std::ranges::sort(members, {}, [&](ActorIndex actor) {
      return std::tuple(!is_core(actor), forward_[actor].size() == 1, graph_[actor].stage, actor);
    });
    for (std::size_t at = 0; at < std::min(members.size(), most_causes_tried); ++at) {
      if (is_on_every_cycle(members[at], members)) {
        return {.actors = cycle_through(members[at]), .is_cycle = true, .cause = members[at]};
      }
    }
    return {.actors = cycle_through(members.front()), .is_cycle = true};
  }

  const WaitGraph& graph_;
  Edges forward_;
  Edges backward_;
};

WaitStep begin_step(const Actor& actor) { return {.name = actor.name, .tile = actor.tile, .waits_for = actor.reason}; }

/// Takes a step one actor further. True if that ends it.
bool extend(WaitStep& step, const WaitGraph& graph, ActorIndex from, ActorIndex to) {
  for (const Wait& wait : graph[from].waits) {
    wait.on == to ? step.through.push_back(wait.through) : step.alternatives.push_back(graph[wait.on].name);
  }
  step.waits_for = graph[to].name;
  if (graph[to].kind != ActorKind::channel || graph[to].waits.empty()) return true;
  step.through.push_back(graph[to].name);
  return false;
}

}  // namespace

std::vector<WaitPath> find_roots(const WaitGraph& graph, const std::vector<ActorIndex>& kernels) {
  return RootFinder(graph).roots_of(kernels);
}

WaitPath path_from(const WaitGraph& graph, ActorIndex actor) { return RootFinder(graph).path_from(actor); }

std::vector<WaitStep> steps_along(const WaitGraph& graph, const WaitPath& path) {
  const Path& actors = path.actors;
  if (actors.empty()) return {};
  std::vector<WaitStep> steps{begin_step(graph[actors.front()])};
  for (std::size_t at = 1; at < actors.size(); ++at) {
    const bool closes_cycle = path.is_cycle && at + 1 == actors.size();
    if (extend(steps.back(), graph, actors[at - 1], actors[at]) && !closes_cycle)
      steps.push_back(begin_step(graph[actors[at]]));
  }
  return steps;
}

WaitStep step_from(const WaitGraph& graph, ActorIndex kernel) {
  // Channels may wait for each other in a ring, which no step leaves.
  constexpr std::size_t most_parts = 32;
  WaitStep step = begin_step(graph[kernel]);
  for (ActorIndex at = kernel; !graph[at].waits.empty() && step.through.size() < most_parts;) {
    const ActorIndex next = graph[at].waits.front().on;
    if (extend(step, graph, at, next)) break;
    at = next;
  }
  return step;
}

}  // namespace aieutil::diagnosis
