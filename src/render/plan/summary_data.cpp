#include <fmt/core.h>

#include "base/json.hpp"
#include "render/plan/plan.hpp"

namespace aieutil::configure {
namespace {

using trace_setup::StreamUnit;

Json trace_setup_json(const TracePlan& plan, const trace_setup::TraceSetup& setup) {
  const auto buffer_json = [&](const trace_setup::TraceStream& stream) {
    return Json::object({{"column", stream.sink.tile.column},
                         {"row", stream.sink.tile.row},
                         {"channel", stream.sink.channel.number},
                         {"descriptors", to_json(stream.descriptors)},
                         {"bytes", stream.bytes},
                         {"routes_laid", stream.laid},
                         {"units", to_json(setup.units_with(&StreamUnit::sink, stream.sink))}});
  };
  const auto mover_json = [](const trace_setup::MoverStream& stream) {
    return Json::object({{"address", fmt::format("{:#x}", stream.mover.base)}, {"bytes", stream.bytes}});
  };
  return Json::object({{"buffers", json_list(setup.streams, buffer_json)},
                       {"movers", json_list(setup.movers, mover_json)},
                       {"units_of_movers", to_json(setup.units_with(&StreamUnit::to_mover, true))},
                       {"left_alone", to_json(setup.units_with(&StreamUnit::left_alone, true))},
                       {"not_traced", to_json(setup.missing_from(plan))},
                       {"timer_spread_cycles", setup.timer_spread()}});
}

Json writes_json(const std::vector<Changes>& all, const Geometry& geometry) {
  const RegisterNames names(geometry);
  Json writes = Json::array();
  for (const Changes& changes : all) {
    for (const RegisterWrite& write : changes.writes) {
      writes.emplace_back(to_json(write))["register"] = names.of(write.tile, write.offset);
    }
  }
  return writes;
}

}  // namespace

Json report_json(const Summary& summary) {
  Json json = Json::object({{"outcome", name_of(summary.outcome)},
                            {"device_id", summary.device ? Json(summary.device->id) : Json()},
                            {"simulated", summary.device && summary.device->simulated},
                            {"ini", summary.ini}});
  // With no design the plan is empty, and no event needs a generation.
  json["plan"] = plan_json(summary.plan, summary.design ? summary.design->geometry.generation : Generation{});
  json["diagnostics"] = diagnostics_json(summary.diagnostics);
  if (summary.trace) json["trace_setup"] = trace_setup_json(*summary.plan.trace, *summary.trace);
  if (summary.changes) json["writes"] = writes_json(*summary.changes, summary.design->geometry);
  return json;
}

}  // namespace aieutil::configure
