#include "backend/machine.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "commands/commands.hpp"
#include "console/destination.hpp"
#include "render/plan/metric_list.hpp"
#include "render/writers/section.hpp"
#include "sim/workload/bundled.hpp"

namespace aieutil::cmd {
namespace {

/// Rows of JSON scalars under one set of keys.
struct Listing {
  std::vector<std::string> keys;
  std::vector<std::vector<Json>> rows;
  /// The text to show when there are no rows.
  std::string if_empty;
};

Cell listed_cell(const Json& cell) {
  if (!cell.is_boolean()) return plain_text(cell);
  return cell.get<bool>() ? "yes" : "";
}

void print(const Listing& listing, Page& page) {
  if (listing.rows.empty()) return page.heading(listing.if_empty);
  TextTable table{.most_rows = listing.rows.size(), .wraps_last_column = listing.keys.back() == "description"};
  for (const std::string& key : listing.keys)
    table.columns.push_back({.title = to_upper(key.substr(0, 1)) + key.substr(1)});
  for (const std::vector<Json>& row : listing.rows) table.rows.push_back(transformed(row, listed_cell));
  page.table(table);
}

Json report_json(const Listing& listing) {
  return json_list(listing.rows, [&](const std::vector<Json>& row) {
    Json object = Json::object();
    for (std::size_t index = 0; index < row.size(); ++index) object[listing.keys.at(index)] = row[index];
    return object;
  });
}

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
        section_owning(plan::MetricList{board == nullptr ? std::nullopt : std::optional(board->geometry.generation)}));
  }
  if (what == "events") return destination.deliver(section_owning(list_events(board)));
  if (what == "workloads") return destination.deliver(section_owning(list_workloads(board)));
  Machine machine(invocation.environment.kernel, invocation.arguments.value("sysroot"));
  destination.deliver(section_owning(list_devices(machine)));
}

}  // namespace aieutil::cmd
