#include "boards/array_status.hpp"

#include <cstring>

#include "arch/dma.hpp"
#include "arch/module_registers.hpp"

namespace aieutil::boards {
namespace {

template <typename Number>
Number take_number(std::string_view& block) {
  if (block.size() < sizeof(Number)) throw Error("the driver's array status is shorter than its geometry says");
  Number number{};
  std::memcpy(&number, block.data(), sizeof number);
  block.remove_prefix(sizeof number);
  return number;
}

}  // namespace

ArrayStatus::ArrayStatus(Geometry geometry, const abi::XdnaGeometry& shape, std::uint32_t columns,
                         std::string_view bytes)
    : geometry_(geometry) {
  const std::array in_order{std::pair{TileKind::core, shape.core}, std::pair{TileKind::memory, shape.memory},
                            std::pair{TileKind::interface, shape.interface}};
  for (unsigned column = 0; column < 32; ++column) {
    if ((columns >> column & 1U) == 0) continue;
    std::string_view block = bytes.substr(0, shape.column_bytes);
    bytes.remove_prefix(block.size());
    columns_.insert(tile_at(column, 0).column);
    for (const auto& [kind, tiles] : in_order) {
      for (unsigned row = tiles.first_row; row < tiles.first_row + tiles.rows; ++row) {
        if (row >= geometry.rows || !geometry.contains(tile_at(column, row)) ||
            geometry.kind_of(tile_at(column, row)) != kind) {
          throw Error("the driver reports a {} tile at ({},{}), which this array lacks", name_of(kind), column, row);
        }
        take_tile(tile_at(column, row), tiles, block);
      }
    }
  }
}

void ArrayStatus::take_tile(Tile tile, const abi::XdnaTileShape& shape, std::string_view& block) {
  const TileKind kind = geometry_.kind_of(tile);
  const DmaRegisters& dma = dma_of(geometry_.generation, kind);
  // What the firmware has more of than our tables is stepped over.
  const auto keep = [&](bool known, Offset offset, std::uint32_t value) {
    if (known) registers_[{tile, offset}] = value;
  };
  for (unsigned channel = 0; channel < shape.channels; ++channel) {
    for (const DmaDirection direction : dma_directions) {
      const bool known = channel < dma.channels;
      const Offset status = dma.status({direction, static_cast<std::uint8_t>(known ? channel : 0)}).offset;
      keep(known, status, take_number<std::uint32_t>(block));
    }
  }
  const std::span<const Module> modules = modules_of(kind);
  for (std::size_t left = modules.size(); left > 0; --left) {  // The core's come first.
    const ModuleRegisters& layout = registers_of(geometry_.generation, modules[left - 1]);
    for (unsigned word = 0; word < shape.event_words; ++word) {
      keep(word < layout.event_status_words, layout.event_status(word), take_number<std::uint32_t>(block));
    }
  }
  if (kind == TileKind::core) {
    const CoreRegisters& core = core_registers_of(geometry_.generation);
    for (const Offset offset : {core.status, core.program_counter, core.stack_pointer, core.link_register}) {
      keep(true, offset, take_number<std::uint32_t>(block));
    }
  }
  for (unsigned lock = 0; lock < shape.locks; ++lock) {
    keep(lock < dma.locks, dma.lock_value(lock).offset, take_number<std::uint8_t>(block));
  }
}

std::optional<std::uint32_t> ArrayStatus::read(Tile tile, Offset offset) const {
  const auto found = registers_.find({tile, offset});
  return found == registers_.end() ? std::nullopt : std::optional(found->second);
}

void ArrayStatus::add_errors(Unit unit, std::vector<ErrorRecord>& records) const {
  const ModuleRegisters& layout = registers_of(geometry_.generation, unit.module);
  for (const EventInfo& event : events_of(geometry_.generation, unit.module).all()) {
    const RegisterField raised = layout.sticky_bit(event.id);
    if (!event.category || !raised.field.is_set(read(unit.tile, raised.offset).value_or(0))) continue;
    records.push_back({.tile = unit.tile, .module = unit.module, .event = event.id, .platform = Platform::ryzen_ai});
  }
}

std::vector<ErrorRecord> ArrayStatus::errors() const {
  std::vector<ErrorRecord> records;
  for (const ArrayColumn column : columns_) {
    for (unsigned row = 0; row < geometry_.rows; ++row) {
      const Tile tile = tile_at(column.value, row);
      for (const Module module : modules_of(geometry_.kind_of(tile))) add_errors({tile, module}, records);
    }
  }
  return records;
}

}  // namespace aieutil::boards
