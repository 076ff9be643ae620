#pragma once

// The sysfs nodes in which drivers keep errors.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "boards/kernel.hpp"
#include "driver/error_log.hpp"

namespace aieutil::boards {

/// What could be made of a node. A damaged one may have both records and a problem.
struct NodeErrors {
  std::vector<ErrorRecord> records;
  std::optional<std::string> problem;
};

/// zocl's `errors`: a code and a time in nanoseconds on each line.
[[nodiscard]] NodeErrors parse_zocl_errors(std::string_view text);
/// xocl's `xocl_errors`, in either of its sizes.
[[nodiscard]] NodeErrors parse_xocl_errors(std::string_view bytes);
/// A tile's `error`: "<module>: <category>: <event>|<event>" on each line.
[[nodiscard]] NodeErrors parse_tile_errors(Tile tile, std::string_view text);
/// A partition's `error`, which names no events: "<column>_<row>: <module>: <category>|<category>, ...".
[[nodiscard]] NodeErrors parse_partition_errors(std::string_view text);
/// The name of a tile's folder: "25_1".
[[nodiscard]] std::optional<Tile> parse_tile_folder(std::string_view name);

/// Reads and parses one node. A problem names the file.
[[nodiscard]] NodeErrors read_error_node(Kernel& kernel, const std::string& path,
                                         const std::function<NodeErrors(std::string_view)>& parse);
/// Puts `errors` into `log` as the source `name`.
void add_source(ErrorLog& log, const std::string& name, NodeErrors errors);

/// A record of XRT's code and a driver's timestamp, which counts in `unit`. 0 is no time.
[[nodiscard]] ErrorRecord coded_record(std::uint64_t code, std::uint64_t timestamp, Nanoseconds unit);

}  // namespace aieutil::boards
