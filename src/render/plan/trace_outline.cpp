#include "render/plan/trace_outline.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "measure/staging/remarks.hpp"
#include "measure/trace/sinks.hpp"

namespace aieutil::configure {
namespace {

std::optional<std::int64_t> timer_spread_of(const trace_setup::TraceSetup& setup) {
  std::vector<std::int64_t> offsets;
  for (const trace_setup::StreamUnit& unit : setup.units) {
    if (unit.traced.timer_offset) offsets.push_back(*unit.traced.timer_offset);
  }
  if (offsets.size() < 2) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(offsets);
  return most - least;
}

}  // namespace

TraceOutline outline_of(const TracePlan& plan, const trace_setup::TraceSetup& setup) {
  TraceOutline outline{.timer_spread = timer_spread_of(setup)};
  for (const trace_setup::TraceStream& stream : setup.streams) {
    outline.buffers.push_back(
        {.sink = stream.sink, .descriptors = stream.descriptors, .bytes = stream.bytes, .laid = stream.laid});
    for (const trace_setup::StreamUnit& unit : setup.units) {
      if (unit.sink == stream.sink) outline.buffers.back().units.push_back(unit.traced.unit);
    }
  }
  for (const trace_setup::MoverStream& stream : setup.movers) {
    outline.movers.push_back({.address = fmt::format("{:#x}", stream.mover.base), .bytes = stream.bytes});
  }
  std::set<Unit> traced;
  for (const trace_setup::StreamUnit& unit : setup.units) {
    traced.insert(unit.traced.unit);
    if (unit.to_mover) outline.units_of_movers.push_back(unit.traced.unit);
    if (unit.left_alone) outline.left_alone.push_back(unit.traced.unit);
  }
  for (const PlanEntry& entry : plan.entries) {
    if (!traced.contains(entry.unit)) outline.not_traced.push_back(entry.unit);
  }
  return outline;
}

void print(const TraceOutline& outline, Page& page) {
  if (outline.buffers.empty() && outline.movers.empty() && outline.not_traced.empty()) return;
  const auto listed = [&](const std::vector<Unit>& units) {
    return page.style().verbose ? list_units(units, units.size()) : list_units(units);
  };
  page.end_block();
  page.heading("Trace set-up");
  if (const std::optional<std::int64_t> spread = outline.timer_spread) {
    page.field("Tile timers",
               *spread == 0 ? "agree" : fmt::format("up to {} cycles apart, which timelines allow for", *spread));
  }
  if (!outline.left_alone.empty()) page.field("Left as compiled", listed(outline.left_alone));
  if (!outline.not_traced.empty()) page.field("Not traced", listed(outline.not_traced));
  if (!outline.movers.empty()) {
    page.field("Movers in the PL", fmt::format("{}, with a buffer of {} each", outline.movers.size(),
                                               format_bytes(outline.movers.front().bytes)));
    page.field("Through the PL", listed(outline.units_of_movers));
  }
  if (outline.buffers.empty()) return;
  TextTable table{.columns = {{"Channel"}, {"Buffer", Align::right}, {"Routes"}, {"Units"}},
                  .most_rows = 8,
                  .wraps_last_column = true};
  for (const TraceOutline::Buffer& buffer : outline.buffers) {
    table.rows.push_back({trace_setup::to_string(buffer.sink), format_bytes(buffer.bytes),
                          buffer.laid ? "laid" : "compiled", listed(buffer.units)});
  }
  page.table(table);
}

}  // namespace aieutil::configure
