#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arch/coordinates.hpp"
#include "base/error.hpp"
#include "base/units.hpp"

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

  static void fields(auto& self, auto& field) {
    field("blocks", self.blocks);
    field("problem", self.problem);
    field("remedy", self.remedy);
  }
};

/// A command has run into an obstacle. The same value tells `examine -r host` of it beforehand.
class Blocked : public Error {
 public:
  explicit Blocked(Obstacle obstacle)
      : Error("{}; {}", obstacle.problem, obstacle.remedy), obstacle_(std::move(obstacle)) {}
  [[nodiscard]] const Obstacle& obstacle() const { return obstacle_; }

 private:
  Obstacle obstacle_;
};

/// An obstacle to all that needs registers.
[[nodiscard]] Obstacle no_registers(std::string problem, std::string remedy);
[[nodiscard]] Obstacle saved_tree_obstacle();

/// An application's share of a Ryzen AI array.
struct HardwareContext {
  std::int64_t pid = 0;
  std::uint32_t id = 0;
  Partition partition;
  std::uint64_t submissions = 0;
  std::uint64_t completions = 0;
  // Not every driver gives the rest.
  std::optional<std::string> process_name;
  std::optional<bool> is_active;
  /// What the application asked for, in the driver's numbers.
  std::optional<std::uint64_t> priority;
  std::optional<std::uint32_t> gops;
  std::optional<std::uint32_t> fps;
  std::optional<std::uint32_t> latency;
  /// These two are the process's, over all its contexts.
  std::optional<std::uint64_t> heap_bytes;
  std::optional<Nanoseconds> busy;

  static void fields(auto& self, auto& field) {
    field("pid", self.pid);
    field("id", self.id);
    field("partition", self.partition);
    field("submissions", self.submissions);
    field("completions", self.completions);
    field("process_name", self.process_name);
    field("active", self.is_active);
    field("priority", self.priority);
    field("gops", self.gops);
    field("fps", self.fps);
    field("latency", self.latency);
    field("heap_bytes", self.heap_bytes);
    field("busy_ns", self.busy);
  }
};

struct NamedClock {
  std::string name;
  std::uint32_t megahertz = 0;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("mhz", self.megahertz);
  }
};

/// What a device is, what it can do here and now, and what stands in the way. With no obstacle it can do everything.
struct Readiness {
  std::string driver;
  std::optional<std::string> driver_version;
  std::optional<std::string> firmware_version;
  std::optional<std::string> xclbin_uuid;
  std::vector<NamedClock> clocks;
  std::vector<HardwareContext> contexts;
  /// Those of a Versal array. An NPU's are its contexts'.
  std::vector<Partition> partitions;
  /// Why the contexts or partitions are not known, if they are not.
  std::optional<std::string> unlisted;
  /// In percent, from column 0 on; empty where the driver does not give it.
  std::vector<std::uint32_t> column_loads;
  std::vector<Obstacle> obstacles;

  /// The first thing that blocks it; null if nothing does.
  [[nodiscard]] const Obstacle* obstacle_to(Ability ability) const;
  [[nodiscard]] bool can(Ability ability) const { return obstacle_to(ability) == nullptr; }

  static void fields(auto& self, auto& field) {
    field("driver", self.driver);
    field("driver_version", self.driver_version);
    field("firmware_version", self.firmware_version);
    field("xclbin_uuid", self.xclbin_uuid);
    field("clocks", self.clocks);
    field("contexts", self.contexts);
    field("partitions", self.partitions);
    field("unlisted", self.unlisted);
    field("column_loads", self.column_loads);
    field("obstacles", self.obstacles);
  }
};

}  // namespace aieutil::boards
