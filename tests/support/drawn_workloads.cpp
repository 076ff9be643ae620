#include "support/drawn_workloads.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>

namespace aieutil::testing {
namespace {

using diagnosis::Change;
using diagnosis::StageKind;

/// Where a graph is laid out: along one row eastwards, with side branches in the row above.
struct Site {
  std::string_view board;
  /// It and the next have an interface DMA.
  unsigned column = 0;
  unsigned row = 0;
  unsigned longest_chain = 0;
  bool is_versal = false;
  bool is_first_generation = false;
};

constexpr auto drawing_sites = std::to_array<Site>({
    {.board = "vck190", .column = 6, .row = 1, .longest_chain = 6, .is_versal = true, .is_first_generation = true},
    {.board = "vek280", .column = 6, .row = 3, .longest_chain = 6, .is_versal = true},
    {.board = "npu1", .column = 1, .row = 2, .longest_chain = 4},
    {.board = "npu2", .column = 1, .row = 2, .longest_chain = 6},
});

enum class Branch : std::uint8_t { none, fan_in, fan_out, fork_and_join, broadcast };

bool is_port(const DrawnStage& stage) { return stage.kind == StageKind::input || stage.kind == StageKind::output; }

class Drawer {
 public:
  Drawer(std::uint32_t seed, std::uint32_t index)
      : random_(std::uint64_t{seed} << 32 | index),
        site_(drawing_sites.at(between(0, 3))),
        period_(chance(85) ? between(400, 4000) : between(4000, 400'000)),
        words_(draw_words()),
        length_(between(1, site_.longest_chain)),
        ports_share_a_column_(chance(40)),
        drawn_{.board = std::string(site_.board), .iterations = draw_iterations()} {}

  DrawnWorkload draw() && {
    for (unsigned position = 0; position < length_; ++position) add_kernel(position, 0);
    connect_port(add_port(StageKind::input), trunk(0));
    for (unsigned at = 1; at < length_; ++at) connect(trunk(at - 1), trunk(at), edge_kind(5));
    connect_port(trunk(length_ - 1), add_port(StageKind::output));
    add_branch(static_cast<Branch>(between(0, 4)));
    if (length_ >= 2 && chance(30)) add_loop();
    if (length_ >= 3 && chance(40)) add_bypass();
    if (chance(20)) slow_a_transfer();
    if (chance(50)) slow_a_stage();
    return std::move(drawn_);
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
  unsigned draw_words() { return 4 * between(4, std::min(64U, period_ / 14)); }
  unsigned draw_iterations() {
    if (chance(20)) return between(2, 8);
    return chance(75) ? between(9, 64) : between(65, 300);
  }
  std::string edge_kind(unsigned kinds) {
    return std::to_array({"dma", "stream", "shared", "dma", "cascade"}).at(between(0, kinds - 1));
  }
  static std::string trunk(unsigned position) { return "k" + std::to_string(position); }

  std::string add(std::string_view stem, DrawnStage stage) {
    stage.name = std::string(stem) + std::to_string(std::ranges::count(drawn_.stages, stage.kind, &DrawnStage::kind));
    return drawn_.stages.emplace_back(std::move(stage)).name;
  }

  std::string add_kernel(unsigned position, unsigned height) {
    const double cycles = share_of_period(30, 100);
    const double conflicts = chance(20) ? cycles * between(2, 40) / 100 : 0;
    return add("k", {.tile = tile_at(site_.column + position, site_.row + height),
                     .cycles = cycles - conflicts,
                     .conflicts = conflicts});
  }

  std::string add_port(StageKind kind) {
    return add(kind == StageKind::input ? "in" : "out",
               {.kind = kind,
                .tile = tile_at(site_.column + (ports_share_a_column_ ? 0 : between(0, 1)), 0),
                .cycles = chance(50) ? 1 : std::max(1.0, share_of_period(20, 100) / words_),
                .is_plio = site_.is_versal && chance(60)});
  }

  /// A core tile has two DMA channels each way, and at least one stream and one cascade.
  bool has_room(const std::string& from, const std::string& to, const std::string& via) {
    const auto is_free = [&](const std::string& name, std::string DrawnEdge::*end) {
      const auto uses = [&](const DrawnEdge& edge) { return edge.*end == name && edge.via == via; };
      return !name.starts_with('k') || std::ranges::count_if(drawn_.edges, uses) < (via == "dma" ? 2 : 1);
    };
    return via == "shared" || (is_free(from, &DrawnEdge::from) && is_free(to, &DrawnEdge::to));
  }

  /// By `via`, or else by what has room. False if nothing has.
  bool connect(const std::string& from, const std::string& to, const std::string& via = "dma") {
    for (const std::string& kind : {via, std::string("dma"), std::string("stream")}) {
      if (!has_room(from, to, kind)) continue;
      const bool joins_kernels = from.starts_with('k') && to.starts_with('k');
      const unsigned words = joins_kernels && chance(50) ? draw_words() : words_;
      const unsigned depth = chance(60) ? 2 : chance(50) ? 1 : between(1, 4);
      drawn_.edges.push_back({.from = from, .to = to, .via = kind, .words = words, .depth = depth});
      return true;
    }
    return false;
  }

  /// A port's edge may be a stream or pass through a memory tile.
  void connect_port(const std::string& from, const std::string& to) {
    if (site_.is_first_generation || !chance(20)) {
      connect(from, to, chance(20) ? "stream" : "dma");
      return;
    }
    const std::string buffer =
        add("buffer", {.kind = StageKind::buffer, .tile = tile_at(site_.column + buffers_++, 1)});
    connect(from, buffer);
    connect(buffer, to);
  }

  void add_branch(Branch branch) {
    if (branch == Branch::none || (branch == Branch::fork_and_join && length_ < 3)) return;
    if (branch == Branch::broadcast) {
      const std::string side = add_kernel(0, 1);
      connect("in0", side);
      connect_port(side, add_port(StageKind::output));
    } else if (branch == Branch::fork_and_join) {
      const unsigned at = between(1, length_ - 2);
      const std::string side = add_kernel(at, 1);
      connect(trunk(at - 1), side);
      connect(side, trunk(at + 1));
    } else {
      const unsigned at = between(0, length_ - 1);
      const std::string side = chance(60) ? add_kernel(at, 1) : trunk(at);
      const bool feeds = branch == Branch::fan_in;
      const std::string port = add_port(feeds ? StageKind::input : StageKind::output);
      feeds ? connect_port(port, side) : connect_port(side, port);
      if (side != trunk(at)) connect(feeds ? side : trunk(at), feeds ? trunk(at) : side, edge_kind(3));
    }
  }

  void add_loop() {
    const unsigned first = between(0, length_ - 2);
    const unsigned last = between(first + 1, length_ - 1);
    if (!connect(trunk(last), trunk(first))) return;
    DrawnEdge& back = drawn_.edges.back();
    back.initial = chance(60) ? 1 : between(1, 3);
    back.depth = std::max(back.depth, back.initial);
  }

  void add_bypass() {
    const unsigned first = between(0, length_ - 3);
    connect(trunk(first), trunk(between(first + 2, length_ - 1)), chance(25) ? "stream" : "dma");
  }

  void slow_a_transfer() {
    DrawnEdge& edge = drawn_.edges[between(0, drawn_.edges.size() - 1)];
    if (edge.via == "dma" && (edge.from.starts_with('k') || edge.to.starts_with('k')))
      edge.conflicts = static_cast<unsigned>(share_of_period(20, 250));
  }

  void slow_a_stage() {
    DrawnStage& stage = drawn_.stages[between(0, drawn_.stages.size() - 1)];
    stage.cycles = share_of_period(110, 300) / (is_port(stage) ? words_ : 1);
  }

  std::mt19937_64 random_;
  Site site_;
  unsigned period_;
  unsigned words_;
  /// The kernels of the main chain, which come first.
  unsigned length_;
  bool ports_share_a_column_;
  DrawnWorkload drawn_;
  unsigned buffers_ = 0;
};

/// Twice as wide a stream. What leaves a memory tile cannot be more than what entered it.
void halve_words(DrawnWorkload& workload, DrawnEdge& edge) {
  edge.words /= 2;
  for (DrawnEdge& next : workload.edges) {
    if (next.from == edge.to && edge.to.starts_with("buffer")) next.words = edge.words;
  }
}

void speed_up(DrawnWorkload& workload, const std::string& name) {
  for (DrawnStage& stage : workload.stages) {
    if (stage.name != name) continue;
    const bool is_at_peak = is_port(stage) && stage.cycles < 2;
    for (DrawnEdge& edge : workload.edges) {
      if (is_at_peak && (edge.from == name || edge.to == name)) halve_words(workload, edge);
    }
    if (!is_at_peak) stage.cycles /= 2;
    stage.conflicts /= 2;
  }
  for (DrawnEdge& edge : workload.edges) {
    if (edge.name() != name) continue;
    edge.conflicts /= 2;
    if (!edge.from.starts_with("in") && !edge.to.starts_with("out")) halve_words(workload, edge);
  }
}

void deepen(DrawnWorkload& workload, const std::string& name) {
  // A memory tile has the depth of its deepest edge; that of a port has no other end with buffers.
  unsigned deepest = 0;
  for (const DrawnEdge& edge : workload.edges) {
    if (edge.from == name || edge.to == name) deepest = std::max(deepest, edge.depth);
  }
  for (DrawnEdge& edge : workload.edges) {
    if (edge.name() == name) ++edge.depth;
    if ((edge.to == name && edge.from.starts_with("in")) || (edge.from == name && edge.to.starts_with("out")))
      edge.depth = deepest + 1;
  }
}

double length_of_run(const DrawnWorkload& workload) {
  const std::unique_ptr<sim::Simulator> simulator = workload.builder().load();
  simulator->run_to_last_word();
  if (simulator->state() == sim::RunState::deadlocked)
    throw Error("a drawn workload hangs:\n{}", workload.builder().text());
  return static_cast<double>(simulator->elapsed().value);
}

}  // namespace

WorkloadBuilder DrawnWorkload::builder() const {
  WorkloadBuilder made(board, iterations);
  for (const DrawnStage& stage : stages) {
    if (stage.kind == StageKind::buffer) {
      made.buffer(stage.name, stage.tile);
    } else if (stage.kind == StageKind::kernel) {
      made.kernel(stage.name, stage.tile, static_cast<std::uint64_t>(stage.cycles),
                  {{"bank_conflicts", static_cast<std::uint64_t>(stage.conflicts)}});
    } else {
      const auto add = stage.is_plio ? &WorkloadBuilder::plio : &WorkloadBuilder::gmio;
      (made.*add)(stage.name, stage.tile.column.value, {{"words_per_cycle", stage.cycles > 0 ? 1 / stage.cycles : 0}});
    }
  }
  for (const DrawnEdge& edge : edges) {
    made.edge(
        edge.from, edge.to, edge.words,
        {{"via", edge.via}, {"depth", edge.depth}, {"initial", edge.initial}, {"bank_conflicts", edge.conflicts}});
  }
  return made;
}

DrawnWorkload drawn_workload(std::uint32_t seed, std::uint32_t index) { return Drawer(seed, index).draw(); }

std::vector<std::string> make_it_hang(DrawnWorkload& workload) {
  std::vector<std::string> names;
  for (DrawnEdge& back : workload.edges) {
    if (std::exchange(back.initial, 0) == 0) continue;
    for (const DrawnStage& stage : workload.stages) {
      if (stage.kind == StageKind::kernel && back.to <= stage.name && stage.name <= back.from)
        names.push_back(stage.name);
    }
  }
  // A side kernel is on the cycle if it is fed from it and feeds it.
  for (const DrawnEdge& in : workload.edges) {
    for (const DrawnEdge& out : workload.edges) {
      if (in.to == out.from && std::ranges::count(names, in.from) > 0 && std::ranges::count(names, out.to) > 0)
        names.push_back(in.to);
    }
  }
  if (!names.empty()) return names;
  DrawnStage& port =
      *std::ranges::find(workload.stages, workload.iterations % 2 == 0 ? "in0" : "out0", &DrawnStage::name);
  port.cycles = 0;
  return {port.name};
}

Score score(const DrawnWorkload& workload, const diagnosis::BottleneckReport& report) {
  const double run = length_of_run(workload);
  std::map<std::pair<std::string, Change>, double> gains;
  const auto gain_of = [&](const std::string& name, Change change) {
    const auto [known, is_new] = gains.try_emplace({name, change});
    if (!is_new) return known->second;
    DrawnWorkload changed = workload;
    change == Change::twice_as_fast ? speed_up(changed, name) : deepen(changed, name);
    return known->second = 100 * (1 - length_of_run(changed) / run);
  };
  std::vector<std::string> names;
  for (const DrawnStage& stage : workload.stages) {
    if (stage.kind != StageKind::buffer) names.push_back(stage.name);
  }
  for (const DrawnEdge& edge : workload.edges) {
    if (edge.conflicts > 0) names.push_back(edge.name());
  }
  Score result;
  for (const std::string& name : names) {
    const double gain = gain_of(name, Change::twice_as_fast);
    if (gain > result.best_gain) result = {.best_gain = gain, .best_name = name};
  }
  if (report.cause) {
    const bool is_buffer = report.verdict == diagnosis::Verdict::buffer;
    result.least_gain = result.named_gain =
        gain_of(report.cause->name, is_buffer ? Change::one_more_buffer : Change::twice_as_fast);
  }
  for (const diagnosis::Remedy& remedy : report.remedies) {
    const double gain = gain_of(remedy.name, remedy.change);
    result.least_gain = std::min(result.least_gain.value_or(gain), gain);
    if (!result.promise_error) result.promise_error = std::abs(gain - remedy.gain_percent);
  }
  return result;
}

}  // namespace aieutil::testing
