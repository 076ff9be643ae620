#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "model/design.hpp"

namespace aieutil::design {

/// Nothing for numbers that a packet header could not hold.
[[nodiscard]] std::optional<Tile> design_tile(std::uint64_t column, std::uint64_t row);

/// Plays a design's register writes, and reads the trace units' set-up back. The last write wins.
class RegisterReplay {
 public:
  explicit RegisterReplay(const Geometry& geometry) : geometry_(geometry) {}

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }

  void write(Tile tile, Offset offset, std::uint32_t value, std::uint32_t mask = ~0U);
  void write(Tile tile, RegisterField field, std::uint32_t value);
  /// The address holds the tile too.
  void write(std::uint32_t address, std::uint32_t value, std::uint32_t mask = ~0U);

  /// Those that have a slot or a mode set.
  [[nodiscard]] std::vector<TracedUnit> units() const;

 private:
  using TileRegisters = std::map<Offset, std::uint32_t>;

  [[nodiscard]] bool bears_on_trace(Offset offset) const;
  [[nodiscard]] std::optional<TracedUnit> unit_of(Tile tile, const TileRegisters& written, Module module) const;
  [[nodiscard]] TraceSlot resolve(const TileRegisters& written, Module module, EventId event) const;

  Geometry geometry_;
  std::map<Tile, TileRegisters> tiles_;
};

}  // namespace aieutil::design
