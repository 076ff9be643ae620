#include "sim/simulator/protected_registers.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace aieutil::sim {
namespace {

struct ProtectedRange {
  TileKind kind = TileKind::core;
  std::uint32_t first = 0;
  std::uint32_t last = first;
};

// From the Linux driver for Versal. Before Gen 2: interrupt controllers, error groups, tile control.
constexpr auto protected_before_gen2 = std::to_array<ProtectedRange>({
    {.kind = TileKind::interface, .first = 0x15000, .last = 0x15010},
    {.kind = TileKind::interface, .first = 0x1E020},
    {.kind = TileKind::interface, .first = 0x3450C},
    {.kind = TileKind::interface, .first = 0x35000, .last = 0x35050},
    {.kind = TileKind::interface, .first = 0x36000},
    {.kind = TileKind::interface, .first = 0x36030},
    {.kind = TileKind::core, .first = 0x14514},
    {.kind = TileKind::core, .first = 0x34510},
    {.kind = TileKind::core, .first = 0x36030},
});

// Each of the two begins with the interface descriptors; clocks and resets follow.
constexpr auto protected_on_aie = std::to_array<ProtectedRange>({
    {.kind = TileKind::interface, .first = 0x1D000, .last = 0x1D13C},
    {.kind = TileKind::interface, .first = 0x36040},
    {.kind = TileKind::interface, .first = 0x36048, .last = 0x3604C},
    {.kind = TileKind::core, .first = 0x36040},
});
constexpr auto protected_later = std::to_array<ProtectedRange>({
    {.kind = TileKind::interface, .first = 0x1D000, .last = 0x1D1FC},
    {.kind = TileKind::interface, .first = 0xFFF00, .last = 0xFFF04},
    {.kind = TileKind::interface, .first = 0xFFF10, .last = 0xFFF14},
    {.kind = TileKind::interface, .first = 0xFFF20},
    {.kind = TileKind::interface, .first = 0xFFF28},
    {.kind = TileKind::core, .first = 0x16010},
    {.kind = TileKind::core, .first = 0x36070},
    {.kind = TileKind::core, .first = 0x60000},
    {.kind = TileKind::core, .first = 0x60010},
    {.kind = TileKind::memory, .first = 0x94518},
    {.kind = TileKind::memory, .first = 0x96030},
    {.kind = TileKind::memory, .first = 0x96048},
    {.kind = TileKind::memory, .first = 0xFFF00},
    {.kind = TileKind::memory, .first = 0xFFF10},
});
constexpr auto protected_on_aie2ps = std::to_array<ProtectedRange>({
    {.kind = TileKind::interface, .first = 0x9000, .last = 0x92EC},
    {.kind = TileKind::interface, .first = 0x35000, .last = 0x35050},
    {.kind = TileKind::interface, .first = 0x36000},
    {.kind = TileKind::interface, .first = 0x7FF10, .last = 0x7FF14},
    {.kind = TileKind::interface, .first = 0x7FF40},
    {.kind = TileKind::core, .first = 0x14514},
    {.kind = TileKind::core, .first = 0x16010},
    {.kind = TileKind::core, .first = 0x34510},
    {.kind = TileKind::core, .first = 0x36070},
    {.kind = TileKind::core, .first = 0x60010},
    {.kind = TileKind::core, .first = 0x60020},
    {.kind = TileKind::memory, .first = 0x94518},
    {.kind = TileKind::memory, .first = 0x96048},
    {.kind = TileKind::memory, .first = 0xFFF20},
});

struct Protection {
  std::span<const ProtectedRange> own;
  std::span<const ProtectedRange> shared = protected_before_gen2;
};

}  // namespace

bool is_protected(const Geometry& geometry, Tile tile, Offset offset) {
  const auto covers = [&](const ProtectedRange& range) {
    return range.kind == geometry.kind_of(tile) && offset.value >= range.first && offset.value <= range.last;
  };
  const auto [own, shared] =
      by_generation(geometry.generation, Protection{protected_on_aie}, Protection{protected_later},
                    Protection{protected_later}, Protection{protected_on_aie2ps, {}});
  return std::ranges::any_of(own, covers) || std::ranges::any_of(shared, covers);
}

}  // namespace aieutil::sim
