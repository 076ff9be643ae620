#include "support/workloads.hpp"

#include <random>
#include <vector>

#include "arch/dma.hpp"
#include "base/json.hpp"
#include "sim/workload/bundled.hpp"

namespace aieutil::testing {
namespace {

Json tile_pair(Tile tile) { return Json::array({tile.column, tile.row}); }

/// Grows a chain of kernels eastwards along the lowest core row, with a side branch here and there.
class RandomGraph {
 public:
  explicit RandomGraph(std::uint32_t seed) : random_(seed), board_(all_boards()[seed % all_boards().size()]) {}

  RandomWorkload make() {
    const Geometry& geometry = board_.geometry;
    const unsigned iterations = between(1, 12);
    const unsigned column = geometry.platform == Platform::versal ? 2 : 1;
    const unsigned row = geometry.memory_rows + 1U;
    RandomWorkload made{.builder = WorkloadBuilder(board_.name, iterations),
                        .input = tile_at(column, 0),
                        .output = tile_at(column + 1, 0),
                        .first_kernel = tile_at(column, row),
                        .words = std::uint64_t{board_.name == "vek385" ? (words_ + 1) / 2 : words_} * iterations};
    WorkloadBuilder& builder = made.builder.set("event_trace", true);
    made.input_port = add_port(builder, "in", column, DmaDirection::mm2s);
    made.output_port = add_port(builder, "out", column + 1, DmaDirection::s2mm);

    std::string last = "in";
    if (geometry.memory_rows > 0 && between(0, 1) == 1) {
      builder.buffer("stage", tile_at(column, 1));
      connect(builder, std::exchange(last, "stage"), "stage", 1);
    }
    for (unsigned index = 0, count = between(1, 4); index < count; ++index) {
      const std::string name = "k" + std::to_string(index);
      add_kernel(builder, name, tile_at(column + index, row));
      connect(builder, last, name, index == 0 ? 2 : 4);
      if (index > 0 && between(0, 2) == 0) {
        add_kernel(builder, name + "side", tile_at(column + index, row + 1));
        connect(builder, last, name + "side", 1);
        connect(builder, name + "side", name, 1);
      }
      last = name;
    }
    connect(builder, last, "out", 2);
    return made;
  }

 private:
  unsigned between(unsigned least, unsigned most) {
    return least + static_cast<unsigned>(random_() % (most - least + 1));
  }

  SwitchPort add_port(WorkloadBuilder& builder, std::string_view name, unsigned column, DmaDirection direction) {
    const double rate = std::array{1.0, 1.0, 0.75, 0.5, 0.3, 0.05}.at(between(0, 5));
    if (board_.geometry.platform == Platform::ryzen_ai || between(0, 1) == 1) {
      builder.gmio(name, column, {{"words_per_cycle", rate}});
      return port_of(board_.geometry.generation, TileKind::interface, {.direction = direction});
    }
    builder.plio(name, column, {{"words_per_cycle", rate}});
    return (direction == DmaDirection::mm2s ? slave_port : master_port)(PortKind::south, 0);
  }

  void add_kernel(WorkloadBuilder& builder, std::string_view name, Tile tile) {
    const unsigned cycles = between(1, 600);
    builder.kernel(name, tile, cycles, {{"bank_conflicts", between(0, 1) == 0 ? 0 : between(1, 40)}});
  }

  /// By one of the first `kinds` kinds of edge.
  void connect(WorkloadBuilder& builder, std::string_view from, std::string_view to, unsigned kinds) {
    const char* via = std::array{"dma", "stream", "shared", "cascade"}.at(between(0, kinds - 1));
    builder.edge(from, to, words_, {{"via", via}, {"depth", between(1, 3)}});
  }

  std::mt19937 random_;
  const Board& board_;
  std::uint32_t words_ = between(1, 200);
};

}  // namespace

WorkloadBuilder::WorkloadBuilder(std::string_view board, std::uint64_t iterations)
    : root_(Json::object({{"board", board}, {"graph", "demo"}, {"iterations", iterations}})) {}

WorkloadBuilder& WorkloadBuilder::set(std::string_view key, Json value) {
  root_[std::string(key)] = std::move(value);
  return *this;
}

WorkloadBuilder& WorkloadBuilder::append(std::string_view list, Json entry, Fields more) {
  for (const auto& [key, value] : more) entry[key] = value;
  root_[std::string(list)].push_back(std::move(entry));
  return *this;
}

WorkloadBuilder& WorkloadBuilder::plio(std::string_view name, unsigned column, Fields more) {
  return append("ports", Json::object({{"name", name}, {"kind", "plio"}, {"column", column}}), more);
}

WorkloadBuilder& WorkloadBuilder::gmio(std::string_view name, unsigned column, Fields more) {
  return append("ports", Json::object({{"name", name}, {"kind", "gmio"}, {"column", column}}), more);
}

WorkloadBuilder& WorkloadBuilder::buffer(std::string_view name, Tile tile) {
  return append("buffers", Json::object({{"name", name}, {"tile", tile_pair(tile)}}), {});
}

WorkloadBuilder& WorkloadBuilder::kernel(std::string_view name, Tile tile, std::uint64_t cycles, Fields more) {
  return append("kernels", Json::object({{"name", name}, {"tile", tile_pair(tile)}, {"cycles", cycles}}), more);
}

WorkloadBuilder& WorkloadBuilder::edge(std::string_view from, std::string_view to, std::uint32_t words, Fields more) {
  return append("edges", Json::object({{"from", from}, {"to", to}, {"words", words}}), more);
}

WorkloadBuilder& WorkloadBuilder::fault(std::uint64_t cycle, Tile tile, std::string_view event) {
  return append("faults", Json::object({{"cycle", cycle}, {"tile", tile_pair(tile)}, {"event", event}}), {});
}

std::string WorkloadBuilder::text() const { return dump_json(root_, JsonLayout::indented); }

std::unique_ptr<sim::Simulator> WorkloadBuilder::load() const {
  return sim::Simulator::load(memory_source("workload.json", text()));
}

std::unique_ptr<sim::Simulator> load_bundled(std::string_view name) {
  return sim::Simulator::load(sim::open_workload(std::string(name)));
}

RandomWorkload random_workload(std::uint32_t seed) { return RandomGraph(seed).make(); }

}  // namespace aieutil::testing
