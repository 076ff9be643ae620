#include "driver/c_api/bridge.hpp"

#include <new>

using namespace aieutil;

/// A driver whose registers are behind the caller's functions.
struct XAie_DevInst final : RegisterAccess {
  XAie_DevInst(Geometry geometry, aieutil_register_io functions) : io(functions), driver(*this, geometry) {}

  std::uint32_t read(Tile tile, Offset offset) override {
    u32 value = 0;
    check(io.read(io.context, address(tile, offset), &value));
    return value;
  }
  void write(Tile tile, Offset offset, std::uint32_t value) override {
    check(io.write(io.context, address(tile, offset), value));
  }
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override {
    check(io.mask_write(io.context, address(tile, offset), mask, value));
  }

  [[nodiscard]] u64 address(Tile tile, Offset offset) const {
    return c_api::flat_address(driver.geometry(), tile, offset);
  }
  static void check(int status) {
    if (status != 0) throw Error("a register access failed with status {}", status);
  }

  aieutil_register_io io;
  Driver driver;
};

XAie_DevInst* aieutil_open_array(const char* board, u8 columns, const aieutil_register_io* io) {
  const Board* known = board == nullptr ? nullptr : find_board(board);
  if (known == nullptr || columns > known->geometry.columns) return nullptr;
  if (io == nullptr || io->read == nullptr || io->write == nullptr || io->mask_write == nullptr) return nullptr;
  Geometry geometry = known->geometry;
  if (columns != 0) geometry.columns = columns;
  return new (std::nothrow) XAie_DevInst(geometry, *io);
}

void aieutil_close_array(XAie_DevInst* DevInst) { delete DevInst; }

namespace aieutil::c_api {

Driver& driver_of(XAie_DevInst& instance) { return instance.driver; }

Unit unit_of(const Driver& driver, Tile tile, XAie_ModuleType module) {
  const TileKind kind = driver.kind_of(tile);
  if (module == XAIE_PL_MOD && kind == TileKind::interface) return {tile, Module::interface};
  if (module == XAIE_CORE_MOD && kind == TileKind::core) return {tile, Module::core};
  if (module == XAIE_MEM_MOD && kind != TileKind::interface) return {tile, dma_module_of(kind)};
  throw DriverError(Refusal::invalid_arguments, "the tile has no such module");
}

EventId hardware_event(const Driver& driver, Unit unit, XAie_Events event) {
  const EventInfo* info = driver.events(unit).find_logical(event);
  // AMD's header declares the second of these, but its driver has no number for it.
  if (info == nullptr || event == XAIE_EVENT_INSTR_EVENT_2) {
    throw DriverError(Refusal::invalid_arguments, "the module has no such event");
  }
  return info->id;
}

XAie_Events logical_event(const Driver& driver, Unit unit, EventId event) {
  const EventInfo* info = driver.events(unit).find(event);
  if (info == nullptr) throw DriverError(Refusal::invalid_arguments, "the register holds a reserved event number");
  return static_cast<XAie_Events>(info->logical);
}

std::uint64_t flat_address(const Geometry& geometry, Tile tile, Offset offset) {
  return geometry.tile_address(*geometry.whole_array().locate(tile.column), tile.row) + offset.value;
}

}  // namespace aieutil::c_api
