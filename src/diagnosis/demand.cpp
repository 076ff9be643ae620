#include "diagnosis/demand.hpp"

#include <algorithm>
#include <cmath>

#include "status/activity.hpp"

namespace aieutil::diagnosis {
namespace {

/// Where iterations cannot be counted, a run this long is taken to have filled its pipeline.
constexpr double steady_cycles = 1'000'000;
/// The buffers behind a stream's end where no descriptor tells.
constexpr double usual_depth = 2;
/// The iterations that the buffers behind a kernel commonly hold: two in its tile, two in a memory tile.
constexpr double usual_backlog = 4;
/// A source that stalled for less than this part of an iteration was never held back.
constexpr double negligible_stall = 0.05;

double real(std::optional<Cycles> cycles) { return static_cast<double>(cycles.value_or(Cycles{}).value); }

/// The buffers behind one end of a stream.
struct Buffering {
  double words = 0;
  double depth = 0;
};

/// The first kernel that a source's words reach.
struct Consumer {
  StageIndex kernel = 0;
  /// Of all buffers on the way.
  double depth = 0;
  /// The memory-tile buffers on the way.
  double hops = 0;
};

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
    Demands result{.fullest = fullest_stream(), .too_early = is_too_early()};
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

  /// Nothing for an end without a DMA, or whose descriptors are not known.
  [[nodiscard]] std::optional<Buffering> buffering_at(TilePort end) const {
    const status::TileState* state = snapshot_ != nullptr ? snapshot_->find(end.tile) : nullptr;
    if (state == nullptr || end.port.kind != PortKind::dma) return std::nullopt;
    for (const status::ChannelState& channel : state->channels) {
      if (port_of(snapshot_->geometry.kind_of(end.tile), channel.channel) != end.port) continue;
      std::vector<Descriptor> ring = descriptors_of(snapshot_->geometry, end.tile, channel);
      std::erase_if(ring, [](const Descriptor& descriptor) { return descriptor.words == 0; });
      if (ring.empty()) break;
      return Buffering{.words = static_cast<double>(ring.front().words), .depth = static_cast<double>(ring.size())};
    }
    return std::nullopt;
  }

  /// The words of one iteration, from the buffer at the port's other end.
  [[nodiscard]] std::optional<double> words_per_iteration(StageIndex port) const {
    const bool is_input = flow_[port].kind == StageKind::input;
    for (const Link& link : is_input ? flow_.links_from(port) : flow_.links_to(port)) {
      if (const auto buffering = buffering_at(is_input ? link.stream.to : link.stream.from)) return buffering->words;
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

  /// A stage that was not measured may go on after the measured ones have ended, until the buffers have drained.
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
    if (demand.port->stalled && (words > 0 || demand.port->running)) demand.most = demand.likely;
  }

  [[nodiscard]] std::vector<Consumer> consumers_of(StageIndex source) const {
    std::vector<Consumer> kernels;
    std::vector<Consumer> open{{.kernel = source}};
    std::set<StageIndex> seen;
    while (!open.empty()) {
      const Consumer here = open.back();
      open.pop_back();
      for (const Link& link : flow_.links_from(here.kernel)) {
        if (!seen.insert(link.to).second) continue;

        const std::optional<Buffering> buffering = buffering_at(link.stream.to);
        const bool is_buffer = flow_[link.to].kind == StageKind::buffer;
        const Consumer next{.kernel = link.to,
                            .depth = here.depth + (buffering ? buffering->depth : usual_depth),
                            .hops = here.hops + (is_buffer ? 1 : 0)};
        if (is_buffer) open.push_back(next);
        const KernelTime* kernel = demands_[link.to].kernel;
        if (kernel != nullptr && kernel->active) kernels.push_back(next);
      }
    }
    return kernels;
  }

  /// An input is idle both between its words and after its last one, and no counter tells the two apart. But its last
  /// word came shortly before its consumer ended, and up to then it was either stalled or taking its own time.
  void settle_source(Demand& demand) const {
    const double words = words_of(demand);
    const bool stall_is_known = demand.port != nullptr && demand.port->stalled;
    const double stalled = stall_is_known ? real(demand.port->stalled) : 0;
    const double iterations = iterations_of(demand).value_or(iterations_);
    const double per_iteration = iterations >= 1 ? 1 / iterations : 0;
    const bool was_held = stalled > negligible_stall * slowest_known_ * std::max(per_iteration, 0.01);
    const std::vector<Consumer> consumers = consumers_of(demand.stage);

    demand.most = run_ - stalled;
    demand.likely = consumers.empty() && extent_ != Extent::under_way ? 0 : demand.most;
    for (const Consumer& consumer : extent_ == Extent::under_way ? std::vector<Consumer>{} : consumers) {
      const Demand& kernel = demands_[consumer.kernel];
      const double end = real(kernel.kernel->active);
      const double last_iteration = (kernel.likely + consumer.hops * words) * per_iteration;
      demand.most = std::min(demand.most, end - stalled - last_iteration);
      // A consumer waits at least for the source's first buffer.
      if (iterations >= 1) demand.most = std::min(demand.most, iterations * (end - kernel.likely));
      if (iterations < 1) demand.likely = std::min(demand.likely, end - stalled - kernel.likely / 2);
      // A source that was held back had filled the buffers, and its consumer had to work through them all.
      if (was_held && iterations > 1) {
        const double drain = consumer.depth * std::max(end, slowest_known_) * per_iteration;
        demand.likely = std::min(demand.likely, (end - stalled - drain) * iterations / (iterations - 1));
      }
    }
    demand.likely = std::min(demand.likely, demand.most) - real(idle_doubt(measures_, extent_));
    if (!stall_is_known) demand.likely = 0;
    // Where idle time blurs the run's length, back-pressure still shows that the source kept up.
    if (real(idle_doubt(measures_, extent_)) > 0 && demand.likely < slowest_known_ &&
        stalled > slowest_known_ * (1 - 1 / clear_margin)) {
      demand.most = std::min(demand.most, slowest_known_ - stalled);
    }
    demand.likely = std::max(demand.likely, words);
    demand.most = std::max(demand.most, demand.likely);
  }

  [[nodiscard]] std::optional<FullStream> fullest_stream() const {
    std::optional<FullStream> fullest;
    for (const Demand& demand : demands_) {
      for (const Link& link : flow_.links_from(demand.stage)) {
        const std::optional<Buffering> buffering = buffering_at(link.stream.from);
        if (!buffering || flow_[link.to].is_port()) continue;
        const double words =
            std::min(run_, buffering->words * (fewest_iterations_ > 0 ? fewest_iterations_ : iterations_));
        if (!fullest || words > fullest->words) fullest = {.link = link, .words = words};
      }
    }
    return fullest;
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
