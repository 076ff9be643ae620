#include "render/reports/budget.hpp"

#include <fmt/core.h>

#include "base/json.hpp"

namespace aieutil::trace {
namespace {

Json wait_json(const Wait& wait) {
  return Json::object({{"direction", wait.direction},
                       {"channel", wait.channel},
                       {"name", text_or_null(wait.name)},
                       {"cycles", wait.cycles.value},
                       {"kind", name_of(wait.kind)},
                       {"count", wait.kind == WaitKind::lock ? Json(wait.count) : Json()},
                       {"pace", wait.pace},
                       {"peer", wait.peer},
                       {"by_elimination", wait.by_elimination},
                       {"candidates", wait.candidates}});
}

}  // namespace

void set_budget(Json& json, const Budget& budget) {
  const std::optional<GapPattern>& gaps = budget.gaps;
  json["cycles"] = budget.cycles.value;
  json["region_cycles"] = budget.region_cycles.value;
  json["outside_cycles"] = budget.outside_cycles.value;
  json["lost_cycles"] = budget.lost_cycles.value;
  json["waits"] = json_list(budget.waits, wait_json);
  json["memory_stall_cycles"] = budget.memory_stall_cycles;
  json["gaps"] =
      gaps ? Json::object({{"count", gaps->count}, {"mean", gaps->mean.value}, {"among", gaps->among}}) : Json();
  json["traces_locks"] = budget.traces_locks;
  json["traces_regions"] = budget.traces_regions;
}

}  // namespace aieutil::trace
