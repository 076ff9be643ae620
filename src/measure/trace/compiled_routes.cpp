#include "measure/trace/route_layer.hpp"

namespace aieutil::trace_setup {
namespace {

constexpr std::string_view recompile = "compile with --event-trace-port=gmio";

CompiledRoute judge_end(const RouteEnd& end, Sinks& sinks, Staging& staging) {
  const std::string place = fmt::format("{} of {}", to_string(end.at.port), to_string(end.at.tile));
  if (end.kind != RouteEnd::Kind::endpoint) {
    return {.problem = fmt::format("the compiled trace route breaks off at {}; {}", place, recompile)};
  }
  if (end.at.tile.row.value != 0 || end.at.port.kind != PortKind::south) {
    return {.problem = fmt::format("the compiled trace route ends inside the array, at {}; let the application save "
                                   "the packets, and decode them with 'examine -r trace -i FILE'",
                                   place)};
  }
  const std::optional<Sink> sink = sink_behind(end.at, sinks, staging);
  if (end.drops_header) {
    return {.problem = "the compiled trace route drops the packet headers, without which nothing can be decoded"};
  }
  if (!sink) return {.into_logic = end.at.tile, .ids = end.ids};
  if (const std::string obstacle = sinks.obstacle(*sink); !obstacle.empty()) {
    return {.problem = fmt::format("the compiled trace route ends at {}, but {}", to_string(*sink), obstacle)};
  }
  return {.sink = sink, .ids = end.ids};
}

}  // namespace

std::optional<Sink> sink_behind(TilePort port, const Sinks& sinks, Staging& staging) {
  const std::optional<DmaChannel> channel =
      channel_behind(staging.geometry().generation, TileKind::interface, port.port);
  if (!channel || !staging.geometry().has_interface_dma(port.tile.column)) return std::nullopt;
  const Sink sink{port.tile, *channel};
  // XRT's flow turns the multiplexer only when it starts a trace.
  const bool turned = staging.read_field(port.tile, interface_multiplexer(staging.geometry().generation, *channel)) ==
                      multiplexer_to_dma;
  return turned || sinks.declared(sink) != nullptr ? std::optional(sink) : std::nullopt;
}

CompiledRoute follow_compiled_route(Unit unit, SwitchMap& switches, Sinks& sinks, Staging& staging) {
  CompiledRoute route{.problem = "the compiled trace route runs in a circle"};
  bool has_endpoint = false;
  const std::vector<RouteEnd> ends = switches.downstream(trace_port_of(unit));
  for (const RouteEnd& end : ends) {
    CompiledRoute judged = judge_end(end, sinks, staging);
    if (judged.problem.empty()) {
      PacketIds own = judged.ids;
      for (const RouteEnd& other : ends) own &= other.at == end.at ? all_packet_ids : ~other.ids;
      if (own != 0) judged.ids = own;
      return judged;
    }
    // A branch that leads somewhere says more than one that breaks off.
    if (!has_endpoint) route = std::move(judged);
    has_endpoint = has_endpoint || end.kind == RouteEnd::Kind::endpoint;
  }
  return route;
}

std::vector<Unit> units_feeding(Sink sink, SwitchMap& switches, const Geometry& geometry) {
  std::vector<Unit> units;
  for (const RouteEnd& source : switches.upstream(port_of(geometry.generation, sink))) {
    for (const Module module : modules_of(geometry.kind_of(source.at.tile))) {
      const Unit unit{source.at.tile, module};
      if (source.at == trace_port_of(unit)) units.push_back(unit);
    }
  }
  return units;
}

}  // namespace aieutil::trace_setup
