#include "sim/model/event_network.hpp"

namespace aieutil::sim {

void raise_watchpoints(const TileArray& array, EventNetwork& network, const MemoryAccess& access) {
  if (access.bytes == 0) return;
  const Unit unit = array.dma_unit(access.tile);
  const ModuleRegisters& layout = registers_of(array.generation(), unit.module);
  const WatchpointFields& fields = layout.watchpoint_fields;
  const Field origin =
      access.core_side ? bit(fields.origins.lsb + static_cast<unsigned>(*access.core_side)) : fields.dma;
  const Field kind = access.writes ? fields.write : fields.read;
  for (unsigned index = 0; index < layout.watchpoints; ++index) {
    const std::uint32_t setting = array.read(access.tile, layout.watchpoint(index));
    if (!origin.is_set(setting) || !kind.is_set(setting)) continue;
    const std::uint32_t line = fields.address.get(setting);
    if (line < access.address >> fields.address_shift ||
        line > (access.address + access.bytes - 1) >> fields.address_shift) {
      continue;
    }
    network.pulse(array.index_of(unit),
                  {event_after(causes_of(array.generation(), unit.module).first_watchpoint, index)});
  }
}

}  // namespace aieutil::sim
