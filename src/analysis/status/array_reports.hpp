#pragma once

// xbutil's three reports on the state of the array.

#include <optional>
#include <string>
#include <vector>

#include "analysis/status/tile_status.hpp"
#include "model/context.hpp"
#include "model/report_options.hpp"
#include "model/routes.hpp"

namespace aieutil::status {

struct GraphStatus {
  /// Its position among the design's graphs. Cores that belong to none make a last entry without one.
  std::optional<std::size_t> id;
  std::string name;
  /// As its cores show it: "running", "end", "reset", "stop", "suspend" or "unknown".
  std::string status;
  std::vector<TileStatus> tiles;
  std::vector<IterationWord> iteration_words;
  std::vector<std::string> pl_kernels;
};

/// `aie`, under the JSON key "aie_metadata".
struct CoreTilesReport {
  Geometry geometry;
  std::vector<GraphStatus> graphs;
  std::vector<DesignPort> gmios;
  std::vector<RuntimeParameter> runtime_parameters;
  std::optional<ReportedRoutes> routes;
  std::optional<std::string> refusal;
};

/// `aiemem` and `aieshim`, under the JSON keys "aie_mem_status" and "aie_shim_status".
struct TileRowsReport {
  TileKind kind = TileKind::interface;
  std::vector<TileStatus> tiles;
  std::optional<std::string> refusal;
};

[[nodiscard]] CoreTilesReport aie_report(const ArraySnapshot& snapshot, const Context& context,
                                         const ReportOptions& options);
[[nodiscard]] TileRowsReport aiemem_report(const ArraySnapshot& snapshot, const Context& context,
                                           const ReportOptions& options);
[[nodiscard]] TileRowsReport aieshim_report(const ArraySnapshot& snapshot, const Context& context,
                                            const ReportOptions& options);

/// Adds the routes, if they could be read.
void add_routes(CoreTilesReport& report, const Routes& routes, const Context& context);

/// A tile has raised an error.
[[nodiscard]] bool has_findings(const CoreTilesReport& report);
[[nodiscard]] bool has_findings(const TileRowsReport& report);
[[nodiscard]] bool selects_nothing(const CoreTilesReport& report);
[[nodiscard]] bool selects_nothing(const TileRowsReport& report);

}  // namespace aieutil::status
