#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/coordinates.hpp"

namespace aieutil::boards {

enum class Ability : std::uint8_t { errors, kernel_log, tile_status, counters, trace };
constexpr auto enum_names(Ability /*tag*/) {
  return std::to_array<std::string_view>({"errors", "kernel_log", "tile_status", "counters", "trace"});
}
inline constexpr std::array all_abilities{Ability::errors, Ability::kernel_log, Ability::tile_status, Ability::counters,
                                          Ability::trace};

/// Something that stands in the way, and what to do about it.
struct Obstacle {
  /// Empty for one that hinders an application and not us.
  std::vector<Ability> blocks;
  std::string problem;
  std::string remedy;
};

/// An application's share of a Ryzen AI array.
struct HardwareContext {
  std::int64_t pid = 0;
  std::uint32_t id = 0;
  Partition partition;
  std::uint64_t submissions = 0;
  std::uint64_t completions = 0;
  std::uint64_t errors = 0;
};

struct NamedClock {
  std::string name;
  std::uint32_t megahertz = 0;
};

/// What a device is, what it can do here and now, and what stands in the way. With no obstacle it can do everything.
struct Readiness {
  std::string driver;
  std::optional<std::string> driver_version;
  std::optional<std::string> firmware_version;
  std::optional<std::string> xclbin_uuid;
  std::vector<NamedClock> clocks;
  std::vector<HardwareContext> contexts;
  std::vector<Obstacle> obstacles;

  /// The first thing that blocks it; null if nothing does.
  [[nodiscard]] const Obstacle* obstacle_to(Ability ability) const;
  [[nodiscard]] bool can(Ability ability) const { return obstacle_to(ability) == nullptr; }
};

}  // namespace aieutil::boards
