#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/coordinates.hpp"
#include "base/units.hpp"
#include "model/finding.hpp"

namespace aieutil::timestamps {

/// Above the 3,538,728 that the 108 cores of the largest Ascend device can hold.
constexpr std::size_t most_stamps = std::size_t{1} << 22;
constexpr std::size_t most_buffers = std::size_t{1} << 20;

/// Whose format, and so whose counter and ids.
enum class Vendor : std::uint8_t { aieutil, ascend, xrt };
constexpr auto enum_names(Vendor /*tag*/) { return std::to_array<std::string_view>({"aieutil", "ascend", "xrt"}); }

struct Stamp {
  std::uint32_t id = 0;
  /// Ascend's `rsv`.
  std::uint32_t reserved = 0;
  Cycles cycle;
  std::optional<std::uint64_t> pc;
  /// Ascend's counter when the kernel began; older releases write 0.
  std::optional<std::uint64_t> entry;

  friend auto operator<=>(const Stamp&, const Stamp&) = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id);
    field("rsv", self.reserved);
    field("cycle", self.cycle);
    field("pc", self.pc);
    field("entry", self.entry);
  }
};

/// What one core wrote in one launch.
struct StampBuffer {
  Vendor vendor = Vendor::aieutil;
  /// "(10,3)" or "AIV-0"; empty if the input does not say.
  std::optional<std::string> core;
  std::optional<Tile> tile;
  /// How far the tile's timer is ahead of `StampLog::reference`, if that was measured.
  std::optional<std::int64_t> timer_offset;
  /// In the order written.
  std::vector<Stamp> stamps;
  bool overflowed = false;
  /// Empty where the format does not count what it drops.
  std::optional<std::uint64_t> dropped;

  static void fields(auto& self, auto& field) {
    field("vendor", self.vendor);
    field("core", self.core);
    field("tile", self.tile);
    field("timer_offset", self.timer_offset);
    field("stamps", self.stamps);
    field("overflowed", self.overflowed);
    field("dropped", self.dropped);
  }
};

/// Kernel timestamps as they were read.
struct StampLog {
  std::vector<StampBuffer> buffers;
  /// What reading them met.
  std::vector<Finding> findings;
  std::optional<Unit> reference;

  static void fields(auto& self, auto& field) {
    field("buffers", self.buffers);
    field("findings", self.findings);
    field("reference", self.reference);
  }
};

/// Adds `more` to `log`. Throws if together they pass the limits.
void merge(StampLog& log, StampLog more);

/// Where a tile's kernel was last seen.
struct LastStamp {
  Tile tile;
  std::uint32_t id = 0;
  Cycles cycle;
  /// It opened a span that nothing closed.
  bool unclosed = false;
  /// The buffer was full, so the kernel went further than this.
  bool later_dropped = false;
};

/// One for each tile that has a stamp, in the order of tiles.
[[nodiscard]] std::vector<LastStamp> last_stamps(const StampLog& log);

}  // namespace aieutil::timestamps
