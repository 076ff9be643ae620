#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "analysis/diagnosis/measures.hpp"
#include "model/report_options.hpp"

namespace aieutil::diagnosis {

/// What `--map` can name, besides any event that was counted.
struct MapMetric {
  std::string_view name;
  std::string_view description;
  /// Null where the metric says nothing about that kind of stage.
  std::optional<Cycles> (*of_kernel)(const KernelTime&) = nullptr;
  std::optional<Cycles> PortTime::*of_port = nullptr;
};

/// The first is the default.
[[nodiscard]] std::span<const MapMetric> map_metrics();

/// The array, shaded by one metric.
struct ArrayMap {
  Geometry geometry;
  /// "busy: work and memory stalls, as a share of the run".
  std::string title;
  /// The tiles in use. Nothing for one that was not measured; of several figures in a tile, the largest.
  std::map<Tile, std::optional<double>> percents;
  std::set<Tile> errors;
  /// With `--map`.
  bool was_asked_for = false;
};

/// By `options.map_metric`, which must be known or `UsageError` is thrown. Nothing if there is no tile to show.
[[nodiscard]] std::optional<ArrayMap> map_array(const Evidence& evidence, const Context& context,
                                                const ReportOptions& options);

}  // namespace aieutil::diagnosis
