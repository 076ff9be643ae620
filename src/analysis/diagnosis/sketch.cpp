#include "analysis/diagnosis/sketch.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/diagnosis/paths.hpp"
#include "base/lists.hpp"

namespace aieutil::diagnosis {
namespace {

constexpr double usual_tolerance = 0.03;
/// For counts that took turns.
constexpr double estimate_tolerance = 0.08;
/// A window that does not hold the whole run may hold this many iterations of filling or of work under way.
constexpr double unsteady_iterations = 3;
constexpr double fewest_steady_iterations = 40;
/// Where no descriptor counts them: the counts that are tried, and the one that stands for a long run.
constexpr std::uint64_t most_guessed_iterations = 1024;
constexpr double many_iterations = 128;
/// The iterations that a stream, a cascade or a loop is tried with.
constexpr unsigned deepest_guess = 4;
/// Words that nothing counts are tried as these parts of the writer's time.
constexpr std::array guessed_word_shares{0.02, 0.15, 0.9};

/// A transfer's waits for memory are tried as these multiples of an iteration's time. They can exceed 1, because the
/// last buffers may still be on their way when the kernels end.
constexpr std::array guessed_conflict_periods{0.0, 0.5, 0.8, 1.1, 2.0};
/// More than any array has; they bound the time that a damaged capture takes.
constexpr std::size_t most_links_of_a_stage = 512;
constexpr std::size_t most_links = 4096;

bool has_plausible_size(const Dataflow& flow) {
  std::size_t links = 0;
  for (StageIndex stage = 0; stage < flow.stages().size(); ++stage) {
    links += flow.links_from(stage).size();
    if (flow.links_from(stage).size() * flow.links_to(stage).size() > most_links_of_a_stage) return false;
  }
  return links <= most_links;
}

class Sketcher {
 public:
  Sketcher(const Run& run, const Demands& demands, const status::ArraySnapshot& snapshot)
      : run_(run), flow_(run.flow), demands_(demands), snapshot_(snapshot), measured_(flow_.stages().size()) {
    for (const Demand& demand : demands.stages) measured_[demand.stage] = demand;
    sketch_.run = real(run.measures.run);
    model_.is_steady = run.extent != Extent::finished;
  }

  std::optional<Sketch> draw() && {
    if (!std::ranges::all_of(demands_.stages, [&](const Demand& demand) { return is_counted(demand); }))
      return std::nullopt;
    model_.iterations = demands_.iterations > 0 ? demands_.iterations : many_iterations;
    sketch_.tolerance = run_.measures.estimated ? estimate_tolerance : usual_tolerance;
    if (model_.is_steady) {
      const double doubt = real(idle_doubt(run_.measures, run_.extent)) / sketch_.run;
      if (model_.iterations < fewest_steady_iterations || doubt > usual_tolerance) return std::nullopt;
      sketch_.tolerance += doubt + unsteady_iterations / model_.iterations;
    }
    for (StageIndex stage = 0; stage < measured_.size(); ++stage) add_stage(stage);
    if (demands_.iterations <= 0 && !model_.is_steady) guess_iterations();
    for (StageIndex stage = 0; stage < measured_.size(); ++stage) {
      for (const Link& link : flow_.links_from(stage)) add_stream(link);
    }
    for (const KernelPair pair : cascades(flow_, snapshot_)) {
      model_.edges.push_back(
          {.from = pair.from, .to = pair.to, .is_routed = false, .from_core = true, .to_core = true});
      guess_words(model_.edges.size() - 1);
      guess_depth(model_.edges.size() - 1);
    }
    add_shared_buffers();
    close_loops();
    for (StageIndex stage = 0; stage < measured_.size(); ++stage) guess_order_of_reads(stage);
    sketch_.model = std::move(model_);
    return std::move(sketch_);
  }

 private:
  [[nodiscard]] bool is_counted(const Demand& demand) const {
    if (!flow_[demand.stage].is_port()) return demand.kernel != nullptr && demand.kernel->busy() > Cycles{};
    const bool is_joined = !flow_.links_from(demand.stage).empty() || !flow_.links_to(demand.stage).empty();
    return !is_joined || (demand.port != nullptr && demand.port->running && demand.port->stalled);
  }

  [[nodiscard]] double port_words(StageIndex stage) const {
    return measured_[stage].port != nullptr ? real(measured_[stage].port->running) : 0;
  }

  void add_stage(StageIndex index) {
    ModelStage& stage = model_.stages.emplace_back(ModelStage{.kind = flow_[index].kind});
    if (const KernelTime* kernel = measured_[index].kernel) {
      stage.cycles = real(kernel->busy()) / model_.iterations;
      sketch_.readings.push_back({index, &ModelCounts::end, real(kernel->active)});
      if (const std::optional<Cycles> locked = kernel->stall(Stall::lock))
        sketch_.readings.push_back({index, &ModelCounts::stalled, real(locked)});
    }
    const double words = port_words(index);
    if (words <= 0) return;
    const double stalled = real(measured_[index].port->stalled);
    sketch_.readings.push_back({index, &ModelCounts::stalled, stalled});
    if (stage.kind == StageKind::output && stalled <= 0) return;
    const auto pace = [index](GraphModel& model) -> double& { return model.stages[index].cycles; };
    sketch_.figures.push_back({.in = pace, .least = 1, .weight = words});
    stage.cycles = 1 + stalled / words;
    if (stage.kind == StageKind::output) return;
    // An input is idle both between its words and after its last one, and no counter tells the two apart.
    double end = sketch_.run;
    for (const Link& link : flow_.links_from(index)) {
      if (const KernelTime* reader = measured_[link.to].kernel)
        end = std::min(end, real(reader->active) - real(reader->busy()) / model_.iterations);
    }
    stage.cycles = std::max(1.0, (end - stalled) / words);
    OpenChoice& choice = sketch_.choices.emplace_back();
    for (const double cycles : {1.0, (1 + stage.cycles) / 2, stage.cycles})
      choice.emplace_back([=](GraphModel& model) { pace(model) = cycles; });
  }

  /// Each port moves the same whole number of words in each iteration.
  void guess_iterations() {
    std::uint64_t common = 0;
    for (StageIndex stage = 0; stage < measured_.size(); ++stage)
      common = std::gcd(common, static_cast<std::uint64_t>(std::min(port_words(stage), 1e18)));
    if (run_.measures.estimated || common == 0) common = most_guessed_iterations;
    OpenChoice choice;
    for (std::uint64_t count = 1; count <= most_guessed_iterations; ++count) {
      if (common % count != 0) continue;
      choice.emplace_back([iterations = static_cast<double>(count)](GraphModel& model) {
        const double longer = std::exchange(model.iterations, iterations) / iterations;
        for (ModelStage& stage : model.stages) stage.cycles *= stage.kind == StageKind::kernel ? longer : 1;
        for (ModelEdge& edge : model.edges) edge.words *= edge.from_core || edge.to_core ? longer : 1;
      });
    }
    sketch_.choices.insert(sketch_.choices.begin(), std::move(choice));
  }

  void add_stream(const Link& link) {
    const std::size_t index = model_.edges.size();
    const std::optional<Buffering> sender = buffering_at(snapshot_, link.stream.from);
    const std::optional<Buffering> receiver = buffering_at(snapshot_, link.stream.to);
    ModelEdge edge{.from = link.from,
                   .to = link.to,
                   .from_core = link.stream.from.port.kind == PortKind::core,
                   .to_core = link.stream.to.port.kind == PortKind::core,
                   .words = sender.value_or(receiver.value_or(Buffering{})).words};
    if (sender) edge.from_depth = sender->depth;
    if (receiver) edge.to_depth = receiver->depth;
    if (receiver && !model_.is_steady && !flow_[link.from].is_port()) edge.initial = receiver->full;
    if (flow_[link.to].kind == StageKind::buffer) model_.stages[link.to].depth = edge.to_depth;
    const bool has_port = flow_[link.from].is_port() || flow_[link.to].is_port();
    if (has_port) edge.words = port_words(flow_[link.from].is_port() ? link.from : link.to) / model_.iterations;
    const auto [first, is_first] = senders_.try_emplace(link.stream.from, index);
    if (!is_first && !link.stream.some_packets) edge.sent_with = first->second;
    model_.edges.push_back(edge);
    if (edge.to_core) guess_depth(index);
    if (!has_port && !sender && !receiver) guess_words(index);
    if (met_conflicts(link.stream.from) || met_conflicts(link.stream.to)) guess_conflicts(index, link.stream);
  }

  [[nodiscard]] bool met_conflicts(TilePort end) const {
    return buffering_at(snapshot_, end).value_or(Buffering{}).met_conflicts;
  }

  /// A transfer waits at least as long as either of its channels, and at most as long as both.
  void guess_conflicts(std::size_t edge, const status::Connection& stream) {
    const auto conflicts = [edge](GraphModel& model) -> double& { return model.edges[edge].conflicts; };
    OpenFigure figure{.in = conflicts, .most = 0};
    for (const TilePort end : {stream.from, stream.to}) {
      if (!met_conflicts(end)) continue;
      const auto counted = run_.measures.dma_waits.find(end.tile);
      if (counted == run_.measures.dma_waits.end()) {
        figure.most = OpenFigure{}.most;
        continue;
      }
      const double cycles = real(counted->second);
      figure.most += cycles / (demands_.iterations > 0 ? model_.iterations : 1);
      // A receiver may have begun one more transfer, for which no words came.
      const double transfers = model_.iterations + (end == stream.to ? 1 : 0);
      if (demands_.iterations > 0 && channels_with_conflicts(end.tile) == 1)
        figure.least = std::max(figure.least, cycles / transfers);
    }
    conflicts(model_) = figure.least;
    sketch_.figures.push_back(figure);
    sketch_.lacks_dma_waits |= figure.least <= 0;
    OpenChoice& choice = sketch_.choices.emplace_back();
    for (const double periods : guessed_conflict_periods) {
      choice.emplace_back([=, run = sketch_.run](GraphModel& model) {
        conflicts(model) = std::clamp(periods * run / model.iterations, figure.least, figure.most);
      });
    }
  }

  [[nodiscard]] unsigned channels_with_conflicts(Tile tile) const {
    unsigned count = 0;
    for (const status::ChannelState& state : snapshot_.find(tile)->channels)
      count += met_conflicts({tile, dma_port(state.channel)}) ? 1U : 0U;
    return count;
  }

  void guess_words(std::size_t edge) {
    const auto words = [edge](GraphModel& model) -> double& { return model.edges[edge].words; };
    sketch_.figures.push_back({.in = words, .least = 1, .is_likely_small = true});
    OpenChoice& choice = sketch_.choices.emplace_back();
    for (const double share : guessed_word_shares) {
      choice.emplace_back(
          [=](GraphModel& model) { words(model) = share * model.stages[model.edges[edge].from].cycles; });
    }
    choice.front()(model_);
  }

  void guess_count(std::size_t edge, unsigned ModelEdge::*count, unsigned most) {
    OpenChoice& choice = sketch_.choices.emplace_back();
    for (unsigned value = 1; value <= most; ++value)
      choice.emplace_back([=](GraphModel& model) { model.edges[edge].*count = value; });
  }

  void guess_depth(std::size_t edge) { guess_count(edge, &ModelEdge::to_depth, deepest_guess); }

  void add_shared_buffers() {
    const StageOrder order = demands_.ends ? *demands_.ends : steps_from_inputs(flow_);
    for (const SharedMemory& memory : shared_memories(flow_, snapshot_, order, !model_.is_steady)) {
      const std::size_t first = model_.edges.size();
      const std::size_t places = std::ranges::max(memory, {}, &SharedBuffers::size).size();
      model_.edges.resize(first + places, {.exists = false});
      OpenChoice& choice = sketch_.choices.emplace_back();
      for (const SharedBuffers& buffers : memory) {
        choice.emplace_back([=](GraphModel& model) {
          for (std::size_t at = 0; at < places; ++at) model.edges[first + at] = {.exists = false};
          std::size_t at = first;
          for (const SharedBuffer& buffer : buffers) {
            model.edges[at++] = {
                .from = buffer.kernels.from, .to = buffer.kernels.to, .is_routed = false, .to_depth = buffer.depth};
          }
        });
      }
      const auto need = [&](const SharedBuffers& buffers) { return likelihood_of(buffers); };
      choice[static_cast<std::size_t>(std::ranges::max_element(memory, {}, need) - memory.begin())](model_);
    }
  }

  /// A score that picks the search's first guess. Every kernel has an input and an output, so buffers score for each
  /// kernel that they would give a missing one. A single buffer between neighbours is the usual case.
  [[nodiscard]] double likelihood_of(const SharedBuffers& buffers) const {
    if (buffers.empty()) return model_.is_steady ? 0 : -10;
    double doubt = 1.5 * static_cast<double>(buffers.size()) - 1;
    std::set<StageIndex> writers;
    std::set<StageIndex> readers;
    for (const SharedBuffer& buffer : buffers) {
      writers.insert(buffer.kernels.from);
      readers.insert(buffer.kernels.to);
      if (!contains(flow_.neighbours_of(buffer.kernels.from), buffer.kernels.to)) doubt += 1;
    }
    for (const ModelEdge& edge : model_.edges) {
      if (!edge.exists) continue;
      writers.erase(edge.from);
      readers.erase(edge.to);
    }
    return static_cast<double>(writers.size() + readers.size()) - doubt;
  }

  /// A graph that ran has a full buffer on each of its loops. Where the locks did not show it, it is put on the edge
  /// that leads back.
  void close_loops() {
    enum class Visit : std::uint8_t { due, open, done };
    std::vector<Visit> visits(measured_.size());
    std::vector<std::vector<std::size_t>> unseen(measured_.size());
    for (std::size_t edge = 0; edge < model_.edges.size(); ++edge) {
      if (model_.edges[edge].exists && model_.edges[edge].initial == 0) unseen[model_.edges[edge].from].push_back(edge);
    }
    std::vector<StageIndex> roots(measured_.size());
    std::iota(roots.begin(), roots.end(), 0);
    std::stable_partition(roots.begin(), roots.end(),
                          [&](StageIndex stage) { return flow_[stage].kind == StageKind::input; });
    for (const StageIndex root : roots) {
      for (std::vector<StageIndex> way{root}; !way.empty();) {
        const StageIndex stage = way.back();
        visits[stage] = unseen[stage].empty() ? Visit::done : Visit::open;
        if (unseen[stage].empty()) {
          way.pop_back();
          continue;
        }
        const std::size_t index = unseen[stage].back();
        unseen[stage].pop_back();
        ModelEdge& edge = model_.edges[index];
        if (visits[edge.to] == Visit::due) way.push_back(edge.to);
        if (visits[edge.to] != Visit::open) continue;
        edge.initial = 1;
        guess_count(index, &ModelEdge::initial, edge.to_core ? deepest_guess : edge.to_depth);
      }
    }
  }

  void guess_order_of_reads(StageIndex stage) {
    const auto is_read = [&](const ModelEdge& edge) { return edge.to == stage && edge.to_core; };
    if (std::ranges::count_if(model_.edges, is_read) < 2) return;
    OpenChoice& choice = sketch_.choices.emplace_back();
    for (const bool backwards : {false, true})
      choice.emplace_back([=](GraphModel& model) { model.stages[stage].reads_backwards = backwards; });
  }

  const Run& run_;
  const Dataflow& flow_;
  const Demands& demands_;
  const status::ArraySnapshot& snapshot_;
  /// By stage.
  std::vector<Demand> measured_;
  /// The first edge of each.
  std::map<TilePort, std::size_t> senders_;
  GraphModel model_;
  Sketch sketch_;
};

}  // namespace

std::optional<Sketch> sketch_graph(const Run& run, const Demands& demands, const status::ArraySnapshot& snapshot) {
  const Measures& measures = run.measures;
  if (measures.origin != Origin::profile || measures.kernels.empty() || measures.run == Cycles{} || demands.too_early ||
      demands.unseen || snapshot.refusal || !has_plausible_size(run.flow)) {
    return std::nullopt;
  }
  return Sketcher(run, demands, snapshot).draw();
}

}  // namespace aieutil::diagnosis
