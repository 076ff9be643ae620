
#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "reports/selection.hpp"

namespace aieutil::examine {
namespace {

std::vector<FlagUse> flag_use_table() {
  const std::vector<std::string_view> of_tiles{"error",      "trace", "profile", "timestamp", "spans",
                                               "bottleneck", "aie",   "aiemem",  "aieshim"};
  std::vector<std::string_view> of_design = of_tiles;
  of_design.emplace_back("design");
  return {{.flag = "tile", .reports = of_tiles, .narrows = true},
          {.flag = "cycles", .reports = {"trace", "timestamp", "spans", "bottleneck"}, .narrows = true},
          {.flag = "since", .reports = {"error"}, .narrows = true},
          {.flag = "names", .reports = {"timestamp"}},
          {.flag = "between", .reports = {"timestamp", "spans"}},
          {.flag = "events", .reports = {"trace", "spans", "bottleneck"}},
          {.flag = "macs", .reports = {"trace", "bottleneck"}, .needs_text_or_json = true},
          {.flag = "duration", .reports = {"trace", "profile", "timestamp", "bottleneck", "aie-partitions"}},
          {.flag = "clock", .reports = {"error", "trace", "profile", "timestamp", "spans", "bottleneck"}},
          {.flag = "check", .reports = of_tiles},
          {.flag = "map", .reports = of_tiles},
          {.flag = "design", .reports = of_design},
          {.flag = "board", .reports = of_design}};
}

/// The verdict and the host spans obey the flags of a trace only when they draw on one. A verdict prefers counters.
bool lacks_trace_for(std::string_view flag, std::string_view report, const Capture& capture) {
  if (flag != "cycles" && flag != "events" && flag != "macs") return false;
  if (report == "bottleneck") return !capture.trace || capture.profile;
  return report == "spans" && !capture.trace && (flag == "events" || !capture.timestamps);
}

std::string report_list(const std::vector<std::string>& names) {
  return fmt::format("the report{} {}", names.size() == 1 ? "" : "s", join(names, ", "));
}

}  // namespace

std::span<const FlagUse> flag_uses() {
  static const std::vector<FlagUse> table = flag_use_table();
  return table;
}

std::optional<std::string> require_use(const FlagUse& use, const Selection& selection, const Capture* capture) {
  std::vector<std::string> unmoved;
  for (const ChosenReport& report : selection.reports()) {
    const std::string_view name = report.info->name;
    if (!contains(use.reports, name) || (capture != nullptr && lacks_trace_for(use.flag, name, *capture)))
      unmoved.emplace_back(name);
  }
  if (unmoved.size() == selection.reports().size()) {
    std::vector<std::string> obeying;
    for (const ReportInfo& info : report_catalogue()) {
      if (!contains(use.reports, info.name)) continue;
      obeying.push_back(std::string(info.name) + (lacks_trace_for(use.flag, info.name, {}) ? " (from a trace)" : ""));
    }
    throw UsageError("--{} does nothing for {}; it is for {}", use.flag, report_list(unmoved), join(obeying, ", "));
  }
  std::erase_if(unmoved, [](const std::string& name) { return name == "host" || name == "platform"; });
  if (!use.narrows || unmoved.empty()) return std::nullopt;
  return fmt::format("--{} does not narrow {}", use.flag, report_list(unmoved));
}

void require_selected_tiles(const TileFilter& filter, const std::optional<Geometry>& geometry,
                            const Document& document) {
  if (filter.ranges.empty()) return;
  for (const TileRange& range : filter.ranges) {
    if (!geometry || geometry->contains(range.low)) continue;
    throw UsageError("--tile: {} is outside the array, which has columns 0 to {} and rows 0 to {}",
                     to_string(range.low), geometry->columns - 1, geometry->rows - 1);
  }
  std::vector<std::string> empty;
  for (const DocumentSection& each : document.sections) {
    if (!each.section || !each.section->is_empty.value_or(!each.section->findings)) return;
    if (each.section->is_empty) empty.emplace_back(each.info->name);
  }
  if (empty.empty()) return;
  throw UsageError(
      "--tile selects nothing in {}; tiles go by array column and absolute row, where the interface is row 0. Without "
      "--tile, the report lists them",
      report_list(empty));
}

}  // namespace aieutil::examine
