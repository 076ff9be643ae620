#pragma once

#include <map>
#include <set>

#include "analysis/check/report.hpp"
#include "analysis/diagnosis/bottleneck.hpp"
#include "analysis/errors/error_report.hpp"

namespace aieutil::diagnosis {

/// All that can be drawn on a picture of the array.
struct ArrayView {
  struct Wait {
    Tile tile;
    /// Nothing if it waits for something outside the array, or on its own tile.
    std::optional<Tile> awaited;
    /// "scale waits for clip".
    std::string text;
  };

  /// Nothing if the array is not known.
  std::optional<Geometry> geometry;
  /// The tiles in use, with their names, which may be empty.
  std::map<Tile, std::string> tiles;
  /// One for each metric of which some tile has a figure. The first is `--map`'s, or the usual one.
  std::vector<ArrayMap> shadings;
  /// From the tile that sends to the one that receives, with the names of what goes that way.
  std::map<std::pair<Tile, Tile>, std::set<std::string>> routes;
  /// The names of each tile's errors, which may be unknown.
  std::map<Tile, std::set<std::string>> errors;
  /// In the order of the report.
  std::vector<Wait> chain;
  /// What limits the graph, or where its waiting ends.
  std::optional<Tile> cause;

  void add_route(Tile from, Tile to, const std::string& name = "");
  void add_errors(const errors::ErrorReport& report);
  /// `end` is where the last step leads, if that is not a step itself.
  void add_chain(std::span<const WaitStep> steps, const std::optional<Stage>& end);
  /// Its cause, and its chain unless that only leads to a stage that is slow.
  void add_verdict(const BottleneckReport& report);
  /// Its chain, and as errors the findings that make the design hang.
  void add_check(const check::CheckReport& report);
};

/// The tiles and routes of a design, in its own columns, shaded by how full each tile is.
[[nodiscard]] ArrayView view_design(const Design& design);

/// The tiles, routes and figures of a run.
[[nodiscard]] ArrayView view_array(const Evidence& evidence, const Context& context, const ReportOptions& options);

}  // namespace aieutil::diagnosis
