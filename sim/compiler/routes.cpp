#include <algorithm>
#include <cstdlib>

#include "array/router.hpp"
#include "array/switch_map.hpp"
#include "sim/compiler/steps.hpp"

namespace aieutil::sim {
namespace {

/// As many as AMD's compiler offers.
constexpr std::size_t most_trace_streams = 16;
constexpr std::size_t switch_arbiters = 6;

SwitchMap switches_of(Layout& layout) { return {layout.registers(), layout.geometry()}; }

/// A short way through free ports towards `target`, off gated tiles where it can. Its tiles get their clocks.
std::vector<Hop> take_route(Layout& layout, std::span<const TilePort> starts, Tile target,
                            std::function<bool(const Hop&)> is_goal) {
  constexpr unsigned hop_cost = 2;
  constexpr unsigned ungating_cost = 3;
  SwitchMap switches = switches_of(layout);
  const auto cost = [&](const Hop& hop, TilePort next) -> std::optional<unsigned> {
    // A trace port reaches few masters, but all of them by way of a FIFO.
    if (hop.master.kind == PortKind::fifo && hop.slave.port.kind != PortKind::trace) return std::nullopt;
    if (switches.is_enabled(next)) return std::nullopt;
    return hop_cost + (layout.has_clock(next.tile) ? 0 : ungating_cost);
  };
  const auto least_cost = [&](Tile from) {
    return hop_cost * static_cast<unsigned>(std::abs(from.column.value - target.column.value) +
                                            std::abs(from.row.value - target.row.value));
  };
  std::vector<Hop> hops = find_route(layout.geometry(), starts, {std::move(is_goal), cost, least_cost});
  for (const Hop& hop : hops) layout.ungate(hop.slave.tile);
  return hops;
}

/// Each stream is a tree of routes with one master in each tile that it passes.
class TraceRouter {
 public:
  explicit TraceRouter(Layout& layout) : layout_(layout) {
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
        layout_.workload().root["event_trace"].fail(fmt::format(
            "no free ports lead from {} to an interface DMA channel that the workload leaves free", to_string(unit)));
      }
    }
    return ends_in_logic() ? std::vector<TileChannel>{} : std::move(streams_);
  }

 private:
  /// A master for trace, and how many its tile had before it.
  struct Branch {
    std::size_t stream = 0;
    std::size_t position = 0;
  };

  [[nodiscard]] const Geometry& geometry() const { return layout_.geometry(); }
  [[nodiscard]] bool ends_in_logic() const { return layout_.workload().trace_port == PortType::plio; }
  /// In the PL, the SOUTH port with the channel's number stands in for the channel.
  [[nodiscard]] TilePort exit_of(TileChannel outlet) const {
    return {outlet.tile, ends_in_logic() ? master_port(PortKind::south, outlet.channel.number)
                                         : port_of(layout_.geometry().generation, TileKind::interface, outlet.channel)};
  }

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

  bool open_stream(TilePort start) {
    const auto distance = [&](TileChannel outlet) {
      return std::abs(outlet.tile.column.value - start.tile.column.value);
    };
    const auto nearest = std::ranges::min_element(free_, {}, distance);
    const TilePort exit = exit_of(*nearest);
    const auto hops = take_route(layout_, {&start, 1}, exit.tile, [&](const Hop& hop) { return hop.exit() == exit; });
    if (hops.empty()) return false;
    write_route(hops, streams_.size());
    if (ends_in_logic()) {
      // Real designs have both versions of the mover. To cover both, boards without memory tiles get the earlier.
      layout_.binary().image.movers.push_back({exit, static_cast<std::uint8_t>(geometry().memory_rows == 0 ? 1 : 2)});
    } else {
      layout_.driver().connect_interface_dma(nearest->tile, nearest->channel);
    }
    streams_.push_back(*nearest);
    free_.erase(nearest);
    return true;
  }

  /// Joins that stream, or any.
  bool join(TilePort start, std::optional<std::size_t> stream) {
    const auto hops =
        take_route(layout_, {&start, 1}, stream ? streams_[*stream].tile : start.tile, [&](const Hop& hop) {
          const auto branch = branches_.find(hop.exit());
          return branch != branches_.end() && stream.value_or(branch->second.stream) == branch->second.stream;
        });
    if (!hops.empty()) write_route(hops, branches_.at(hops.back().exit()).stream);
    return !hops.empty();
  }

  void write_route(const std::vector<Hop>& hops, std::size_t stream) {
    Driver& driver = layout_.driver();
    for (const Hop& hop : hops) {
      const Tile tile = hop.slave.tile;
      const auto [branch, is_new] = branches_.try_emplace(hop.exit(), Branch{stream, masters_[tile]});
      // Each arbiter has four selects, which tell its masters apart when a tile has more of them than arbiters.
      const auto arbiter = static_cast<std::uint8_t>(branch->second.position % switch_arbiters);
      const auto select = static_cast<std::uint8_t>(branch->second.position / switch_arbiters);
      if (is_new) {
        ++masters_[tile];
        driver.enable_packet_master(tile, hop.master,
                                    {.arbiter = arbiter, .selects = static_cast<std::uint8_t>(1U << select)});
      }
      driver.enable_slave_slot(tile, hop.slave.port, {.select = select, .arbiter = arbiter});
      driver.enable_packet_slave(tile, hop.slave.port);
    }
  }

  Layout& layout_;
  std::vector<TileChannel> free_;
  std::vector<TileChannel> streams_;
  std::map<TilePort, Branch> branches_;
  std::map<Tile, std::size_t> masters_;
};

}  // namespace

bool lay_circuit(Layout& layout, TilePort source, TilePort sink) {
  std::vector<TilePort> slaves = switches_of(layout).path_of(source, std::nullopt).ports;
  std::erase_if(slaves, [](TilePort port) { return port.port.role == PortRole::master; });
  const auto hops = take_route(layout, slaves, sink.tile, [&](const Hop& hop) { return hop.exit() == sink; });
  for (const Hop& hop : hops) layout.driver().connect_circuit(hop.slave.tile, hop.slave.port, hop.master);
  return !hops.empty();
}

std::vector<TileChannel> lay_trace_routes(Layout& layout) { return TraceRouter(layout).lay(); }

}  // namespace aieutil::sim
