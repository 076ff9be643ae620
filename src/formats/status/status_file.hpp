#pragma once

// The reports of an array's state that xbutil, XRT's status plug-in and aieutil write. Text and JSON say the same
// things in the same order, so both are read as one list of statements.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace aieutil::status {

/// A whole VCK190 with every descriptor takes about half of this.
constexpr std::uint64_t status_file_limit = std::uint64_t{64} << 20;

enum class Topic : std::uint8_t {
  /// "device", "date", "hw_gen", "geometry" and "routes" as JSON, and "writer" if that is aieutil, whose rows are
  /// absolute.
  file,
  /// "name" begins a graph, and is empty for tiles outside any. Each "core" is "C:R", and its "memory" may follow.
  graph,
  /// "kind" begins a tile, and is the name of a `TileKind`. Then "column", "row", "name" and "gated".
  tile,
  core,
  /// "id" begins a channel.
  mm2s,
  s2mm,
  fifo,
  locks,
  events,
  /// "bd_num" begins one.
  descriptor,
};

struct Statement {
  Topic topic = Topic::file;
  /// As JSON has it: in lower case, with underscores.
  std::string name;
  std::string_view value;
};

/// Any JSON of `examine` or of XRT's plug-in, whether or not it holds tiles.
[[nodiscard]] bool looks_like_status_json(const Source& source);
[[nodiscard]] bool looks_like_status_text(const Source& source);

/// An `Error` that `take` throws gets the file and the line put before it.
void scan_status(const SharedSource& source, const std::function<void(const Statement&)>& take);

}  // namespace aieutil::status
