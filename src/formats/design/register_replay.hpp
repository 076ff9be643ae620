#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "model/trace_design.hpp"

namespace aieutil::trace {

/// A tile in a design's own columns.
struct DesignTile {
  PartitionColumn column;
  AbsoluteRow row;

  friend constexpr auto operator<=>(const DesignTile&, const DesignTile&) = default;
};

/// Nothing for numbers that a packet header could not hold.
[[nodiscard]] std::optional<DesignTile> design_tile(std::uint64_t column, std::uint64_t row);

/// Plays a design's register writes, and reads the trace units' set-up back. The last write wins.
class RegisterReplay {
 public:
  explicit RegisterReplay(const Geometry& geometry) : geometry_(geometry) {}

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }

  void write(DesignTile tile, Offset offset, std::uint32_t value, std::uint32_t mask = ~0U);
  void write(DesignTile tile, RegisterField field, std::uint32_t value);
  /// The address holds the tile too.
  void write(std::uint32_t address, std::uint32_t value, std::uint32_t mask = ~0U);

  /// Those that have a slot or a mode set.
  [[nodiscard]] std::vector<DesignedUnit> units() const;

 private:
  using TileRegisters = std::map<Offset, std::uint32_t>;

  [[nodiscard]] bool bears_on_trace(Offset offset) const;
  [[nodiscard]] std::optional<DesignedUnit> unit_of(DesignTile tile, const TileRegisters& written, Module module) const;
  [[nodiscard]] TraceSlot resolve(const TileRegisters& written, Module module, EventId event) const;

  Geometry geometry_;
  std::map<DesignTile, TileRegisters> tiles_;
};

}  // namespace aieutil::trace
