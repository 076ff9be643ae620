#include "backend/machine.hpp"
#include "base/json.hpp"
#include "commands/commands.hpp"
#include "console/destination.hpp"
#include "render/plan/metric_list.hpp"
#include "render/writers/listing.hpp"
#include "sim/workload/bundled.hpp"

namespace aieutil::cmd {
namespace {

Listing list_devices(Machine& machine) {
  Listing listing{.keys = {"index", "id", "name", "simulated", "generation", "columns", "rows", "driver"},
                  .if_empty = "No devices. 'aieutil sim load pipeline' makes a simulated one."};
  for (const auto& [info, readiness] : machine.devices()) {
    const std::optional<Geometry>& shape = info.geometry;
    listing.rows.push_back({listing.rows.size(), info.id, info.name, info.simulated,
                            shape ? to_json(shape->generation) : Json(), shape ? Json(shape->columns) : Json(),
                            shape ? Json(shape->rows) : Json(), readiness.driver});
  }
  return listing;
}

Listing list_events(const Board* board) {
  Listing listing{.keys = {"generation", "module", "id", "name", "group", "error", "category"}};
  for (const Generation generation : all_generations) {
    if (board != nullptr && board->geometry.generation != generation) continue;
    for (const Module module : all_modules) {
      const EventTable& table = events_of(generation, module);
      for (const EventInfo& event : table.all()) {
        listing.rows.push_back({name_of(generation), name_of(module), event.id.value, event.name,
                                event.group == 0 ? Json() : Json(table.name_of(EventId{event.group})),
                                table.is_error(event), to_json(event.category)});
      }
    }
  }
  return listing;
}

Listing list_workloads(const Board* board) {
  Listing listing{.keys = {"name", "board", "description"}, .if_empty = "No bundled workload is for this board."};
  for (const sim::BundledWorkload& workload : sim::bundled_workloads()) {
    if (board == nullptr || board->name == workload.board())
      listing.rows.push_back({workload.name, workload.board(), workload.description()});
  }
  return listing;
}

}  // namespace

void run_list(Invocation& invocation) {
  const std::string& what = invocation.arguments.operands.front();
  const Board* board = board_from(invocation.arguments);
  Destination destination(invocation);
  if (what == "metrics") {
    return destination.deliver(
        section_owning(MetricList{board == nullptr ? std::nullopt : std::optional(board->geometry.generation)}));
  }
  if (what == "events") return destination.deliver(section_owning(list_events(board)));
  if (what == "workloads") return destination.deliver(section_owning(list_workloads(board)));
  Machine machine(invocation.environment.kernel, invocation.arguments.value("sysroot"));
  destination.deliver(section_owning(list_devices(machine)));
}

}  // namespace aieutil::cmd
