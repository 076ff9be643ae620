#include "measure/readings/snapshot.hpp"

#include <algorithm>
#include <map>
#include <type_traits>

#include "driver/driver.hpp"
#include "model/activity.hpp"

namespace aieutil::status {
namespace {

/// Reads one tile after another. A register that the device refuses stays unknown, and the rest are still read.
class TileReader {
 public:
  TileReader(Device& device, const Geometry& geometry) : device_(device), driver_(device, geometry) {}

  TileState read(Tile tile) {
    TileState state{.tile = tile, .gated = device_.is_gated(tile)};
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
    return attempt([&] { return device_.read(tile, offset); });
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
    constexpr Offset dma_fifo_counter{0x1DF20};
    const std::optional<std::uint32_t> word = read_word(tile, dma_fifo_counter);
    if (!word) return {};
    return {bits(0, 12).get(*word), bits(16, 12).get(*word)};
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
      state.registers.push_back(device_.read(tile, dma.descriptor(index, word)));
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
      if (place.field.lsb == 0) word = device_.read(tile, place.offset);
      locks.push_back(static_cast<std::uint8_t>(place.field.get(word)));
    }
    return locks;
  }

  RaisedEvents read_events(Unit unit) {
    const ModuleRegisters& layout = driver_.layout(unit);
    RaisedEvents raised{.module = unit.module};
    for (unsigned word = 0; word < layout.event_status_words; ++word) {
      raised.words.push_back(device_.read(unit.tile, layout.event_status(word)));
    }
    return raised;
  }

  Device& device_;
  Driver driver_;
  std::map<std::uint8_t, DescriptorState> descriptors_;
  std::optional<std::string> refusal_;
};

}  // namespace

ArraySnapshot take_snapshot(Device& device, const Design& design) {
  const Geometry& geometry = design.geometry;
  const std::vector<Tile> named = tiles_of(design);
  ArraySnapshot snapshot{.geometry = geometry, .uptime = device.uptime()};
  const DeviceStep step(device);
  TileReader reader(device, geometry);
  for (unsigned column = 0; column < design.partition.width; ++column) {
    for (unsigned row = 0; row < geometry.rows; ++row) {
      const Tile tile = tile_at(design.partition.first.value + column, row);
      TileState state = reader.read(tile);
      if (geometry.kind_of(tile) != TileKind::core || std::ranges::binary_search(named, tile) ||
          is_in_use(geometry, state)) {
        snapshot.tiles.push_back(std::move(state));
      }
    }
  }
  snapshot.refusal = reader.refusal();
  snapshot.jobs = device.jobs();
  return snapshot;
}

}  // namespace aieutil::status
