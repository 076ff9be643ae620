#include <algorithm>
#include <bit>
#include <tuple>

#include "analysis/design/array_state.hpp"
#include "arch/module_registers.hpp"
#include "array/switch_map.hpp"

namespace aieutil::overview {
namespace {

/// Lets the switch map read an image that it must not change.
struct ImageReader {
  const RegisterImage& image;

  [[nodiscard]] std::uint32_t read(Tile tile, Offset offset) const { return image.value(tile, offset); }
};

DmaDirection direction_of(PortRole role) { return role == PortRole::master ? DmaDirection::s2mm : DmaDirection::mm2s; }

class FlowFinder {
 public:
  explicit FlowFinder(const ArrayState& state)
      : state_(state),
        geometry_(state.geometry()),
        reader_{state.image()},
        switches_(reader_, geometry_, [](Tile /*tile*/) { return true; }) {}

  std::vector<Flow> find() {
    std::vector<Flow> flows;
    for (const SwitchFlow& found : switches_.flows()) {
      const bool arrives = found.end.kind == RouteEnd::Kind::endpoint;
      Flow flow{.source = end_at(found.source, true), .destination = end_at(found.end.at, arrives)};
      if (!found.end.by_packet) {
        flow.route = route_of(found.source, std::nullopt);
        flows.push_back(flow);
      }
      for (PacketIds ids = found.end.by_packet ? ids_in_use(found, flow.source) : 0; ids != 0; ids &= ids - 1) {
        flow.packet_id = static_cast<std::uint8_t>(std::countr_zero(ids));
        flow.route = route_of(found.source, flow.packet_id);
        flows.push_back(flow);
      }
    }
    for (Flow& flow : flows) {
      flow.name = name_of_flow(flow);
      flow.bytes = bytes_of(flow, flows);
    }
    return flows;
  }

 private:
  [[nodiscard]] const ChannelWork* work_at(const FlowEnd& end, DmaDirection direction) const {
    const auto found = state_.channels().find({end.tile, {direction, end.channel}});
    return end.port != PortKind::dma || found == state_.channels().end() ? nullptr : &found->second;
  }

  [[nodiscard]] EndKind kind_of_end(const FlowEnd& end) const {
    const TileKind tile = geometry_.kind_of(end.tile);
    switch (end.port) {
      case PortKind::core: return EndKind::core_stream;
      case PortKind::trace: return EndKind::trace;
      case PortKind::control: return EndKind::control;
      case PortKind::dma:
        if (tile == TileKind::interface) return EndKind::host;
        return tile == TileKind::memory ? EndKind::memory_tile : EndKind::core_memory;
      // Ryzen AI has no programmable logic: its firmware listens there.
      default: return geometry_.platform == Platform::versal ? EndKind::pl : EndKind::tokens;
    }
  }

  [[nodiscard]] FlowEnd end_at(TilePort at, bool is_endpoint) const {
    FlowEnd end{.tile = at.tile, .port = at.port.kind, .channel = at.port.number};
    if (!is_endpoint) return end;
    const bool is_interface = geometry_.kind_of(at.tile) == TileKind::interface;
    const std::optional<DmaChannel> behind =
        is_interface ? channel_behind(geometry_.generation, TileKind::interface, at.port) : std::nullopt;
    if (behind &&
        state_.image().value(at.tile, interface_multiplexer(geometry_.generation, *behind)) == multiplexer_to_dma) {
      end.port = PortKind::dma;
      end.channel = behind->number;
    }
    end.kind = kind_of_end(end);
    const ChannelWork* work = work_at(end, direction_of(at.port.role));
    if (work != nullptr && !is_interface) end.buffers = work->buffers;
    return end;
  }

  /// The ids that a source is set up to send; none if they come with its data.
  [[nodiscard]] PacketIds ids_sent_by(const FlowEnd& source) const {
    if (const ChannelWork* work = work_at(source, DmaDirection::mm2s)) return work->packet_ids;
    if (source.kind != EndKind::trace) return 0;
    const Module module = source.channel == 1 ? Module::memory : switch_module_of(geometry_.kind_of(source.tile));
    const RegisterField id = registers_of(geometry_.generation, module).trace_packet_id();
    return state_.image().is_written(source.tile, id.offset) ? 1U << state_.image().value(source.tile, id) : 0;
  }

  /// The ids that the rules of a slave port name.
  [[nodiscard]] PacketIds ids_named_at(TilePort slave) const {
    const SwitchRegisters& ports = switch_of(geometry_.generation, geometry_.kind_of(slave.tile));
    PacketIds ids = 0;
    for (unsigned slot = 0; slot < SwitchRegisters::slots_per_slave; ++slot) {
      const std::uint32_t rule = state_.image().value(slave.tile, ports.slot(ports.index_of(slave.port).value(), slot));
      if (SwitchRegisters::slot_enable.is_set(rule)) ids |= 1U << SwitchRegisters::slot_id.get(rule);
    }
    return ids;
  }

  /// Masks let ids through that nobody sends, and those need lead nowhere.
  [[nodiscard]] PacketIds ids_in_use(const SwitchFlow& flow, const FlowEnd& source) const {
    const PacketIds sent = flow.end.ids & ids_sent_by(source);
    if (sent != 0 || flow.end.kind != RouteEnd::Kind::endpoint) return sent;
    const PacketIds named = flow.end.ids & ids_named_at(flow.source);
    return named != 0 ? named : flow.end.ids & (0 - flow.end.ids);
  }

  [[nodiscard]] const std::vector<Tile>& route_of(TilePort source, std::optional<std::uint8_t> packet_id) {
    const auto [entry, is_new] = routes_.try_emplace({source, packet_id});
    std::vector<Tile>& tiles = entry->second;
    if (!is_new) return tiles;
    std::set<Tile> seen;
    for (const TilePort& port : switches_.path_of(source, packet_id).ports) {
      if (seen.insert(port.tile).second) tiles.push_back(port.tile);
    }
    return tiles;
  }

  [[nodiscard]] std::string name_of_end(const FlowEnd& end, DmaDirection direction) const {
    const ChannelWork* work = work_at(end, direction);
    const std::string buffer = work != nullptr && work->first_buffer
                                   ? state_.names().of_buffer(work->first_buffer->tile, work->first_buffer->index)
                                   : "";
    return buffer.empty() ? state_.names().of_end(end, direction) : fifo_name(buffer, "_buff_");
  }

  /// A memory tile's buffer serves two flows, so the other end's name is the better one.
  [[nodiscard]] std::string name_of_flow(const Flow& flow) const {
    if (!flow.carries_data()) return "";
    std::string best = name_of_end(flow.destination, DmaDirection::s2mm);
    std::string other = name_of_end(flow.source, DmaDirection::mm2s);
    const bool prefers_source = flow.destination.kind == EndKind::memory_tile || flow.source.kind == EndKind::pl ||
                                flow.source.kind == EndKind::host;
    if (best.empty() || (prefers_source && !other.empty())) best = std::move(other);
    return best.empty() ? state_.names().of_fifo(flow.source.tile, flow.destination.tile) : best;
  }

  [[nodiscard]] std::optional<std::uint64_t> bytes_of(const Flow& flow, const std::vector<Flow>& flows) const {
    const ChannelWork* sender = work_at(flow.source, DmaDirection::mm2s);
    if (flow.source.kind == EndKind::host && sender != nullptr) {
      const bool sends_all_here =
          !flow.packet_id || (sender->labels_all && sender->packet_ids == 1U << *flow.packet_id);
      return sends_all_here ? sender->bytes : std::nullopt;
    }
    const ChannelWork* receiver = work_at(flow.destination, DmaDirection::s2mm);
    if (flow.destination.kind != EndKind::host || receiver == nullptr || !flow.carries_data()) return std::nullopt;
    const auto ends_there = [&](const Flow& each) {
      return each.destination.kind == EndKind::host && each.destination.tile == flow.destination.tile &&
             each.destination.channel == flow.destination.channel;
    };
    return std::ranges::count_if(flows, ends_there) == 1 ? receiver->bytes : std::nullopt;
  }

  const ArrayState& state_;
  Geometry geometry_;
  ImageReader reader_;
  SwitchMap switches_;
  std::map<std::pair<TilePort, std::optional<std::uint8_t>>, std::vector<Tile>> routes_;
};

bool is_outside(EndKind kind) { return kind == EndKind::host || kind == EndKind::pl; }

/// How many flows and shared FIFOs lie between each tile and the nearest input.
std::map<Tile, unsigned> depths_of(const std::vector<Flow>& flows, const std::vector<SharedFifo>& fifos) {
  std::multimap<Tile, Tile> feeds;
  std::map<Tile, unsigned> depths;
  std::vector<Tile> queue;
  for (const Flow& flow : flows) {
    if (!flow.carries_data()) continue;
    feeds.emplace(flow.source.tile, flow.destination.tile);
    if (is_outside(flow.source.kind) && depths.emplace(flow.source.tile, 0).second) queue.push_back(flow.source.tile);
  }
  for (const SharedFifo& fifo : fifos) feeds.emplace(fifo.producer, fifo.consumer);
  for (std::size_t at = 0; at < queue.size(); ++at) {
    const Tile tile = queue[at];
    for (auto [next, end] = feeds.equal_range(tile); next != end; ++next) {
      if (depths.emplace(next->second, depths.at(tile) + 1).second) queue.push_back(next->second);
    }
  }
  return depths;
}

/// Inputs, what memory tiles hand out, what cores send each other, what they hand back, outputs, and all else.
unsigned leg_of(const Flow& flow) {
  if (!flow.carries_data()) return flow.source.kind == EndKind::trace ? 5 : 6;
  if (is_outside(flow.source.kind)) return 0;
  if (is_outside(flow.destination.kind)) return 4;
  if (flow.source.kind == EndKind::memory_tile) return 1;
  return flow.destination.kind == EndKind::memory_tile ? 3 : 2;
}

}  // namespace

bool Flow::carries_data() const {
  return source.kind != EndKind::trace && source.kind != EndKind::control && source.kind != EndKind::tokens &&
         destination.kind != EndKind::control;
}

std::vector<Flow> flows_of(const ArrayState& state) {
  std::vector<Flow> flows = FlowFinder(state).find();
  const std::map<Tile, unsigned> depths = depths_of(flows, state.names().shared_fifos());
  std::ranges::stable_sort(flows, {}, [&](const Flow& flow) {
    const auto depth = depths.find(flow.source.tile);
    return std::tuple(leg_of(flow), leg_of(flow) == 2 && depth != depths.end() ? depth->second : UINT32_MAX,
                      flow.source.tile, flow.source.port, flow.source.channel, flow.packet_id, flow.destination.tile);
  });
  return flows;
}

}  // namespace aieutil::overview
