// Carrying events between units. A broadcast that travels sideways never turns north or south, so crossing the array
// takes one channel for each leg: down a column, along the interface row, and up the columns.
#include <algorithm>

#include "base/lists.hpp"
#include "measure/staging/event_routing.hpp"

namespace aieutil {
namespace {

constexpr std::string_view no_channel = "no broadcast channel is free";

/// The side on which a core tile's module faces the tile's other module.
Side inner_side(const Geometry& geometry, Unit unit) {
  return (unit.module == Module::core) == geometry.memory_is_east(unit.tile) ? Side::east : Side::west;
}

/// Every unit from the interface row up to and including the tile `top`.
std::vector<Unit> units_up_to(const Geometry& geometry, Tile top) {
  std::vector<Unit> units;
  for (unsigned row = 0; row <= top.row.value; ++row) {
    const Tile tile = tile_at(top.column.value, row);
    for (const Module module : modules_of(geometry.kind_of(tile))) units.push_back({tile, module});
  }
  return units;
}

std::optional<std::string> gated_among(Staging& staging, std::span<const Unit> units) {
  const auto gated = std::ranges::find_if(units, [&](Unit unit) { return staging.is_gated(unit.tile); });
  if (gated == units.end()) return std::nullopt;
  return fmt::format("the broadcast would have to pass {}, which is clock-gated", to_string(gated->tile));
}

}  // namespace

std::optional<std::uint8_t> EventRouter::take_channel(std::span<const Unit> units) {
  // A channel that some unit listens to is driven from elsewhere, whatever the reservations say.
  while (const std::optional<std::uint8_t> channel = staging_.take_broadcast(units)) {
    const auto listens = [&](Unit unit) { return referenced(unit)[driver_.events(unit).broadcast(*channel).value]; };
    if (std::ranges::none_of(units, listens)) return channel;
  }
  return std::nullopt;
}

void EventRouter::open_only(Unit unit, BroadcastSwitch which, unsigned channel, std::span<const Side> sides) {
  for (const Side side : all_sides) {
    const Offset state = driver_.layout(unit).broadcast_block(which, side, BlockRegister::value);
    const bool is_open = !bit(channel).is_set(staging_.read(unit.tile, state));
    const bool wanted = contains(sides, side);
    if (is_open && !wanted) driver_.block_broadcast(unit, which, channel, std::array{side});
    if (!is_open && wanted) driver_.unblock_broadcast(unit, which, channel, std::array{side});
  }
}

void EventRouter::open_column(std::span<const Unit> column, unsigned channel, Side towards) {
  const Tile last = (towards == Side::north ? column.back() : column.front()).tile;
  for (const Unit unit : column) {
    std::vector<Side> sides;
    if (unit.tile != last) sides.push_back(towards);
    if (tile_kind_of(unit.module) == TileKind::core) sides.push_back(inner_side(staging_.geometry(), unit));
    open_only(unit, BroadcastSwitch::a, channel, sides);
    if (driver_.layout(unit).broadcast_switches == 1) continue;
    // Switch B lies east of A, which raises the module's events.
    if (towards == Side::south) sides.push_back(Side::west);
    open_only(unit, BroadcastSwitch::b, channel, sides);
  }
}

RoutedEvent EventRouter::carry_across_tile(Unit unit, EventId event) {
  if (const auto known = carried_.find({unit, event}); known != carried_.end()) return {.id = known->second};
  const Unit source{unit.tile, unit.module == Module::core ? Module::memory : Module::core};
  const std::optional<std::uint8_t> channel = take_channel(std::array{source, unit});
  if (!channel) return {.reason = std::string(no_channel)};
  open_only(source, BroadcastSwitch::a, *channel, std::array{inner_side(staging_.geometry(), source)});
  open_only(unit, BroadcastSwitch::a, *channel, {});
  driver_.broadcast(source, *channel, event);
  return {.id = carried_[{unit, event}] = driver_.events(unit).broadcast(*channel)};
}

RoutedEvent EventRouter::carry_down(Unit origin, EventId event) {
  if (origin.module == Module::interface) return {.id = event};
  const std::vector<Unit> column = units_up_to(staging_.geometry(), origin.tile);
  if (std::optional<std::string> reason = gated_among(staging_, column)) return {.reason = std::move(*reason)};
  const std::optional<std::uint8_t> channel = take_channel(column);
  if (!channel) return {.reason = std::string(no_channel)};
  open_column(column, *channel, Side::south);
  driver_.broadcast(origin, *channel, event);
  return {.id = driver_.events(column.front()).broadcast(*channel)};
}

RoutedEvent EventRouter::carry_along_row(Unit origin, EventId event, ArrayColumn west, ArrayColumn east) {
  if (west == east) return {.id = event};
  std::vector<Unit> row;
  for (unsigned column = west.value; column <= east.value; ++column) row.push_back(interface_at(column));
  const std::optional<std::uint8_t> channel = take_channel(row);
  if (!channel) return {.reason = std::string(no_channel)};
  for (const Unit unit : row) {
    const ArrayColumn column = unit.tile.column;
    std::vector<Side> sides;
    if (column >= origin.tile.column && column != east) sides.push_back(Side::east);
    std::vector<Side> inner_sides = sides;
    if (column <= origin.tile.column && column != west) sides.push_back(Side::west);
    if (column <= origin.tile.column) inner_sides.push_back(Side::west);
    open_only(unit, BroadcastSwitch::a, *channel, sides);
    open_only(unit, BroadcastSwitch::b, *channel, inner_sides);
  }
  driver_.broadcast(origin, *channel, event);
  return {.id = driver_.events(origin).broadcast(*channel)};
}

Broadcast EventRouter::broadcast(Unit origin, EventId event, std::span<const Unit> units) {
  if (units.empty()) return {};
  std::map<ArrayColumn, AbsoluteRow> tops;
  for (const Unit unit : units) tops[unit.tile.column] = std::max(tops[unit.tile.column], unit.tile.row);
  std::vector<std::vector<Unit>> columns;
  std::vector<Unit> climbed;
  for (const auto& [column, top] : tops) {
    if (top.value == 0) continue;
    columns.push_back(units_up_to(staging_.geometry(), {column, top}));
    climbed.insert(climbed.end(), columns.back().begin(), columns.back().end());
  }
  if (std::optional<std::string> reason = gated_among(staging_, climbed)) return {.reason = std::move(*reason)};

  const Unit foot = interface_at(origin.tile.column.value);
  const RoutedEvent at_foot = carry_down(origin, event);
  if (!at_foot.id) return {.reason = at_foot.reason};
  const RoutedEvent in_row = carry_along_row(foot, *at_foot.id, std::min(foot.tile.column, tops.begin()->first),
                                             std::max(foot.tile.column, tops.rbegin()->first));
  if (!in_row.id) return {.reason = in_row.reason};
  const auto seen_by = [&](Unit interface) { return interface == foot ? *at_foot.id : *in_row.id; };

  Broadcast result;
  for (const Unit unit : units) {
    if (unit.module == Module::interface) result.events[unit] = seen_by(unit);
  }
  if (climbed.empty()) return result;

  const std::optional<std::uint8_t> channel = take_channel(climbed);
  if (!channel) return {.reason = std::string(no_channel)};
  for (const std::vector<Unit>& column : columns) {
    open_column(column, *channel, Side::north);
    driver_.broadcast(column.front(), *channel, seen_by(column.front()));
  }
  for (const Unit unit : units) result.events.emplace(unit, driver_.events(unit).broadcast(*channel));
  return result;
}

}  // namespace aieutil
