#include "sim/model/tile_array.hpp"

#include "arch/module_registers.hpp"

namespace aieutil::sim {

std::vector<Tile> TileArray::running_tiles() const {
  std::vector<Tile> tiles = geometry().tiles();
  std::erase_if(tiles, [this](Tile tile) { return !has_clock(tile); });
  return tiles;
}

std::uint32_t TileArray::read(Tile tile, Offset offset) const {
  const auto& registers = registers_[index_of(tile)];
  const auto found = registers.find(offset);
  return found == registers.end() ? reset_value(tile, offset) : found->second;
}

void TileArray::reset(Tile tile, const std::function<bool(Offset)>& which) {
  std::erase_if(registers_[index_of(tile)], [&](const auto& entry) { return which(entry.first); });
}

DescriptorWords TileArray::descriptor_words(Tile tile, unsigned index) const {
  const DmaRegisters& dma = dma_at(tile);
  const auto& registers = registers_[index_of(tile)];
  const Offset first = dma.descriptor(index, 0);
  const Offset end = dma.descriptor(index, dma.descriptor_words);
  DescriptorWords words{};
  for (auto word = registers.lower_bound(first); word != registers.end() && word->first < end; ++word) {
    if (index < dma.descriptors) words.at((word->first.value - first.value) / 4) = word->second;
  }
  return words;
}

std::uint32_t TileArray::reset_value(Tile tile, Offset offset) const {
  const TileKind kind = geometry().kind_of(tile);
  for (const Module module : modules_of(kind)) {
    const ModuleRegisters& layout = registers_of(generation(), module);
    if (offset == layout.timer_trigger_low() || offset == layout.timer_trigger_high()) return UINT32_MAX;
    if (offset < layout.group_enable(0) || offset >= layout.group_enable(16)) continue;
    const EventTable& events = events_of(generation(), module);
    const unsigned group = (offset.value - layout.group_enable(0).value) / 4;
    if (group < events.groups().size()) return events.group_members(events.groups()[group]);
  }
  const DmaRegisters& dma = dma_at(tile);
  if (offset >= dma.lock_selection(0) && offset < dma.lock_selection(dma.lock_selectors)) {
    return DmaRegisters::selected_lock_value.mask();
  }
  // Whether firmware takes a design's cores out of reset is not known, so only the design's own writes hold them there.
  if (image_.script) return 0;
  return kind == TileKind::core && offset == core_registers_of(generation()).control ? CoreRegisters::reset.mask() : 0;
}

}  // namespace aieutil::sim
