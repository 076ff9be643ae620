#include "analysis/diagnosis/demand.hpp"

#include <algorithm>

namespace aieutil::diagnosis {
namespace {

/// Where iterations cannot be counted, a run this long is taken to have filled its pipeline.
constexpr double steady_cycles = 1'000'000;
/// The iterations that the buffers after a kernel usually hold: two in its tile, two in a memory tile.
constexpr double usual_backlog = 4;
/// Below this many iterations, that backlog is more than the margin between two stages.
constexpr double enough_iterations = usual_backlog / (clear_margin - 1);

class DemandModel {
 public:
  DemandModel(const Measures& measures, Extent extent, const Dataflow& flow, const status::ArraySnapshot* snapshot)
      : measures_(measures), extent_(extent), flow_(flow), snapshot_(snapshot), run_(real(measures.run)) {
    for (StageIndex stage = 0; stage < flow.stages().size(); ++stage)
      demands_.push_back({.stage = stage, .most = run_});
    for (const KernelTime& kernel : measures.kernels) demands_.at(*flow.kernel_at(kernel.tile)).kernel = &kernel;
    for (const PortTime& port : measures.ports) {
      if (const std::optional<StageIndex> stage = stage_of(port)) demands_[*stage].port = &port;
    }
    count_iterations();
    for (Demand& demand : demands_) {
      if (flow[demand.stage].kind != StageKind::input) demand.most = longest_possible();
    }
  }

  Demands solve() {
    for (Demand& demand : demands_) {
      if (demand.kernel != nullptr) settle_kernel(demand);
      if (demand.port != nullptr && flow_[demand.stage].kind == StageKind::output) settle_sink(demand);
      slowest_known_ = std::max(slowest_known_, demand.likely);
    }
    for (Demand& demand : demands_) {
      if (flow_[demand.stage].kind == StageKind::input) settle_source(demand);
    }
    Demands result{.run = run_,
                   .iterations = iterations_,
                   .idle = real(idle_doubt(measures_, extent_)),
                   .too_early = is_too_early()};
    if (extent_ == Extent::finished) result.ends = kernel_ends();
    if (std::ranges::none_of(flow_.stages(), &Stage::is_port)) result.unseen = longest_possible();
    for (Demand demand : demands_) {
      // Mid-run, a later stage has yet to handle what is on its way.
      if (extent_ == Extent::under_way && fewest_iterations_ > 0 && flow_[demand.stage].kind != StageKind::input) {
        demand.most *= iterations_ / fewest_iterations_;
      }
      if (flow_[demand.stage].kind != StageKind::buffer) result.stages.push_back(demand);
    }
    return result;
  }

 private:
  [[nodiscard]] std::optional<StageIndex> stage_of(const PortTime& port) const {
    if (port.place && flow_.owner_of(*port.place)) return flow_.owner_of(*port.place);
    const StageKind kind = port.direction == Direction::input ? StageKind::input : StageKind::output;
    for (const Demand& demand : demands_) {
      const Stage& stage = flow_[demand.stage];
      if (stage.kind == kind && stage.name == port.name && demand.port == nullptr) return demand.stage;
    }
    return std::nullopt;
  }

  [[nodiscard]] StageOrder kernel_ends() const {
    StageOrder ends(demands_.size());
    for (const Demand& demand : demands_) {
      if (demand.kernel != nullptr && demand.kernel->active) ends[demand.stage] = real(demand.kernel->active);
    }
    return ends;
  }

  /// The words of one iteration, from the buffer at the port's other end.
  [[nodiscard]] std::optional<double> words_per_iteration(StageIndex port) const {
    const bool is_input = flow_[port].kind == StageKind::input;
    for (const Link& link : is_input ? flow_.links_from(port) : flow_.links_to(port)) {
      if (snapshot_ == nullptr) break;
      if (const auto buffering = buffering_at(*snapshot_, is_input ? link.stream.to : link.stream.from))
        return buffering->words;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<double> iterations_of(const Demand& demand) const {
    if (demand.port == nullptr || !demand.port->running) return std::nullopt;
    const std::optional<double> words = words_per_iteration(demand.stage);
    return words ? std::optional(real(demand.port->running) / *words) : std::nullopt;
  }

  void count_iterations() {
    std::optional<double> fewest;
    for (const Demand& demand : demands_) {
      const std::optional<double> iterations = iterations_of(demand);
      if (!iterations) continue;
      iterations_ = std::max(iterations_, *iterations);
      if (flow_[demand.stage].kind == StageKind::output) fewest = std::min(fewest.value_or(*iterations), *iterations);
    }
    for (const KernelTime& kernel : iterations_ > 0 ? std::vector<KernelTime>{} : measures_.kernels) {
      const auto regions = static_cast<double>(kernel.iterations.value_or(0));
      iterations_ = std::max(iterations_, regions);
      fewest = std::min(fewest.value_or(regions), regions);
    }
    fewest_iterations_ = fewest.value_or(0);
  }

  /// An upper bound on the time of a stage that was not measured. When the measured stages end, it may still have
  /// `usual_backlog` of the n iterations to do. So it did n - backlog in `run_`, and all n take run_ * n / (n -
  /// backlog).
  [[nodiscard]] double longest_possible() const {
    const double window = std::max(run_, real(measures_.window));
    if (iterations_ > usual_backlog) return std::min(window, run_ * iterations_ / (iterations_ - usual_backlog));
    return run_ >= steady_cycles && iterations_ == 0 ? run_ : window;
  }

  [[nodiscard]] bool is_too_early() const {
    if (extent_ != Extent::under_way || fewest_iterations_ >= 1) return false;
    const auto has_not_begun = [](const KernelTime& kernel) { return kernel.work() == Cycles{}; };
    return run_ < steady_cycles || std::ranges::any_of(measures_.kernels, has_not_begun);
  }

  void settle_kernel(Demand& demand) const {
    const KernelTime& kernel = *demand.kernel;
    demand.likely = real(kernel.busy() ? kernel.busy() : kernel.work() ? kernel.work() : kernel.stall(Stall::memory));
    demand.most = kernel.active ? real(kernel.active) : run_;
    for (const Stall stall : {Stall::lock, Stall::stream, Stall::cascade}) demand.most -= real(kernel.stall(stall));
    if (kernel.busy() || demand.most < demand.likely) demand.most = demand.likely;
    demand.is_whole = kernel.busy().has_value();
  }

  /// The words that a port moved, counted or worked out from the other ports' iterations.
  [[nodiscard]] double words_of(const Demand& demand) const {
    if (demand.port != nullptr && demand.port->running) return real(demand.port->running);
    return iterations_ * words_per_iteration(demand.stage).value_or(0);
  }

  /// An output stalls only when what lies outside does not take a word that is ready.
  void settle_sink(Demand& demand) const {
    const double words = words_of(demand);
    demand.likely = words + real(demand.port->stalled);
    demand.is_whole = demand.port->stalled && (words > 0 || demand.port->running);
    if (demand.is_whole) demand.most = demand.likely;
  }

  /// In each cycle an input is stalled by the graph, or is delivering at its own pace, or has sent its last word. So
  /// its own time is the run less its stalls less that tail. No counter gives the tail, and only in a long run is it
  /// small.
  void settle_source(Demand& demand) const {
    const double words = words_of(demand);
    const bool stall_is_known = demand.port != nullptr && demand.port->stalled;
    const double stalled = stall_is_known ? real(demand.port->stalled) : 0;
    const double doubt = real(idle_doubt(measures_, extent_));
    const bool is_long = iterations_ >= enough_iterations || (iterations_ == 0 && run_ >= steady_cycles);
    const bool has_pace = stall_is_known && (is_long || extent_ == Extent::under_way);
    demand.most = run_ - stalled;
    demand.likely = std::max(words, has_pace ? demand.most - doubt : 0);
    // Where idle time blurs the run's length, back-pressure still shows that the source kept up.
    if (doubt > 0 && demand.likely < slowest_known_ && stalled > slowest_known_ * (1 - 1 / clear_margin))
      demand.most = std::min(demand.most, slowest_known_ - stalled);
    demand.most = std::max(demand.most, demand.likely);
    demand.is_whole = has_pace && words > 0 && demand.most <= clear_margin * demand.likely &&
                      (extent_ == Extent::under_way || stalled <= demand.likely);
  }

  const Measures& measures_;
  Extent extent_;
  const Dataflow& flow_;
  const status::ArraySnapshot* snapshot_;
  double run_;
  /// By stage.
  std::vector<Demand> demands_;
  /// The most that passed any port, and the fewest that passed an output; 0 if they cannot be counted.
  double iterations_ = 0;
  double fewest_iterations_ = 0;
  /// The largest demand of a kernel or an output.
  double slowest_known_ = 0;
};

}  // namespace

Cycles idle_doubt(const Measures& measures, Extent extent) {
  const bool tail_was_cut = measures.slack > Cycles{};
  return extent == Extent::drained && !tail_was_cut ? measures.run : measures.slack;
}

Demands demands_of(const Measures& measures, Extent extent, const Dataflow& flow,
                   const std::vector<status::ArraySnapshot>& snapshots) {
  return DemandModel(measures, extent, flow, snapshots.empty() ? nullptr : &snapshots.front()).solve();
}

}  // namespace aieutil::diagnosis
