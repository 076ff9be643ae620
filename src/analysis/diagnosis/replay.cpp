#include "analysis/diagnosis/replay.hpp"

#include <algorithm>
#include <cmath>

namespace aieutil::diagnosis {
namespace {

/// The most iterations that are played. With several buffers, times repeat every 2, 3 or 4 iterations; half of this
/// is a multiple of each, so the second half gives the exact pace.
constexpr std::size_t most_played = 192;
/// From a kernel's locks to its first read, and from its releases to its next locks.
constexpr double call_cycles = 2;
constexpr double return_cycles = 1;
/// From the last word of a buffer to the end of its reader's lock stall.
constexpr double fill_cycles = 8;

/// Something that happens once in each iteration.
using Moment = std::size_t;

enum class Reason : std::uint8_t { order, stage, transfer, room, loop };

/// `then` comes `delay` cycles or more after `first` of `lag` iterations earlier.
struct Rule {
  Moment first = 0;
  Moment then = 0;
  double delay = 0;
  std::size_t lag = 0;
  Reason reason = Reason::order;
  /// The stage or the edge of the reason.
  std::size_t owner = 0;
};

struct StageMoments {
  /// A kernel has its locks; an output is offered a buffer.
  Moment start = 0;
  Moment end = 0;
  /// A port's, in one iteration.
  double words = 0;
};

/// When one end of an edge takes hold of a buffer, and when it hands it on.
struct Hold {
  Moment takes = 0;
  Moment gives = 0;
};

class Player {
 public:
  explicit Player(const GraphModel& model)
      : model_(model),
        stages_(model.stages.size()),
        edges_in_(model.stages.size()),
        edges_out_(model.stages.size()),
        writers_(model.edges.size()),
        readers_(model.edges.size()),
        transfers_(model.edges.size()),
        sendings_(model.edges.size()) {
    for (std::size_t index = 0; index < model.edges.size(); ++index) {
      if (!model.edges[index].exists) continue;
      edges_out_[model.edges[index].from].push_back(index);
      edges_in_[model.edges[index].to].push_back(index);
    }
    for (StageIndex stage = 0; stage < stages_.size(); ++stage) {
      stages_[stage].start = stages_[stage].end = add_moment();
      if (model.stages[stage].kind == StageKind::kernel) add_kernel(stage);
    }
    for (std::size_t index = 0; index < model.edges.size(); ++index) {
      if (model.edges[index].exists) add_edge(index);
    }
    for (StageIndex stage = 0; stage < stages_.size(); ++stage) {
      if (model.stages[stage].kind == StageKind::buffer) add_memory_tile(stage);
    }
  }

  std::optional<Replay> play(WithPath with_path) {
    if (!put_rules_in_order()) return std::nullopt;
    const auto whole = static_cast<std::size_t>(std::clamp(std::round(model_.iterations), 1.0, 1e9));
    const std::size_t played = model_.is_steady ? most_played : std::min(whole, most_played);
    apply_rules(played);
    Replay result{.steps = rules_.size() * (played + 16)};
    for (StageIndex stage = 0; stage < stages_.size(); ++stage) {
      ModelCounts counts = counts_after(stage, played);
      if (played == most_played) {
        const ModelCounts half = counts_after(stage, played / 2);
        const double halves = 2 * model_.iterations / most_played;
        for (double ModelCounts::*count : {&ModelCounts::end, &ModelCounts::stalled}) {
          const double rise = counts.*count - half.*count;
          counts.*count = model_.is_steady ? rise * halves : counts.*count + rise * (halves - 2);
        }
      }
      result.run = std::max(result.run, counts.end);
      result.counts.push_back(counts);
    }
    if (with_path == WithPath::yes) result.path = critical_path(played);
    return result;
  }

 private:
  Moment add_moment() { return moments_++; }

  /// It reads its streams first and writes them last, a word to a cycle.
  void add_kernel(StageIndex stage) {
    const double work = std::max(0.0, model_.stages[stage].cycles - return_cycles);
    const Moment start = stages_[stage].start;
    const Moment end = stages_[stage].end = add_moment();
    Moment last = start;
    double done = 0;
    const auto reach = [&](Moment moment, double offset) {
      offset = std::clamp(offset, done, work);
      rules_.push_back(
          {.first = last, .then = moment, .delay = offset - done, .reason = Reason::stage, .owner = stage});
      last = moment;
      done = offset;
      return Hold{moment, moment};
    };
    std::vector<std::size_t>& reads = edges_in_[stage];
    if (model_.stages[stage].reads_backwards) std::ranges::reverse(reads);
    for (const std::size_t edge : reads)
      readers_[edge] = model_.edges[edge].to_core ? reach(add_moment(), call_cycles) : Hold{start, end};
    std::vector<std::size_t>& writes = edges_out_[stage];
    std::ranges::sort(writes, {}, [&](std::size_t edge) { return std::pair(-model_.edges[edge].words, edge); });
    for (const std::size_t edge : writes) {
      const ModelEdge& written = model_.edges[edge];
      writers_[edge] =
          written.from_core ? reach(add_moment(), std::max(call_cycles, work - written.words)) : Hold{start, end};
    }
    reach(end, work);
    rules_.push_back({.first = end, .then = start, .delay = return_cycles, .lag = 1});
  }

  void add_data(Moment first, Moment then, std::size_t edge) {
    const unsigned initial = model_.edges[edge].initial;
    rules_.push_back({.first = first,
                      .then = then,
                      .lag = initial,
                      .reason = initial > 0 ? Reason::loop : Reason::order,
                      .owner = edge});
  }

  void add_room(Moment first, Moment then, unsigned depth, unsigned full, std::size_t edge) {
    rules_.push_back(
        {.first = first, .then = then, .lag = depth - std::min(depth, full), .reason = Reason::room, .owner = edge});
  }

  void add_edge(std::size_t index) {
    const ModelEdge& edge = model_.edges[index];
    if (!edge.is_routed) {
      add_data(writers_[index].gives, readers_[index].takes, index);
      add_room(readers_[index].gives, writers_[index].takes, edge.to_depth, edge.initial, index);
      return;
    }
    sendings_[index] = edge.sent_with ? sendings_[*edge.sent_with] : add_sending(index);
    const Hold transfer = transfers_[index] = {add_moment(), sendings_[index].gives};
    rules_.push_back({.first = transfer.gives, .then = transfer.takes, .lag = 1});
    rules_.push_back({.first = transfer.takes,
                      .then = sendings_[index].takes,
                      .delay = edge.conflicts,
                      .reason = Reason::transfer,
                      .owner = index});
    if (model_.stages[edge.from].kind == StageKind::kernel) {
      rules_.push_back({.first = writers_[index].gives, .then = transfer.takes});
      add_room(transfer.gives, writers_[index].takes, edge.from_depth, 0, index);
    }
    if (model_.stages[edge.to].kind == StageKind::kernel) {
      add_data(transfer.gives, readers_[index].takes, index);
      if (!edge.to_core) rules_.back().delay = fill_cycles;
      add_room(readers_[index].gives, transfer.takes, edge.to_depth, edge.initial, index);
    }
  }

  /// From when all receivers are ready to the last word.
  Hold add_sending(std::size_t index) {
    const ModelEdge& edge = model_.edges[index];
    const Moment offered = add_moment();
    const Moment moving = add_moment();
    const Moment done = add_moment();
    rules_.push_back({.first = offered, .then = moving});
    Rule move{.first = moving, .then = done, .delay = edge.words, .reason = Reason::transfer, .owner = index};
    for (const StageIndex port : {edge.from, edge.to}) {
      const ModelStage& stage = model_.stages[port];
      if (stage.kind != StageKind::input && stage.kind != StageKind::output) continue;
      // A port's pause after a word runs on while nothing else is ready.
      const double pause = std::max(0.0, stage.cycles - 1);
      rules_.push_back(
          {.first = done, .then = moving, .delay = pause, .lag = 1, .reason = Reason::stage, .owner = port});
      move = {.first = moving,
              .then = done,
              .delay = edge.words * stage.cycles - pause,
              .reason = Reason::stage,
              .owner = port};
      stages_[port] = {.start = offered, .end = done, .words = edge.words};
    }
    rules_.push_back(move);
    return {offered, done};
  }

  /// Each slot is filled by all edges in, and then emptied by all edges out.
  void add_memory_tile(StageIndex stage) {
    for (const std::size_t in : edges_in_[stage]) {
      for (const std::size_t out : edges_out_[stage]) {
        add_data(transfers_[in].gives, transfers_[out].takes, in);
        add_room(transfers_[out].gives, transfers_[in].takes, model_.stages[stage].depth, model_.edges[in].initial, in);
      }
    }
  }

  /// So that a moment is settled before anything of the same iteration follows from it.
  bool put_rules_in_order() {
    std::ranges::stable_sort(rules_, {}, &Rule::first);
    std::vector<std::size_t> awaited(moments_);
    std::vector<Rule> ordered;
    for (const Rule& rule : rules_) {
      if (rule.lag > 0) ordered.push_back(rule);
      if (rule.lag == 0) ++awaited[rule.then];
    }
    std::vector<Moment> settled;
    for (Moment moment = 0; moment < moments_; ++moment) {
      if (awaited[moment] == 0) settled.push_back(moment);
    }
    for (std::size_t at = 0; at < settled.size(); ++at) {
      const Moment moment = settled[at];
      for (auto rule = std::ranges::lower_bound(rules_, moment, {}, &Rule::first);
           rule != rules_.end() && rule->first == moment; ++rule) {
        if (rule->lag > 0) continue;
        ordered.push_back(*rule);
        if (--awaited[rule->then] == 0) settled.push_back(rule->then);
      }
    }
    rules_ = std::move(ordered);
    return settled.size() == moments_;
  }

  void apply_rules(std::size_t played) {
    times_.assign(played * moments_, 0);
    // Plain pointers, because nearly all of a verdict's time is spent here, also in a build that is not optimised.
    const Rule* const last = rules_.data() + rules_.size();
    for (std::size_t iteration = 0; iteration < played; ++iteration) {
      double* const now = times_.data() + iteration * moments_;
      for (const Rule* rule = rules_.data(); rule != last; ++rule) {
        if (rule->lag > iteration) continue;
        const double earliest = (now - rule->lag * moments_)[rule->first] + rule->delay;
        if (earliest > now[rule->then]) now[rule->then] = earliest;
      }
    }
  }

  [[nodiscard]] double time_of(Moment moment, std::size_t iteration) const {
    return times_[iteration * moments_ + moment];
  }

  [[nodiscard]] ModelCounts counts_after(StageIndex index, std::size_t iterations) const {
    const StageMoments& moments = stages_[index];
    const ModelStage& stage = model_.stages[index];
    const auto count = static_cast<double>(iterations);
    const double end = time_of(moments.end, iterations - 1);
    if (stage.kind == StageKind::input)
      return {.end = end, .stalled = end - count * moments.words * stage.cycles + std::max(0.0, stage.cycles - 1)};
    double held = 0;
    const double* now = times_.data();
    for (std::size_t left = iterations; left > 0; --left, now += moments_)
      held += now[moments.end] - now[moments.start];
    if (stage.kind == StageKind::kernel)
      return {.end = end + return_cycles, .stalled = end - held - (count - 1) * return_cycles};
    return {.end = end, .stalled = held - count * moments.words};
  }

  [[nodiscard]] CriticalPath critical_path(std::size_t played) const {
    const std::vector<double> by_edge(model_.edges.size());
    CriticalPath path{.in_stage = std::vector<double>(stages_.size()),
                      .in_transfer = by_edge,
                      .for_room = by_edge,
                      .round_loop = by_edge};
    std::vector<std::vector<const Rule*>> rules_for(moments_);
    for (const Rule& rule : rules_) rules_for[rule.then].push_back(&rule);
    std::size_t iteration = played - 1;
    Moment moment =
        std::ranges::max(stages_, {}, [&](const StageMoments& stage) { return time_of(stage.end, iteration); }).end;
    const double length = std::max(1.0, time_of(moment, iteration));
    const double passes = std::max(1.0, static_cast<double>(iteration));
    while (true) {
      const Rule* latest = nullptr;
      const auto time_by = [&](const Rule* rule) { return time_of(rule->first, iteration - rule->lag) + rule->delay; };
      for (const Rule* rule : rules_for[moment]) {
        if (rule->lag <= iteration && (latest == nullptr || time_by(rule) > time_by(latest))) latest = rule;
      }
      if (latest == nullptr) return path;
      const auto lag = static_cast<double>(latest->lag);
      if (latest->reason == Reason::stage) path.in_stage[latest->owner] += latest->delay / length;
      if (latest->reason == Reason::transfer) path.in_transfer[latest->owner] += latest->delay / length;
      if (latest->reason == Reason::room) path.for_room[latest->owner] += std::max(lag, 1.0) / passes;
      if (latest->reason == Reason::loop) path.round_loop[latest->owner] += lag / passes;
      moment = latest->first;
      iteration -= latest->lag;
    }
  }

  const GraphModel& model_;
  std::vector<StageMoments> stages_;
  /// By stage.
  std::vector<std::vector<std::size_t>> edges_in_;
  std::vector<std::vector<std::size_t>> edges_out_;
  /// By edge.
  std::vector<Hold> writers_;
  std::vector<Hold> readers_;
  std::vector<Hold> transfers_;
  std::vector<Hold> sendings_;
  std::size_t moments_ = 0;
  std::vector<Rule> rules_;
  /// A row of moments for each iteration.
  std::vector<double> times_;
};

}  // namespace

std::optional<Replay> replay(const GraphModel& model, WithPath with_path) {
  if (model.stages.empty()) return std::nullopt;
  return Player(model).play(with_path);
}

}  // namespace aieutil::diagnosis
