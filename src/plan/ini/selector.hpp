#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/coordinates.hpp"
#include "model/choices.hpp"
#include "model/diagnostics.hpp"

namespace aieutil {

/// A piece of a setting's value, and where it was written.
struct Phrase {
  std::string text;
  Location at;
  /// False for `--set`, which XRT never sees.
  bool read_by_xrt = true;
};

/// A tile as a selector gives it: the column counts from the partition, the row from the lowest of the tile's kind.
/// Neither has been checked against an array.
struct WrittenTile {
  std::uint64_t column = 0;
  /// Empty for a whole column.
  std::optional<std::uint64_t> row;
};

/// The kinds of entry, in XRT's order of precedence: a later kind wins, whatever the order of writing.
enum class Scope : std::uint8_t { all_graphs, named_graph, all_tiles, range, single_tile };

/// The part of an entry that says where.
struct Place {
  Scope scope = Scope::all_tiles;
  /// For a range, its corners; for a single tile, that tile twice.
  WrittenTile low;
  WrittenTile high;
  /// For graphs. Empty means `all`. The item is a kernel, a buffer or a port.
  std::optional<Phrase> graph;
  std::optional<Phrase> item;
};

/// One entry of a `tile_based_` or `graph_based_` list.
struct Selector {
  /// The whole entry.
  Phrase written;
  /// In a trace, `core` stands for both modules of a tile.
  Module module = Module::core;
  Place place;
  /// The name of a set or a list of events. Empty means `off`.
  std::optional<Phrase> set;
  /// At most two.
  std::vector<std::uint8_t> channels;
  /// For `start_to_bytes_transferred`.
  std::optional<std::uint64_t> bytes;
};

/// One entry of `interface_tile_latency`.
struct LatencyRequest {
  Phrase written;
  Place source;
  Place destination;
  std::uint32_t word = 0;
};

/// One entry of a `_watchpoints` or `_locks` key.
struct WatchRequest {
  Phrase written;
  Module module = Module::memory_tile;
  Place place;
  std::vector<Watchpoint> watchpoints;
  std::vector<std::uint8_t> locks;
};

constexpr std::string_view byte_count_set = "start_to_bytes_transferred";
constexpr std::string_view latency_set = "interface_tile_latency";

/// Warns that XRT itself would not do what a phrase says, unless XRT never sees it.
void warn_about_xrt(const Phrase& phrase, std::string message, Diagnostics& diagnostics);

}  // namespace aieutil
