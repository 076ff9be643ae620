#include "measure/staging/remarks.hpp"
#include "measure/trace/sinks.hpp"
#include "render/plan/plan.hpp"

namespace aieutil::configure {
namespace {

std::string parts_in(const Plan& plan) {
  if (plan.profile && plan.trace) return "profile and trace";
  return plan.profile ? "profile" : "trace";
}

std::string headline(const Summary& summary) {
  const bool nothing = !summary.plan.profile && !summary.plan.trace;
  const std::string device =
      summary.device ? fmt::format("device {}{}", summary.device->id, summary.device->simulated ? " (simulated)" : "")
                     : "";
  const std::string none = summary.part ? fmt::format("No {}", name_of(*summary.part)) : "Nothing";
  switch (summary.outcome) {
    case Outcome::failed: return "Nothing was changed.";
    case Outcome::planned: return "Dry run: nothing was changed.";
    case Outcome::applied: return fmt::format("Configured the {} on {}.", parts_in(summary.plan), device);
    case Outcome::in_force:
      return nothing ? fmt::format("{} is configured on {}.", none, device) : fmt::format("In force on {}:", device);
    case Outcome::removed:
      if (!summary.removed.profile && !summary.removed.trace)
        return fmt::format("{} was configured on {}.", none, device);
      return fmt::format("Took the {} off {}, and restored its registers.", parts_in(summary.removed), device);
  }
  return "";
}

void print_changes(const std::vector<Changes>& all, const Geometry& geometry, Page& page) {
  const RegisterNames names(geometry);
  TextTable table{.columns = {{"Tile"}, {"Offset"}, {"Mask"}, {"Value"}, {"Register"}}};
  for (const Changes& changes : all) {
    for (const DescriptorWrite& write : changes.descriptors) {
      table.rows.push_back({to_string(write.tile), "", "", "",
                            fmt::format("DMA_BD{}: {} words at byte {} of a trace buffer", write.index,
                                        write.descriptor.words, write.descriptor.byte_address)});
    }
    for (const RegisterWrite& write : changes.writes) {
      table.rows.push_back({to_string(write.tile), fmt::format("0x{:05X}", write.offset.value),
                            fmt::format("0x{:08X}", write.mask), fmt::format("0x{:08X}", write.value),
                            names.of(write.tile, write.offset)});
    }
  }
  page.end_block();
  page.heading(fmt::format("Register writes ({})", table.rows.size()));
  page.table(table);
}

void print_trace_setup(const TracePlan& plan, const trace_setup::TraceSetup& setup, Page& page) {
  using trace_setup::StreamUnit;
  const std::vector<Unit> left_alone = setup.units_with(&StreamUnit::left_alone, true);
  const std::vector<Unit> not_traced = setup.missing_from(plan);
  if (setup.buffer_count() == 0 && not_traced.empty()) return;
  const auto listed = [&](const std::vector<Unit>& units) {
    return page.style().verbose ? list_units(units, units.size()) : list_units(units);
  };
  page.end_block();
  page.heading("Trace set-up");
  if (const std::optional<std::int64_t> spread = setup.timer_spread()) {
    page.field("Tile timers",
               *spread == 0 ? "agree" : fmt::format("up to {} cycles apart, which timelines allow for", *spread));
  }
  if (!left_alone.empty()) page.field("Left as compiled", listed(left_alone));
  if (!not_traced.empty()) page.field("Not traced", listed(not_traced));
  if (!setup.movers.empty()) {
    page.field("Movers in the PL", fmt::format("{}, with a buffer of {} each", setup.movers.size(),
                                               format_bytes(setup.movers.front().bytes)));
    page.field("Through the PL", listed(setup.units_with(&StreamUnit::to_mover, true)));
  }
  TextTable table{.columns = {{"Channel"}, {"Buffer", Align::right}, {"Routes"}, {"Units"}},
                  .most_rows = 8,
                  .wraps_last_column = true};
  for (const trace_setup::TraceStream& stream : setup.streams) {
    table.rows.push_back({to_string(stream.sink), format_bytes(stream.bytes), stream.laid ? "laid" : "compiled",
                          listed(setup.units_with(&StreamUnit::sink, stream.sink))});
  }
  page.table(table);
}

}  // namespace

void print(const Summary& summary, Page& page) {
  if (summary.outcome == Outcome::failed) return;
  page.heading(headline(summary));
  if (!summary.design) return;
  if (summary.ini) page.field("Settings", *summary.ini);
  const Geometry& geometry = summary.design->geometry;
  page.field("Design", fmt::format("{} ({}, {} x {})", summary.design->source, name_of(geometry.generation),
                                   geometry.columns, geometry.rows));
  page.blank();
  print(summary.plan, geometry.generation, page);
  if (summary.trace) print_trace_setup(*summary.plan.trace, *summary.trace, page);
  if (summary.changes) print_changes(*summary.changes, geometry, page);
}

}  // namespace aieutil::configure
