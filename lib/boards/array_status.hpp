#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "arch/field.hpp"
#include "boards/xdna_abi.hpp"
#include "driver/error_log.hpp"

namespace aieutil::boards {

/// The firmware's snapshot of the columns in use, as the registers that it was taken from. On the mainline driver it
/// is the only view of the tiles.
class ArrayStatus {
 public:
  /// `bytes` has a block for each bit of `columns`. Throws `Error` if it does not fit `shape`, or `shape` the array.
  ArrayStatus(Geometry geometry, const abi::XdnaGeometry& shape, std::uint32_t columns, std::string_view bytes);

  /// Nothing for a register that the snapshot lacks.
  [[nodiscard]] std::optional<std::uint32_t> read(Tile tile, Offset offset) const;
  /// The fatal error events that are set. They have no time.
  [[nodiscard]] std::vector<ErrorRecord> errors() const;

 private:
  void take_tile(Tile tile, const abi::XdnaTileShape& shape, std::string_view& block);
  void add_errors(Unit unit, std::vector<ErrorRecord>& records) const;

  Geometry geometry_;
  std::set<ArrayColumn> columns_;
  std::map<std::pair<Tile, Offset>, std::uint32_t> registers_;
};

}  // namespace aieutil::boards
