#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "arch/coordinates.hpp"
#include "base/units.hpp"

namespace aieutil {

/// The tiles that `--tile` named; all of them if it named none.
struct TileFilter {
  std::vector<TileRange> ranges;

  [[nodiscard]] bool admits(Tile tile) const {
    return ranges.empty() || std::ranges::any_of(ranges, [&](const TileRange& range) { return range.contains(tile); });
  }
};

/// From `begin` up to but not including `end`.
struct CycleRange {
  Cycles begin;
  Cycles end{UINT64_MAX};
};

/// What the command line asks of the reports.
struct ReportOptions {
  TileFilter tiles;
  /// `--cycles`.
  std::optional<CycleRange> cycles;
  /// `--since`, as typed.
  std::optional<std::string> since;
  /// `--events`.
  std::vector<std::string> slot_names;
  /// `--names`: a file that names timestamp ids.
  std::optional<std::string> id_names;
  /// Each `--between`, as typed.
  std::vector<std::string> between;
  /// Each `--macs`, as typed.
  std::vector<std::string> macs;
  /// `--map`: the metric that shades the picture of the array.
  std::optional<std::string> map_metric;
  bool verbose = false;
};

}  // namespace aieutil
