#include "diagnosis/source_demand.hpp"

#include <algorithm>

namespace aieutil::diagnosis {
namespace {

/// A source that stalled for less than this part of an iteration was never held back.
constexpr double negligible_stall = 0.05;
/// Two ends that lie within this part of an iteration of where they would be if one caused the other are taken so.
constexpr double close_enough = 0.2;
/// The depth that a shared buffer commonly has.
constexpr double shared_depth = 2;

/// A kernel's paths, and one to each neighbour with which it may share a buffer or a cascade that way.
std::vector<DataPath> possible_paths(const EndedRun& run, StageIndex kernel, Way way) {
  std::vector<DataPath> paths = run.paths.from(kernel, way);
  const bool has_none = paths.empty();
  for (const StageIndex neighbour : run.flow.neighbours_of(kernel)) {
    if (!run.ends[neighbour] || std::ranges::count(paths, neighbour, &DataPath::peer) > 0) continue;
    const bool is_possible = way == Way::upstream
                                 ? run.ends[neighbour] < run.ends[kernel]
                                 : next_neighbour(run.flow, run.ends, neighbour, Way::upstream) == kernel ||
                                       (has_none && next_neighbour(run.flow, run.ends, kernel, way) == neighbour);
    if (is_possible) paths.push_back({.peer = neighbour, .first_depth = 1});
  }
  return paths;
}

bool was_held(const EndedRun& run, StageIndex source, double iterations) {
  const PortTime* port = run.demands[source].port;
  return port != nullptr && real(port->stalled) > negligible_stall * run.slowest / std::clamp(iterations, 1.0, 100.0);
}

/// What one consumer's end says about a source.
class Consumer {
 public:
  Consumer(const EndedRun& run, StageIndex source, const DataPath& path, Iterations iterations)
      : run_(run),
        source_(source),
        path_(path),
        kernel_(*run.demands[path.peer].kernel),
        is_exact_(iterations.is_exact),
        iterations_(iterations.count),
        end_(real(kernel_.active)),
        stalled_(run.demands[source].port != nullptr ? real(run.demands[source].port->stalled) : 0),
        period_(std::max(end_, run.slowest) / iterations_) {}

  [[nodiscard]] double most(double words) const {
    if (!is_exact_) return end_ - stalled_;
    // It waited at least for the source's first buffer.
    const std::optional<Cycles> counted = kernel_.stall(awaited());
    const double waited = counted ? real(counted) : end_ - run_.demands[path_.peer].likely;
    return std::min(until_last_iteration(words), iterations_ * (waited + 1));
  }

  [[nodiscard]] double likely(double words) const {
    if (was_held(run_, source_, iterations_) || has_other_feeder() || has_back_pressure()) return least();
    double other_waits = 0;
    for (const Stall stall : {Stall::lock, Stall::stream, Stall::cascade}) {
      if (stall != awaited()) other_waits += real(kernel_.stall(stall));
    }
    return std::max(least(), until_last_iteration(words) - other_waits);
  }

 private:
  [[nodiscard]] Stall awaited() const { return path_.ends_in_core ? Stall::stream : Stall::lock; }
  [[nodiscard]] double iteration_of(StageIndex stage) const { return run_.demands[stage].likely / iterations_; }

  /// If the source's last buffer was what the consumer last waited for.
  [[nodiscard]] double until_last_iteration(double words) const {
    return end_ - stalled_ - iteration_of(path_.peer) - path_.hops * words / iterations_;
  }

  /// If the source had filled all buffers, and the consumer had to work through them. What a core has read from a
  /// stream takes no buffer.
  [[nodiscard]] double least() const {
    const double drain = (path_.further_depth + (path_.ends_in_core ? 1 : 0)) * period_;
    return iterations_ > 1 ? (end_ - stalled_ - drain) * iterations_ / (iterations_ - 1) : 0;
  }

  /// Whether another input, whose waits are counted with the source's, could explain when the consumer ended.
  [[nodiscard]] bool has_other_feeder() const {
    const double own = iteration_of(path_.peer);
    return std::ranges::any_of(possible_paths(run_, path_.peer, Way::upstream), [&](const DataPath& path) {
      if (path.peer == source_ || path.starts_in_core != path_.ends_in_core) return false;
      const double depth = std::max(path.first_depth + path.further_depth, shared_depth);
      // A single buffer holds even a slow source back.
      if (run_.flow[path.peer].is_port()) return !was_held(run_, path.peer, iterations_) || path.first_depth == 1;
      const std::optional<double> end = run_.ends[path.peer];
      // A feeder that ends later closes a loop, whose round trip may be all that the consumer waited for.
      if (!end || *end > end_) return true;
      const double backlog = (std::min(iterations_, depth) - 1) * std::max(0.0, own - iteration_of(path.peer));
      return end_ - *end >= own - 1 && end_ - *end <= path.transfer + own + backlog + close_enough * period_;
    });
  }

  /// Whether waiting for room could explain it.
  [[nodiscard]] bool has_back_pressure() const {
    return std::ranges::any_of(possible_paths(run_, path_.peer, Way::downstream), [&](const DataPath& path) {
      if (path.starts_in_core != path_.ends_in_core || iterations_ <= path.first_depth) return false;
      const double next = iteration_of(path.peer) + path.transfer;
      const std::optional<double> end = run_.ends[path.peer];
      if (end && *end - end_ > next + close_enough * period_) return true;
      // With a single buffer the two take turns, which a source with room for nearly all its data does not notice.
      const double in_turns = run_.slowest / iterations_ + run_.demands[path_.peer].likely + (iterations_ - 1) * next;
      return path.first_depth == 1 && iterations_ <= path_.further_depth + 1 && end_ <= in_turns;
    });
  }

  const EndedRun& run_;
  StageIndex source_;
  DataPath path_;
  const KernelTime& kernel_;
  bool is_exact_;
  double iterations_;
  double end_;
  double stalled_;
  double period_;
};

}  // namespace

double least_iterations(const EndedRun& run) {
  double least = 0;
  for (const Demand& demand : run.demands) {
    const std::optional<double> end = run.ends[demand.stage];
    if (!end) continue;
    const std::vector<DataPath> routed = run.paths.from(demand.stage, Way::upstream);
    // Of the neighbours it is not known which one feeds it, so the earliest stands for all.
    double lead = 0;
    for (const DataPath& path : routed.empty() ? possible_paths(run, demand.stage, Way::upstream) : routed) {
      lead = std::max(lead, *end - run.ends[path.peer].value_or(*end) - path.transfer);
    }
    if (lead > 0) least = std::max(least, demand.likely / lead);
  }
  return least;
}

std::optional<SourceBounds> bound_source(const EndedRun& run, StageIndex source, double words, Iterations iterations) {
  // Where nothing tells, the fewest that make a pipeline.
  if (iterations.count <= 0) iterations = {.count = 2};
  iterations.count = std::max(iterations.count, 1.0);
  std::optional<SourceBounds> bounds;
  for (const DataPath& path : run.paths.from(source, Way::downstream)) {
    if (!run.ends[path.peer]) continue;
    const Consumer consumer(run, source, path, iterations);
    if (!bounds) bounds = {.most = consumer.most(words)};
    bounds->likely = std::max(bounds->likely, consumer.likely(words));
    bounds->most = std::min(bounds->most, consumer.most(words));
  }
  return bounds;
}

}  // namespace aieutil::diagnosis
