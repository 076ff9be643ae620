#pragma once

// What the C wrappers share: AMD's types to ours, and exceptions to return codes.

#include <algorithm>
#include <exception>

#include "aieutil/xaie.h"
#include "driver/driver.hpp"

namespace aieutil::c_api {

[[nodiscard]] Driver& driver_of(XAie_DevInst& instance);
[[nodiscard]] Unit unit_of(const Driver& driver, Tile tile, XAie_ModuleType module);
[[nodiscard]] EventId hardware_event(const Driver& driver, Unit unit, XAie_Events event);
[[nodiscard]] XAie_Events logical_event(const Driver& driver, Unit unit, EventId event);
[[nodiscard]] std::uint64_t flat_address(const Geometry& geometry, Tile tile, Offset offset);

/// A number too large for the enum stays out of its range, so that the driver refuses it.
template <typename Enum>
[[nodiscard]] Enum as_enum(unsigned number) {
  return static_cast<Enum>(std::min(number, 0xFFU));
}

template <typename Call>
AieRC with_driver(XAie_DevInst* instance, Call call) noexcept {
  if (instance == nullptr) return XAIE_INVALID_ARGS;
  try {
    call(driver_of(*instance));
    return XAIE_OK;
  } catch (const DriverError& error) {
    return static_cast<AieRC>(error.refusal());
  } catch (const std::exception&) {
    return XAIE_ERR;
  }
}

template <typename Call>
AieRC with_tile(XAie_DevInst* instance, XAie_LocType location, Call call) noexcept {
  return with_driver(instance, [&](Driver& driver) { call(driver, tile_at(location.Col, location.Row)); });
}

template <typename Call>
AieRC with_unit(XAie_DevInst* instance, XAie_LocType location, XAie_ModuleType module, Call call) noexcept {
  return with_tile(instance, location, [&](Driver& driver, Tile tile) { call(driver, unit_of(driver, tile, module)); });
}

}  // namespace aieutil::c_api
