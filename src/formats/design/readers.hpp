#pragma once

// The readers in the table of design_file.cpp. Each gives what its one file knows.

#include <optional>
#include <span>
#include <string>

#include "arch/stream_switch.hpp"
#include "base/error.hpp"
#include "model/design.hpp"

namespace aieutil::design {

/// What the device, the command line and the files read so far say of where the design runs.
struct Site {
  std::optional<Geometry> board;
  std::optional<Partition> placed;
  /// All that were given.
  std::span<const SharedSource> files;
  /// No other file is left to name the array.
  bool is_last_try = false;
};

/// Thrown by a reader that needs `Site::board`. It is asked again when the other files have been read.
struct UnknownArray : Error {
  using Error::Error;
};

/// A design of `width` columns that holds nothing yet, at the first place that the array allows unless `site` knows
/// better. Throws `Error` if `site` is an array of another kind.
[[nodiscard]] Design empty_design(const Source& source, const Geometry& geometry, unsigned width, const Site& site);

/// "npu1 (aie-ml, 5 columns by 6 rows)".
[[nodiscard]] std::string describe_array(const Geometry& geometry);

/// Nothing for numbers that a packet header could not hold.
[[nodiscard]] std::optional<Tile> design_tile(std::uint64_t column, std::uint64_t row);

/// An xclbin, a PDI, a CDO file or an instruction stream.
[[nodiscard]] bool is_binary(const SharedSource& source);
/// Reads all such files of `site`, of which `first` is one.
[[nodiscard]] Design read_binaries(const SharedSource& first, const Site& site);
[[nodiscard]] Design read_runtime_config(const SharedSource& source, const Site& site);
[[nodiscard]] Design read_mlir(const SharedSource& source, const Site& site);

}  // namespace aieutil::design
