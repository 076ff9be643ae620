#pragma once

// The readers in the table of design_file.cpp. Each gives what its one file knows.

#include <optional>
#include <string>

#include "arch/stream_switch.hpp"
#include "base/error.hpp"
#include "model/design.hpp"

namespace aieutil::design {

/// What the device, the command line and the files read so far say of where the design runs.
struct Site {
  std::optional<Geometry> board;
  std::optional<Partition> placed;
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

/// What reports call a watched port: "S2MM 0", "slave SOUTH 3".
[[nodiscard]] std::string port_label(SwitchPort port);

[[nodiscard]] bool is_transaction(const SharedSource& source);
[[nodiscard]] Design read_transaction(const SharedSource& source, const Site& site);
[[nodiscard]] Design read_runtime_config(const SharedSource& source, const Site& site);
[[nodiscard]] Design read_mlir(const SharedSource& source, const Site& site);

}  // namespace aieutil::design
