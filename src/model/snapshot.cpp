#include "model/snapshot.hpp"

#include <algorithm>

#include "arch/module_registers.hpp"
#include "base/json_field.hpp"
#include "base/lists.hpp"

namespace aieutil::status {
namespace {

bool fits_its_tile(const Geometry& geometry, const TileState& state) {
  if (!geometry.contains(state.tile)) return false;
  const TileKind kind = geometry.kind_of(state.tile);
  const DmaRegisters& dma = dma_of(geometry.generation, kind);
  const auto channel_fits = [&](const ChannelState& channel) {
    return channel.channel.number < dma.channels &&
           (!channel.descriptors || channel.descriptors->size() <= dma.descriptors);
  };
  const auto events_fit = [&](const RaisedEvents& raised) { return tile_kind_of(raised.module) == kind; };
  return (!state.core || kind == TileKind::core) && state.channels.size() <= std::size_t{2} * dma.channels &&
         std::ranges::all_of(state.channels, channel_fits) && state.locks.size() <= dma.locks &&
         state.events.size() <= modules_of(kind).size() && std::ranges::all_of(state.events, events_fit);
}

}  // namespace

bool RaisedEvents::contains(EventId event) const {
  const unsigned word = ModuleRegisters::sticky_word(event);
  return word < words.size() && ModuleRegisters::sticky_field(event).is_set(words[word]);
}

const RaisedEvents* TileState::events_of(Module module) const { return find_by(events, module, &RaisedEvents::module); }

const TileState* ArraySnapshot::find(Tile tile) const {
  const auto found = std::ranges::lower_bound(tiles, tile, {}, &TileState::tile);
  return found != tiles.end() && found->tile == tile ? &*found : nullptr;
}

void ArraySnapshot::validate(const JsonField& field) const {
  if (version != present_version) field["version"].fail_expecting("a snapshot of version 1");
  for (std::size_t at = 0; at < tiles.size(); ++at) {
    if (!fits_its_tile(geometry, tiles[at]))
      field.fail("tile " + to_string(tiles[at].tile) + " does not fit the array");
    if (at > 0 && tiles[at - 1].tile >= tiles[at].tile) field.fail("the tiles are not in order");
  }
}

}  // namespace aieutil::status
