#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "arch/field.hpp"
#include "sim/model/host_memory.hpp"
#include "sim/model/image.hpp"
#include "sim/model/remarks.hpp"
#include "sim/model/sparse_memory.hpp"

namespace aieutil::sim {

/// Two to a tile, of which a tile without a core uses the first.
using UnitIndex = Strong<struct UnitIndexTag, std::uint32_t>;

/// What all parts of the model share: the tiles, the registers that only keep what was written, memory and the time.
class TileArray {
 public:
  explicit TileArray(const Image& image) : image_(image), registers_(tile_count()) {}

  [[nodiscard]] const Image& image() const { return image_; }
  [[nodiscard]] const Geometry& geometry() const { return image_.geometry; }
  [[nodiscard]] Generation generation() const { return geometry().generation; }
  /// See `Script::is_observed`.
  [[nodiscard]] bool is_observed() const { return !image_.script || image_.script->is_observed; }
  [[nodiscard]] bool has_clock(Tile tile) const { return tile.row <= image_.top_rows[tile.column.value]; }
  [[nodiscard]] bool has_dma(Tile tile) const {
    return tile.row.value > 0 || geometry().has_interface_dma(tile.column);
  }
  [[nodiscard]] const DmaRegisters& dma_at(Tile tile) const { return dma_of(generation(), geometry().kind_of(tile)); }
  [[nodiscard]] const SwitchRegisters& switch_at(Tile tile) const {
    return switch_of(generation(), geometry().kind_of(tile));
  }
  /// Those with a clock.
  [[nodiscard]] std::vector<Tile> running_tiles() const;

  [[nodiscard]] std::size_t tile_count() const { return std::size_t{geometry().columns} * geometry().rows; }
  [[nodiscard]] std::uint32_t index_of(Tile tile) const { return tile.column.value * geometry().rows + tile.row.value; }
  [[nodiscard]] UnitIndex index_of(Unit unit) const {
    return UnitIndex{2 * index_of(unit.tile) + (unit.module == Module::core ? 1 : 0)};
  }
  /// The module that has the tile's DMA and locks, and the one that has its switch's events.
  [[nodiscard]] Unit dma_unit(Tile tile) const { return {tile, dma_module_of(geometry().kind_of(tile))}; }
  [[nodiscard]] Unit switch_unit(Tile tile) const { return {tile, switch_module_of(geometry().kind_of(tile))}; }

  [[nodiscard]] std::uint32_t read(Tile tile, Offset offset) const;
  [[nodiscard]] std::uint32_t read(Tile tile, RegisterField place) const {
    return place.field.get(read(tile, place.offset));
  }
  void write(Tile tile, Offset offset, std::uint32_t value) { registers_[index_of(tile)][offset] = value; }

  /// Gives the registers that `which` accepts their reset values.
  void reset(Tile tile, const std::function<bool(Offset)>& which);
  [[nodiscard]] DescriptorWords descriptor_words(Tile tile, unsigned index) const;
  [[nodiscard]] Descriptor descriptor(Tile tile, unsigned index) const {
    return decode_descriptor(generation(), geometry().kind_of(tile), descriptor_words(tile, index));
  }

  /// Where a tile's data memory lies in `tile_memory`.
  [[nodiscard]] std::uint64_t address_of(Tile tile, Offset offset) const {
    return (std::uint64_t{index_of(tile)} << 32) + offset.value;
  }

  static void saved(auto& self, auto& archive) {
    for (auto& registers : self.registers_) archive(registers);
    archive(self.tile_memory, self.host_memory, self.now, self.remarks);
  }

  SparseMemory tile_memory;
  HostMemory host_memory;
  /// The last cycle that is over. Whatever changes now holds from the next.
  CycleNumber now = 0;
  Remarks remarks;
  /// Since this process took the model up: the steps of cores and channels, and the tasks that have ended.
  std::uint64_t work = 0;
  std::uint64_t finished_tasks = 0;
  /// Nothing is played beyond it.
  std::uint64_t most_work = UINT64_MAX;
  [[nodiscard]] bool is_out_of_work() const { return work >= most_work; }

 private:
  [[nodiscard]] std::uint32_t reset_value(Tile tile, Offset offset) const;

  const Image& image_;
  /// By tile; only those that were written.
  std::vector<std::map<Offset, std::uint32_t>> registers_;
};

}  // namespace aieutil::sim
