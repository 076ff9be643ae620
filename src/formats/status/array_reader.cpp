#include "formats/status/array_reader.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "array/switch_map.hpp"
#include "driver/device.hpp"
#include "driver/driver.hpp"
#include "model/status_words.hpp"

namespace aieutil::status {
namespace {

/// Reads one tile after another. A register that the device refuses stays unknown, and the rest are still read.
class TileReader {
 public:
  TileReader(RegisterAccess& registers, const Geometry& geometry)
      : registers_(registers), driver_(registers, geometry) {}

  TileState read(Tile tile, bool is_gated) {
    TileState state{.tile = tile, .gated = is_gated};
    if (state.gated) return state;
    descriptors_.clear();
    const TileKind kind = geometry().kind_of(tile);
    state.timer = attempt([&] { return driver_.read_timer({tile, switch_module_of(kind)}); });
    if (kind == TileKind::core) state.core = read_core(tile);
    if (kind == TileKind::core && geometry().traits().has_dma_fifos) state.fifo_words = read_fifos(tile);
    if (kind != TileKind::interface || geometry().has_interface_dma(tile.column)) {
      state.channels = read_channels(tile);
      state.locks = attempt([&] { return read_locks(tile); }).value_or(std::vector<std::uint8_t>{});
    }
    for (const Module module : modules_of(kind)) {
      if (auto raised = attempt([&] { return read_events({tile, module}); })) state.events.push_back(*raised);
    }
    return state;
  }

  [[nodiscard]] const std::optional<std::string>& refusal() const { return refusal_; }

 private:
  [[nodiscard]] const Geometry& geometry() const { return driver_.geometry(); }

  template <typename Read>
  std::optional<std::invoke_result_t<Read>> attempt(const Read& read) {
    try {
      return read();
    } catch (const DesignGone&) {
      throw;
    } catch (const Error& error) {
      if (!refusal_) refusal_ = error.what();
      return std::nullopt;
    }
  }

  std::optional<std::uint32_t> read_word(Tile tile, Offset offset) {
    return attempt([&] { return registers_.read(tile, offset); });
  }

  std::optional<CoreState> read_core(Tile tile) {
    const CoreRegisters& core = core_registers_of(geometry().generation);
    const std::optional<std::uint32_t> status = read_word(tile, core.status);
    if (!status) return std::nullopt;
    return CoreState{.status = *status,
                     .program_counter = read_word(tile, core.program_counter),
                     .link_register = read_word(tile, core.link_register),
                     .stack_pointer = read_word(tile, core.stack_pointer)};
  }

  std::vector<std::uint32_t> read_fifos(Tile tile) {
    const std::optional<std::uint32_t> word = read_word(tile, dma_fifo_count(0).offset);
    if (!word) return {};
    return {dma_fifo_count(0).field.get(*word), dma_fifo_count(1).field.get(*word)};
  }

  std::vector<ChannelState> read_channels(Tile tile) {
    const DmaRegisters& dma = driver_.dma(tile);
    std::vector<ChannelState> channels;
    for (const DmaDirection direction : dma_directions) {
      for (DmaChannel channel{.direction = direction}; channel.number < dma.channels; ++channel.number) {
        const std::optional<std::uint32_t> status = read_word(tile, dma.status(channel).offset);
        if (!status) continue;
        ChannelState& state = channels.emplace_back(ChannelState{.channel = channel, .status = *status});
        if (direction == DmaDirection::s2mm && dma.write_count_base != 0) {
          state.write_count = read_word(tile, dma.write_count(channel.number));
        }
        state.descriptors =
            attempt([&] { return read_chain(tile, channel_view(geometry(), tile, state).current_descriptor); });
      }
    }
    return channels;
  }

  /// Several channels may ask for one descriptor of the tile that is being read.
  const DescriptorState& read_descriptor(Tile tile, std::uint8_t index) {
    if (const auto known = descriptors_.find(index); known != descriptors_.end()) return known->second;
    const DmaRegisters& dma = driver_.dma(tile);
    DescriptorState state{.index = index};
    for (unsigned word = 0; word < dma.descriptor_words; ++word) {
      state.registers.push_back(registers_.read(tile, dma.descriptor(index, word)));
    }
    return descriptors_[index] = std::move(state);
  }

  std::vector<DescriptorState> read_chain(Tile tile, std::uint8_t current) {
    const unsigned count = driver_.dma(tile).descriptors;
    const auto decoded = [&](std::uint8_t index) {
      return descriptor_of(geometry(), tile, read_descriptor(tile, index));
    };
    std::vector<DescriptorState> chain;
    const auto is_new = [&](std::uint8_t index) {
      return index < count && std::ranges::count(chain, index, &DescriptorState::index) == 0 && decoded(index).valid;
    };
    std::optional<std::uint8_t> next = current;
    for (; next && is_new(*next); next = decoded(*next).next) chain.push_back(read_descriptor(tile, *next));
    if (next) return chain;
    // A chain that is no ring began before the current descriptor, and a repeated task goes back there.
    std::uint8_t first = current;
    for (std::uint8_t index = 0; index < count;) {
      const bool leads_here = is_new(index) && decoded(index).next == first;
      if (leads_here) chain.push_back(read_descriptor(tile, first = index));
      index = leads_here ? 0 : index + 1;
    }
    return chain;
  }

  std::vector<std::uint8_t> read_locks(Tile tile) {
    const DmaRegisters& dma = driver_.dma(tile);
    std::vector<std::uint8_t> locks;
    std::uint32_t word = 0;
    for (unsigned lock = 0; lock < dma.locks; ++lock) {
      // Locks that share a register are read together, so that they belong to one moment.
      const RegisterField place = dma.lock_value(lock);
      if (place.field.lsb == 0) word = registers_.read(tile, place.offset);
      locks.push_back(static_cast<std::uint8_t>(place.field.get(word)));
    }
    return locks;
  }

  RaisedEvents read_events(Unit unit) {
    const ModuleRegisters& layout = driver_.layout(unit);
    RaisedEvents raised{.module = unit.module};
    for (unsigned word = 0; word < layout.event_status_words; ++word) {
      raised.words.push_back(registers_.read(unit.tile, layout.event_status(word)));
    }
    return raised;
  }

  RegisterAccess& registers_;
  Driver driver_;
  std::map<std::uint8_t, DescriptorState> descriptors_;
  std::optional<std::string> refusal_;
};

constexpr std::size_t most_passes = 8;

bool carries_data(TilePort port) { return port.port.kind != PortKind::control && port.port.kind != PortKind::trace; }

PortRoute route_of(SwitchMap& switches, const Geometry& geometry, TilePort port) {
  PortRoute route{.port = port};
  for (TilePort at = port; route.passes.size() < most_passes;) {
    const std::vector<SwitchLink> links = switches.links_of(at);
    if (links.size() != 1) break;
    const TilePort exit{at.tile, links.front().port};
    const std::optional<TilePort> next = port_beyond(geometry, exit);
    if (!next || switches.links_of(exit).size() != 1 || !switches.is_enabled(*next)) break;
    route.passes.push_back(*next);
    at = *next;
  }
  return route;
}

Routes follow_streams(SwitchMap& switches, const Geometry& geometry) {
  Routes routes;
  std::set<TilePort> interface_ports;
  for (const auto& [source, end] : switches.flows()) {
    if (end.kind != RouteEnd::Kind::endpoint || !carries_data(source) || !carries_data(end.at)) continue;
    routes.connections.push_back({.from = source, .to = end.at, .some_packets = end.ids != all_packet_ids});
    for (const TilePort port : {source, end.at}) {
      if (geometry.kind_of(port.tile) == TileKind::interface) interface_ports.insert(port);
    }
  }
  for (const TilePort port : interface_ports) routes.port_routes.push_back(route_of(switches, geometry, port));
  return routes;
}

}  // namespace

ArraySnapshot read_snapshot(RegisterAccess& registers, const Design& design, const IsGated& is_gated) {
  const Geometry& geometry = design.geometry;
  const std::vector<Tile> named = tiles_of(design);
  ArraySnapshot snapshot{.geometry = geometry};
  TileReader reader(registers, geometry);
  for (const Tile tile : geometry.tiles(design.partition)) {
    TileState state = reader.read(tile, is_gated(tile));
    if (geometry.kind_of(tile) != TileKind::core || std::ranges::binary_search(named, tile) ||
        is_in_use(geometry, state)) {
      snapshot.tiles.push_back(std::move(state));
    }
  }
  snapshot.refusal = reader.refusal();
  return snapshot;
}

Routes read_routes(RegisterAccess& registers, const Design& design, const IsGated& is_gated) {
  std::set<Tile> tiles;
  for (const Tile tile : design.geometry.tiles(design.partition)) {
    if (!is_gated(tile)) tiles.insert(tile);
  }
  SwitchMap switches(registers, design.geometry, [&](Tile tile) { return tiles.contains(tile); });
  try {
    return follow_streams(switches, design.geometry);
  } catch (const DesignGone&) {
    throw;
  } catch (const Error& error) {
    return {.refusal = error.what()};
  }
}

}  // namespace aieutil::status
