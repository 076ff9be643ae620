#include "sim/compiler/trace_routes.hpp"

#include <algorithm>
#include <cstdlib>

namespace aieutil::sim {
namespace {

/// As many as AMD's compiler offers.
constexpr std::size_t most_trace_streams = 16;
constexpr std::size_t switch_arbiters = 6;

TilePort exit_of(TileChannel outlet) { return {outlet.tile, port_of(TileKind::interface, outlet.channel)}; }

/// Each stream is a tree of routes with one master in each tile that it passes.
class TraceRouter {
 public:
  TraceRouter(Layout& layout, Router& router) : layout_(layout), router_(router) {
    for (unsigned column = 0; column < geometry().columns; ++column) {
      for (std::uint8_t number = 0; number < 2 && geometry().reaches_memory(tile_at(column, 0).column); ++number) {
        const TileChannel outlet{tile_at(column, 0), {DmaDirection::s2mm, number}};
        if (layout.has_interface_port(exit_of(outlet))) free_.push_back(outlet);
      }
    }
  }

  std::vector<TileChannel> lay() && {
    const std::vector<std::vector<Unit>> groups = unit_groups();
    const std::size_t wanted = std::min({groups.size(), free_.size(), most_trace_streams});
    for (std::size_t index = 0; index < groups.size(); ++index) {
      // Neighbouring groups share a stream, so that all streams have about as many.
      bool opens = streams_.size() * groups.size() <= index * wanted && streams_.size() < wanted;
      for (const Unit unit : groups[index]) {
        const TilePort start{unit.tile, trace_port_of(unit.module)};
        if (std::exchange(opens, false) && open_stream(start)) continue;
        if (!streams_.empty() && (join(start, streams_.size() - 1) || join(start, std::nullopt))) continue;
        layout_.workload().root()["event_trace"].fail(fmt::format(
            "no free ports lead from {} to an interface DMA channel that the workload leaves free", to_string(unit)));
      }
    }
    return std::move(streams_);
  }

 private:
  /// A tile's masters for trace. The position of one is its arbiter.
  struct Branch {
    std::size_t stream = 0;
    SwitchPort master;
  };

  [[nodiscard]] const Geometry& geometry() const { return layout_.geometry(); }

  /// The units of one kind of tile in one column: interface and memory tiles can each fill half a stream.
  [[nodiscard]] std::vector<std::vector<Unit>> unit_groups() const {
    const Workload& workload = layout_.workload();
    std::set<Tile> tiles;
    for (const Port& port : workload.ports) tiles.insert(port.tile);
    for (const Buffer& buffer : workload.buffers) tiles.insert(buffer.tile);
    for (const Kernel& kernel : workload.kernels) tiles.insert(kernel.tile);
    std::vector<std::vector<Unit>> groups;
    for (const Tile tile : tiles) {
      const TileKind kind = geometry().kind_of(tile);
      const Unit* last = groups.empty() ? nullptr : &groups.back().back();
      if (last == nullptr || last->tile.column != tile.column || tile_kind_of(last->module) != kind)
        groups.emplace_back();
      for (const Module module : modules_of(kind)) groups.back().push_back({tile, module});
    }
    return groups;
  }

  [[nodiscard]] bool reaches(TilePort slave, SwitchPort master) const {
    return may_connect(geometry().generation, geometry().kind_of(slave.tile), slave.port, master);
  }

  bool open_stream(TilePort start) {
    const auto distance = [&](TileChannel outlet) {
      return std::abs(outlet.tile.column.value - start.tile.column.value);
    };
    const auto nearest = std::ranges::min_element(free_, {}, distance);
    const TilePort exit = exit_of(*nearest);
    const auto hops = router_.take_route({&start, 1}, exit.tile, [&](TilePort slave) {
      return slave.tile == exit.tile && reaches(slave, exit.port) ? std::optional(exit.port) : std::nullopt;
    });
    if (!hops) return false;
    write_route(*hops, streams_.size());
    layout_.driver().connect_interface_dma(nearest->tile, nearest->channel);
    streams_.push_back(*nearest);
    free_.erase(nearest);
    return true;
  }

  /// Joins that stream, or any.
  bool join(TilePort start, std::optional<std::size_t> stream) {
    std::size_t joined = 0;
    const Tile target = stream ? streams_[*stream].tile : start.tile;
    const auto hops = router_.take_route({&start, 1}, target, [&](TilePort slave) -> std::optional<SwitchPort> {
      for (const Branch& branch : branches_[slave.tile]) {
        if (stream.value_or(branch.stream) != branch.stream || !reaches(slave, branch.master)) continue;
        joined = branch.stream;
        return branch.master;
      }
      return std::nullopt;
    });
    if (hops) write_route(*hops, joined);
    return hops.has_value();
  }

  void write_route(const std::vector<Hop>& hops, std::size_t stream) {
    Driver& driver = layout_.driver();
    for (const Hop& hop : hops) {
      std::vector<Branch>& branches = branches_[hop.tile];
      // Each arbiter has four selects, which tell its masters apart when a tile has more of them than arbiters.
      const auto position =
          static_cast<std::size_t>(std::ranges::find(branches, hop.master, &Branch::master) - branches.begin());
      const auto arbiter = static_cast<std::uint8_t>(position % switch_arbiters);
      const auto select = static_cast<std::uint8_t>(position / switch_arbiters);
      if (position == branches.size()) {
        branches.push_back({.stream = stream, .master = hop.master});
        driver.enable_packet_master(hop.tile, hop.master,
                                    {.arbiter = arbiter, .selects = static_cast<std::uint8_t>(1U << select)});
      }
      driver.enable_slave_slot(hop.tile, hop.slave, {.select = select, .arbiter = arbiter});
      driver.enable_packet_slave(hop.tile, hop.slave);
    }
  }

  Layout& layout_;
  Router& router_;
  std::vector<TileChannel> free_;
  std::vector<TileChannel> streams_;
  std::map<Tile, std::vector<Branch>> branches_;
};

}  // namespace

std::vector<TileChannel> lay_trace_routes(Layout& layout, Router& router) { return TraceRouter(layout, router).lay(); }

}  // namespace aieutil::sim
