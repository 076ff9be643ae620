#include "support/planted_workloads.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <random>

namespace aieutil::testing {
namespace {

using diagnosis::Verdict;

constexpr std::array planted_causes{Verdict::compute, Verdict::input,    Verdict::output,
                                    Verdict::memory,  Verdict::deadlock, Verdict::balanced};

/// Where a graph is laid out: along one row eastwards, with a side branch in the row above.
struct Site {
  std::string_view board;
  /// It and the next have an interface DMA.
  unsigned column = 0;
  unsigned row = 0;
  unsigned longest_chain = 0;
  bool has_plio = false;
  bool has_memory_tiles = true;
};

constexpr auto planting_sites = std::to_array<Site>({
    {.board = "vck190", .column = 6, .row = 1, .longest_chain = 6, .has_plio = true, .has_memory_tiles = false},
    {.board = "vek280", .column = 6, .row = 3, .longest_chain = 6, .has_plio = true},
    {.board = "npu1", .column = 1, .row = 2, .longest_chain = 4},
    {.board = "npu2", .column = 1, .row = 2, .longest_chain = 6},
});

enum class GraphShape : std::uint8_t { chain, fan_in, fan_out, fork_and_join, broadcast, feedback };

/// A kernel or a port, and the cycles that it needs for one iteration.
struct Part {
  std::string name;
  Tile tile;
  double cycles = 0;
  double conflicts = 0;
};

class Planter {
 public:
  Planter(std::uint32_t seed, std::uint32_t index)
      : random_(std::uint64_t{seed} << 32 | index),
        cause_(planted_causes.at(index % planted_causes.size())),
        site_(planting_sites.at(between(0, 3))),
        builder_(site_.board, draw_iterations()),
        period_(chance(85) ? between(400, 4000) : between(4000, 400'000)),
        words_(draw_words()) {}

  PlantedWorkload plant() {
    lay_out(static_cast<GraphShape>(between(0, cause_ == Verdict::deadlock ? 3 : 5)));
    std::vector<std::string> culprits = plant_cause();
    for (const Part& kernel : kernels_) {
      builder_.kernel(kernel.name, kernel.tile, static_cast<std::uint64_t>(kernel.cycles),
                      {{"bank_conflicts", static_cast<std::uint64_t>(kernel.conflicts)}});
    }
    for (const std::vector<Part>* ports : {&inputs_, &outputs_}) {
      for (const Part& port : *ports) {
        const double rate = port.cycles > 0 ? std::min(1.0, words_ / port.cycles) : 0;
        const auto add = site_.has_plio && chance(60) ? &WorkloadBuilder::plio : &WorkloadBuilder::gmio;
        (builder_.*add)(port.name, port.tile.column.value, {{"words_per_cycle", rate}});
      }
    }
    return {.builder = builder_, .verdict = cause_, .culprits = std::move(culprits)};
  }

 private:
  /// The standard distributions differ from one library to the next.
  unsigned between(unsigned least, std::size_t most) {
    return least + static_cast<unsigned>(random_() % (most - least + 1));
  }
  bool chance(unsigned percent) { return between(1, 100) <= percent; }
  double share_of_period(unsigned least_percent, unsigned most_percent) {
    return period_ * between(least_percent, most_percent) / 100.0;
  }
  Part& any_of(std::vector<Part>& parts) { return parts[between(0, parts.size() - 1)]; }

  unsigned draw_words() { return 4 * between(4, std::min(64U, period_ / 14)); }

  unsigned draw_iterations() {
    if (chance(35)) return between(2, 8);
    return chance(60) ? between(9, 64) : between(65, 600);
  }

  std::string add_kernel(unsigned position, unsigned height) {
    const double cycles = cause_ == Verdict::balanced ? share_of_period(95, 100) : share_of_period(30, 100);
    const double conflicts = chance(20) ? cycles / 25 : 0;
    kernels_.push_back({.name = "k" + std::to_string(kernels_.size()),
                        .tile = tile_at(site_.column + position, site_.row + height),
                        .cycles = cycles - conflicts,
                        .conflicts = conflicts});
    return kernels_.back().name;
  }

  std::string add_port(std::vector<Part>& ports, const std::string& stem) {
    ports.push_back({.name = stem + std::to_string(ports.size()),
                     .tile = tile_at(site_.column + between(0, 1), 0),
                     .cycles = chance(50) ? words_ : std::max<double>(words_, share_of_period(20, 100))});
    return ports.back().name;
  }

  /// Takes `via` unless a kernel has no stream or cascade left for it.
  void connect(const std::string& from, const std::string& to, std::string via = "dma") {
    if (via == "stream" || via == "cascade") {
      if (taken_[from + " writes " + via] || taken_[to + " reads " + via]) via = "dma";
      taken_[from + " writes " + via] = taken_[to + " reads " + via] = true;
    }
    const bool joins_kernels = from.starts_with('k') && to.starts_with('k');
    const unsigned words = joins_kernels && chance(50) ? draw_words() : words_;
    builder_.edge(from, to, words, {{"via", via}, {"depth", chance(75) ? 2 : between(1, 4)}});
  }

  std::string any_edge_kind() { return std::to_array({"dma", "dma", "shared", "stream", "cascade"}).at(between(0, 4)); }
  std::string vertical_edge_kind() { return std::to_array({"dma", "shared", "stream"}).at(between(0, 2)); }

  /// A port's edge may be a stream or pass through a memory tile.
  void connect_port(const std::string& from, const std::string& to) {
    if (!site_.has_memory_tiles || !chance(20)) return connect(from, to, chance(20) ? "stream" : "dma");
    const std::string buffer = "buffer" + std::to_string(buffers_);
    builder_.buffer(buffer, tile_at(site_.column + buffers_++, 1));
    connect(from, buffer);
    connect(buffer, to);
  }

  void lay_out(GraphShape shape) {
    const bool needs_two = cause_ == Verdict::balanced || cause_ == Verdict::deadlock || shape == GraphShape::feedback;
    length_ = between(shape == GraphShape::fork_and_join ? 3 : needs_two ? 2 : 1, site_.longest_chain);
    for (unsigned position = 0; position < length_; ++position) add_kernel(position, 0);
    connect_port(add_port(inputs_, "in"), kernels_.front().name);
    for (unsigned at = 1; at < length_; ++at) connect(kernels_[at - 1].name, kernels_[at].name, any_edge_kind());
    connect_port(kernels_.back().name, add_port(outputs_, "out"));
    if (shape == GraphShape::broadcast) {
      connect(inputs_.front().name, add_kernel(0, 1));
      connect_port(kernels_.back().name, add_port(outputs_, "out"));
    } else if (shape == GraphShape::feedback) {
      const unsigned first = between(0, length_ - 2);
      const unsigned last = between(first + 1, length_ - 1);
      const unsigned initial = between(1, last - first + 2);
      builder_.edge(kernels_[last].name, kernels_[first].name, words_, {{"initial", initial}});
    } else if (shape != GraphShape::chain) {
      add_branch(shape);
    }
  }

  void add_branch(GraphShape shape) {
    branch_ =
        between(shape == GraphShape::fork_and_join ? 1 : 0, length_ - (shape == GraphShape::fork_and_join ? 2 : 1));
    const std::string trunk = kernels_[*branch_].name;
    const std::string side = shape == GraphShape::fork_and_join || chance(60) ? add_kernel(*branch_, 1) : trunk;
    if (shape == GraphShape::fan_in) {
      connect_port(add_port(inputs_, "in"), side);
      if (side != trunk) connect(side, trunk, vertical_edge_kind());
    } else if (shape == GraphShape::fan_out) {
      if (side != trunk) connect(trunk, side, vertical_edge_kind());
      connect_port(side, add_port(outputs_, "out"));
    } else {
      connect(kernels_[*branch_ - 1].name, side);
      connect(side, kernels_[*branch_ + 1].name);
    }
    shape_ = shape;
  }

  /// A dead port, or an edge that leads back with no buffer to start from.
  std::vector<std::string> plant_deadlock() {
    const unsigned first = between(0, length_ - 2);
    const unsigned last = between(first + 1, length_ - 1);
    const unsigned join = branch_.value_or(0) + (shape_ == GraphShape::fork_and_join ? 1 : 0);
    const unsigned fork = branch_.value_or(0) - (shape_ == GraphShape::fork_and_join ? 1 : 0);
    // A tile has two DMA channels in each direction.
    const bool lacks_channel = shape_ != GraphShape::chain && ((shape_ != GraphShape::fan_out && first == join) ||
                                                               (shape_ != GraphShape::fan_in && last == fork));
    if (lacks_channel || chance(15)) {
      Part& port = any_of(chance(50) ? inputs_ : outputs_);
      port.cycles = 0;
      // A short run fits into the buffers, and its kernels finish though the port takes nothing.
      builder_.set("iterations", 64);
      return {port.name};
    }
    connect(kernels_[last].name, kernels_[first].name, last == first + 1 && chance(30) ? "shared" : "dma");
    std::vector<std::string> cycle;
    for (unsigned at = first; at <= last; ++at) cycle.push_back(kernels_[at].name);
    if (shape_ == GraphShape::fork_and_join && first <= fork && join <= last) cycle.push_back(kernels_.back().name);
    return cycle;
  }

  std::vector<std::string> plant_cause() {
    if (cause_ == Verdict::balanced) return {};
    if (cause_ == Verdict::deadlock) return plant_deadlock();
    Part& culprit = any_of(cause_ == Verdict::input ? inputs_ : cause_ == Verdict::output ? outputs_ : kernels_);
    double rest = 0;
    for (const std::vector<Part>* parts : {&kernels_, &inputs_, &outputs_}) {
      for (const Part& part : *parts) rest = std::max(rest, part.cycles + part.conflicts);
    }
    const double needed = 1 + rest * (chance(50) ? 125 : between(125, 300)) / 100;
    if (cause_ == Verdict::memory) {
      culprit.conflicts = needed - culprit.cycles;
    } else {
      culprit.cycles = needed;
    }
    return {culprit.name};
  }

  std::mt19937_64 random_;
  Verdict cause_;
  Site site_;
  WorkloadBuilder builder_;
  unsigned period_;
  unsigned words_;
  GraphShape shape_ = GraphShape::chain;
  /// The kernels of the main chain, which come first, and the one under the side branch.
  unsigned length_ = 0;
  std::optional<unsigned> branch_;
  unsigned buffers_ = 0;
  std::vector<Part> kernels_;
  std::vector<Part> inputs_;
  std::vector<Part> outputs_;
  std::map<std::string, bool> taken_;
};

}  // namespace

PlantedWorkload planted_workload(std::uint32_t seed, std::uint32_t index) { return Planter(seed, index).plant(); }

Grade grade(const PlantedWorkload& workload, const diagnosis::BottleneckReport& report) {
  if (report.verdict == Verdict::deadlock && workload.verdict != Verdict::deadlock) return Grade::false_deadlock;
  if (report.cause && std::ranges::count(workload.culprits, report.cause->name) == 0) return Grade::innocent;
  if (report.verdict == Verdict::unknown || (report.verdict == Verdict::deadlock && !report.cause))
    return Grade::undecided;
  return report.verdict == workload.verdict ? Grade::right : Grade::wrong;
}

}  // namespace aieutil::testing
