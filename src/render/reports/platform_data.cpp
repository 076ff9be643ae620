#include "render/reports/platform.hpp"

#include "base/json.hpp"

namespace aieutil::status {
namespace {

Json xbutil_platform(const PlatformReport& report) {
  Json region = Json::object({{"vbnv", report.info.name}, {"name", report.info.name}});
  if (report.info.geometry) region["total_columns"] = std::to_string(report.info.geometry->columns);
  return Json::object({{"static_region", region}});
}

void add_abilities(const boards::Readiness& readiness, Json& object) {
  for (const boards::Ability ability : boards::all_abilities)
    object["abilities"][std::string(name_of(ability))] = readiness.can(ability);
  object["obstacles"] = to_json(readiness.obstacles);
}

}  // namespace

Json report_json(const PlatformReport& report) {
  const boards::Readiness& readiness = report.readiness;
  Json platform = xbutil_platform(report);
  platform["driver"] = readiness.driver;
  platform["driver_version"] = readiness.driver_version;
  platform["firmware_version"] = readiness.firmware_version;
  platform["geometry"] = to_json(report.info.geometry);
  platform["clock_mhz"] = report.clock ? Json(report.clock->rate.value) : Json();
  platform["named_clocks"] = to_json(readiness.clocks);
  platform["partition"] = to_json(report.partition);
  platform["xclbin_uuid"] = readiness.xclbin_uuid;
  platform["contexts"] = json_list(readiness.contexts, [](const boards::HardwareContext& context) {
    return Json::object({{"pid", context.pid},
                         {"id", context.id},
                         {"partition", to_json(context.partition)},
                         {"submissions", context.submissions},
                         {"completions", context.completions},
                         // No driver fills this count in.
                         {"errors", nullptr}});
  });
  add_abilities(readiness, platform);
  return Json::array({std::move(platform)});
}

Json xbutil_json(const PlatformReport& report) { return Json::array({xbutil_platform(report)}); }

}  // namespace aieutil::status
