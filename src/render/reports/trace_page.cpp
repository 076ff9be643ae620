#include <fmt/core.h>

#include "base/text.hpp"
#include "render/reports/trace.hpp"

namespace aieutil::trace {
namespace {

std::string remarks_on(const Wait& wait) {
  std::vector<std::string> remarks;
  if (wait.count != 0) remarks.push_back(count_of(wait.count, "wait"));
  if (wait.pace) remarks.emplace_back(name_of(*wait.pace));
  if (wait.by_elimination) remarks.emplace_back("by elimination");
  if (wait.peer) remarks.push_back((wait.direction == Direction::output ? "to " : "from ") + to_string(*wait.peer));
  return join(remarks, ", ");
}

constexpr std::size_t most_streams_printed = 24;
constexpr std::size_t most_findings_printed_per_kind = 8;
constexpr std::size_t most_pcs_printed = 8;
constexpr std::size_t most_steps_printed = 48;

TableColumn figure(std::string title) { return {.title = std::move(title), .align = Align::right}; }
std::string pc_text(std::optional<ProgramCounter> pc) { return pc ? fmt::format("{:#06x}", pc->value) : "-"; }

/// By its name, if it has one.
std::string place_text(const StreamReport& stream, std::optional<ProgramCounter> pc) {
  const std::optional<CodePlace> place = stream.code ? stream.code->place_of(pc) : std::nullopt;
  return place ? to_string(*place) : pc_text(pc);
}

std::string event_title(const EventFigures& event) {
  return event.label ? fmt::format("{} ({})", event.name, *event.label) : event.name;
}

void print_health(const TraceReport& report, Page& page) {
  page.line(report.complete ? "Complete: nothing was lost." : "INCOMPLETE: the figures below miss part of what ran.",
            report.complete ? Tone::good : Tone::bad);
  for (auto first = report.findings.begin(); first != report.findings.end();) {
    const FindingKind kind = first->kind;
    const auto last = std::find_if(first, report.findings.end(), [&](const Finding& f) { return f.kind != kind; });
    const std::span<const Finding> alike(first, last);
    const std::size_t shown = std::min(alike.size(), page.room_for(most_findings_printed_per_kind));
    for (const Finding& finding : alike.first(shown)) {
      page.paragraph(fmt::format("{}: {}.", name_of(kind), finding.message),
                     finding.is_loss() ? Tone::warning : Tone::plain);
    }
    if (shown < alike.size()) {
      page.line(fmt::format("{}: and {} more; --verbose shows all.", name_of(kind), alike.size() - shown));
    }
    first = last;
  }
}

void print_basis(const TraceReport& report, Page& page) {
  std::uint64_t packets = 0;
  for (const BufferReport& buffer : report.buffers) packets += buffer.packets;
  page.field("Packets", fmt::format("{} ({}) in {}", format_count(packets), format_bytes(packets * trace_packet_bytes),
                                    count_of(report.buffers.size(), "buffer")));
  page.field("Clock", report.clock ? fmt::format("{} MHz ({})", report.clock->rate.value, report.clock->source)
                                   : "unknown, so times are in cycles; give --clock MHZ");
  if (!report.streams.empty()) {
    page.field("Slot names", report.slot_origin().value_or("unknown; give --design FILE or --events A,B,..."));
  }
  if (report.column_shift) {
    page.field("Column shift",
               fmt::format("{0} (the design's column 0 is column {0} here)", report.column_shift->value));
  }
  if (report.range) {
    const bool open = report.range->end == CycleRange{}.end;
    page.field("Cycles", fmt::format("from {} up to {} of each run", cycle_text(report.range->begin),
                                     open ? "the end" : cycle_text(report.range->end)));
  }
  for (const std::string& note : report.notes) page.paragraph(fmt::format("note: {}.", note));
  for (const std::string& note : report.peak_notes) page.paragraph(fmt::format("note: {}.", note));
}

void print_intervals(const StreamReport& stream, Page& page) {
  TextTable table{.columns = {{"Event"}, figure("Intervals"), figure("Cycles high"), figure("Share"), {""}}};
  if (page.style().verbose) table.columns.insert(table.columns.end(), {figure("Slot"), figure("First"), figure("End")});
  for (const EventFigures& event : stream.events) {
    const std::optional<double> share = stream.percent_high(event);
    auto& row = table.rows.emplace_back();
    row = {event_title(event), format_count(event.intervals), cycle_text(event.cycles_high), format_percent(share),
           Cell::bar(share)};
    if (!page.style().verbose) continue;
    row.insert(row.end(), {std::to_string(event.slot), cycle_text(event.first_begin), cycle_text(event.last_end)});
  }
  if (!table.rows.empty()) page.table(table);
}

void print_durations(const StreamReport& stream, Page& page) {
  TextTable table{.columns = {{"Length in cycles"},
                              figure("Count"),
                              figure("Min"),
                              figure("Median"),
                              figure("p99"),
                              figure("Max"),
                              figure("Total")},
                  .most_rows = 12};
  const auto add = [&](const std::string& title, const Durations& lengths) {
    if (lengths.count == 0) return;
    const std::string about = lengths.error_percent != 0 ? "~" : "";
    table.rows.push_back({title, format_count(lengths.count), cycle_text(lengths.min),
                          about + cycle_text(lengths.median), about + cycle_text(lengths.p99), cycle_text(lengths.max),
                          cycle_text(lengths.total)});
  };
  if (stream.regions) add("Region, event0 to event1", stream.regions->durations);
  for (const FunctionCalls& calls : stream.code ? std::span(stream.code->calls) : std::span<const FunctionCalls>()) {
    add(calls.function, calls.durations);
  }
  for (const FunctionTimes& function : stream.functions) {
    const bool is_in_those = function.site && stream.code && stream.code->place_of(function.site->exit);
    if (is_in_those && !page.style().verbose) continue;
    add(function.site ? fmt::format("Call {}, return {}", place_text(stream, function.site->call),
                                    place_text(stream, function.site->exit))
                      : "Calls, PC unknown",
        function.durations);
  }
  page.table_below(table);
  if (stream.regions && stream.regions->unpaired_begins + stream.regions->unpaired_ends != 0) {
    page.line(fmt::format("In no region: {} event0, {} event1.", format_count(stream.regions->unpaired_begins),
                          format_count(stream.regions->unpaired_ends)));
  }
}

void print_samples(const StreamReport& stream, Page& page) {
  TextTable table{.columns = {{"Event"}, figure("Samples"), figure("First PC"), figure("Last PC")}};
  for (const EventFigures& event : stream.events) {
    table.rows.push_back({event_title(event), format_count(event.samples), place_text(stream, event.first_pc),
                          place_text(stream, event.last_pc)});
  }
  if (!table.rows.empty()) page.table(table);
}

void print_profile(const StreamReport& stream, Page& page) {
  if (!stream.code || stream.code->profile.empty()) return;
  TextTable table{.columns = {{"Function", Align::left, Squeeze::names},
                              figure(stream.execution ? "Jumps into it" : "Samples"),
                              figure("Share"),
                              {""}},
                  .most_rows = most_pcs_printed};
  for (const FunctionSamples& part : stream.code->profile) {
    const double share = stream.code->percent(part);
    table.rows.push_back({part.function.empty() ? "(in none)" : part.function, format_count(part.samples),
                          format_percent(share), Cell::bar(share)});
  }
  page.table_below(table);
  if (!stream.execution)
    page.paragraph("A sampled PC is a few instructions ahead, so offsets and lines are approximate.");
}

void print_hottest_pcs(const StreamReport& stream, Page& page) {
  if (stream.hottest_pcs.empty()) return;
  TextTable table{.columns = {{stream.execution ? "Jump target" : "Hottest PC"},
                              figure(stream.execution ? "Jumps" : "Samples"),
                              {"Events"}},
                  .most_rows = most_pcs_printed,
                  .wraps_last_column = true};
  for (const HotPc& hot : stream.hottest_pcs) {
    std::vector<std::string> names;
    for (const EventFigures& event : stream.events) {
      if ((hot.slots >> event.slot & 1) != 0) names.push_back(event.name);
    }
    const bool has_name = stream.code && stream.code->place_of(hot.pc);
    table.rows.push_back({pc_text(hot.pc) + (has_name ? " " + place_text(stream, hot.pc) : ""),
                          format_count(hot.samples), join(names, ", ")});
  }
  page.blank();
  if (stream.distinct_pcs > stream.hottest_pcs.size()) {
    page.line(fmt::format("The hottest {} of {} PCs:", stream.hottest_pcs.size(), format_count(stream.distinct_pcs)));
  }
  page.table(table);
}

void print_execution(const StreamReport& stream, Page& page) {
  const ExecutionSummary& execution = *stream.execution;
  page.field("Start PC", place_text(stream, execution.start_pc));
  page.field("Jumps and returns", format_count(execution.jumps));
  page.field("Conditional branches",
             fmt::format("{} taken (E), {} not taken (N)", format_count(execution.branches_taken),
                         format_count(execution.branches_not_taken)));
  page.field("Hardware loops", format_count(execution.loops));
  std::vector<std::string> steps;
  for (const ExecutionStep& step : execution.steps) {
    if (steps.size() == most_steps_printed && !page.style().verbose) break;
    const bool has_name = stream.code && step.kind == ExecutionStep::Kind::jump;
    steps.push_back(has_name ? place_text(stream, ProgramCounter{static_cast<std::uint16_t>(step.value)})
                             : to_string(step));
  }
  if (steps.size() < execution.step_count()) steps.emplace_back("...");
  if (!steps.empty()) page.paragraph("Path: " + join(steps, " "));
}

void print_stream(const StreamReport& stream, const std::optional<Clock>& clock, Page& page) {
  std::vector<std::string> facts{std::string(name_of(stream.mode)), count_of(stream.health.packets, "packet")};
  if (stream.health.runs > 1) facts.push_back(count_of(stream.health.runs, "run"));
  if (stream.cycles) facts.push_back(cycles_and_time(*stream.cycles + stream.lost_in_range, clock));
  if (stream.lost_in_range != Cycles{})
    facts.push_back(fmt::format("{} of them lost and not in the shares", cycle_text(stream.lost_in_range)));
  if (!stream.complete) facts.emplace_back("incomplete");
  page.subheading(fmt::format("{}: {}", stream.title(), join(facts, ", ")), stream.unit.tile);
  if (stream.mode == TraceMode::event_time) print_intervals(stream, page);
  if (stream.mode == TraceMode::event_pc) print_samples(stream, page);
  if (stream.execution) print_execution(stream, page);
  print_durations(stream, page);
  print_region_groups(stream.region_groups, page);
  print_profile(stream, page);
  print_hottest_pcs(stream, page);
}

}  // namespace

void print_region_groups(std::span<const RegionGroup> groups, Page& page) {
  TextTable table{.columns = {{"Regions of", Align::left, Squeeze::names}}};
  for (const char* title : {"Count", "Min", "Median", "Mean", "Max", "Total", "Vector", "MACs/cycle", "Of peak"}) {
    table.columns.push_back({title, Align::right});
  }
  for (const RegionGroup& group : groups) {
    const Durations& lengths = group.durations;
    table.rows.push_back(
        {group.name.empty() ? fmt::format("group {}", table.rows.size() + 1) : group.name, format_count(lengths.count),
         format_count(lengths.min.value), (lengths.error_percent != 0 ? "~" : "") + format_count(lengths.median.value),
         format_count((lengths.total.value + lengths.count / 2) / lengths.count), format_count(lengths.max.value),
         format_count(lengths.total.value), group.vector_percent ? format_percent(group.vector_percent) : "",
         group.macs_per_cycle ? fmt::format("{:.2f}", *group.macs_per_cycle) : "",
         group.peak_percent ? format_percent(group.peak_percent) : ""});
  }
  page.table_below(table);
}

void print_budget(const Budget& budget, Page& page) {
  TextTable table{.columns = {{"Time goes to"}, {"Cycles", Align::right}, {"Share", Align::right}, {""}},
                  .wraps_last_column = true};
  const auto add = [&](std::string title, Cycles cycles, std::string remarks) {
    table.rows.push_back(
        {std::move(title), format_count(cycles.value), format_percent(budget.percent(cycles)), std::move(remarks)});
  };
  if (budget.region_cycles != Cycles{}) {
    add("Regions", budget.region_cycles, "");
    add("Outside all regions", budget.outside_cycles, budget.gaps ? to_string(*budget.gaps) : "");
  } else {
    add("Work", budget.outside_cycles, budget.traces_regions ? "it marks no region" : "regions are not traced");
  }
  for (const Wait& wait : budget.waits) add("Waiting for " + wait.title(), wait.cycles, remarks_on(wait));
  if (budget.lost_cycles != Cycles{}) add("Lost", budget.lost_cycles, "");
  add("All", budget.cycles, budget.traces_locks ? "" : "LOCK_STALL is not traced, so its waits count as work");
  page.table_below(table);
}

std::string to_string(ExecutionStep step) {
  using Kind = ExecutionStep::Kind;
  if (step.kind == Kind::taken || step.kind == Kind::not_taken) return step.kind == Kind::taken ? "E" : "N";
  if (step.kind == Kind::start || step.kind == Kind::jump) return fmt::format("{:#x}", step.value);
  return fmt::format("loop({}{})", step.value, step.kind == Kind::long_loop ? "+n*2^28" : "");
}

void print(const TraceReport& report, Page& page) {
  page.heading("Trace");
  print_health(report, page);
  page.blank();
  print_basis(report, page);
  const std::size_t shown = std::min(report.streams.size(), page.room_for(most_streams_printed));
  for (const StreamReport& stream : std::span(report.streams).first(shown)) print_stream(stream, report.clock, page);
  if (shown == report.streams.size()) return;
  page.end_block();
  page.line(fmt::format("... and {}; --tile picks some and --verbose shows all.",
                        count_of(report.streams.size() - shown, "more stream")));
}

}  // namespace aieutil::trace
