#include <fmt/core.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "render/reports/bottleneck.hpp"
#include "render/reports/trace.hpp"

namespace aieutil::diagnosis {
namespace {

constexpr std::size_t most_stage_rows = 12;

Tone tone_of(Verdict verdict) {
  if (verdict == Verdict::deadlock) return Tone::bad;
  if (verdict == Verdict::unknown) return Tone::warning;
  return verdict == Verdict::balanced ? Tone::good : Tone::strong;
}

std::string state_text(const BottleneckReport& report) {
  std::string text(name_of(report.state));
  std::ranges::replace(text, '_', ' ');
  if (!report.watched || (report.state != GraphState::stuck && report.state != GraphState::idle)) return text;
  return text + "; no progress in " + cycles_and_time(*report.watched, report.clock);
}

void print_kernels(const BottleneckReport& report, Page& page) {
  TextTable table{.columns = {{"Kernel", Align::left, Squeeze::names},
                              {"Tile"},
                              {"Busy cycles", Align::right, Squeeze::column},
                              {"Busy", Align::right},
                              {""},
                              {"Work", Align::right}},
                  .most_rows = most_stage_rows};
  for (const std::string_view title : {"Lock", "Memory", "Stream", "Cascade"}) {
    table.columns.push_back({std::string(title), Align::right});
  }
  const auto share = [&](std::optional<Cycles> cycles) { return percent_of(cycles, *report.run); };
  for (const StageEvidence& row : report.evidence) {
    if (!row.kernel) continue;
    table.rows.push_back({row.stage.name, row.stage.tile, cycle_text(row.demand), format_percent(share(row.demand)),
                          Cell::bar(share(row.demand)), format_percent(share(row.kernel->work()))});
    for (const Stall stall : all_stalls) table.rows.back().push_back(format_percent(share(row.kernel->stall(stall))));
  }
  page.table_below(table);
}

void print_ports(const BottleneckReport& report, Page& page) {
  TextTable table{.columns = {{"Port", Align::left, Squeeze::names},
                              {"Tile"},
                              {"Direction"},
                              {"Own cycles", Align::right},
                              {"Words", Align::right},
                              {"Of peak", Align::right},
                              {""},
                              {"Stalled", Align::right}},
                  .most_rows = most_stage_rows};
  for (const StageEvidence& row : report.evidence) {
    if (!row.port) continue;
    const bool is_estimate = row.demand && row.stage.kind == StageKind::input;
    const std::optional<double> of_peak = percent_of(row.port->running, *report.run);
    table.rows.push_back({row.stage.name, row.stage.tile, std::string(name_of(row.stage.kind)),
                          (is_estimate ? "~" : "") + cycle_text(row.demand), cycle_text(row.port->running),
                          format_percent(of_peak), Cell::bar(of_peak),
                          format_percent(percent_of(row.port->stalled, *report.run))});
  }
  page.table_below(table);
}

/// The longest run of steps that follow one another, as "in -> stage -> fir" in the direction of the data.
void print_spread(std::string_view label, const BottleneckReport& report, bool held_back, Page& page) {
  const WaitStep* last = nullptr;
  std::string path;
  std::size_t others = 0;
  bool has_guess = false;
  for (const WaitStep& step : report.chain) {
    if (step.held_back != held_back) continue;
    if (last != nullptr && last->waits_for != step.name) {
      ++others;
      continue;
    }
    if (last == nullptr) path = step.name;
    const std::string_view arrow = step.is_inferred ? " ~> " : " -> ";
    path = held_back ? fmt::format("{}{}{}", path, arrow, step.waits_for)
                     : fmt::format("{}{}{}", step.waits_for, arrow, path);
    has_guess = has_guess || step.is_inferred;
    last = &step;
  }
  if (last == nullptr) return;
  page.field(label, path + (others > 0 ? ", and " + count_of(others, "more stage") : "") +
                        (has_guess ? " (~> is inferred)" : ""));
}

std::string stamp_text(const timestamps::LastStamp& stamp) {
  return fmt::format("last timestamp: id {} at cycle {}{}", stamp.id, format_count(stamp.cycle.value),
                     stamp.later_dropped ? " (later ones were dropped)" : "");
}

void print_waiting(const BottleneckReport& report, Page& page) {
  page.blank();
  for (const WaitStep& step : report.chain) print_step(step, report.last_stamps, page);
  TextTable table{.columns = {{"Also blocked"}, {"Tile"}, {"Waits for"}, {""}}, .most_rows = most_stage_rows};
  for (const WaitStep& step : report.blocked) {
    const auto* stamp = find_by(report.last_stamps, step.tile, &timestamps::LastStamp::tile);
    table.rows.push_back({step.name, step.tile,
                          step.awaited_text() + (step.position ? ", in " + to_string(*step.position) : ""),
                          stamp == nullptr ? "" : stamp_text(*stamp)});
  }
  page.table_below(table);
}

constexpr std::size_t most_budgets_printed = 4;

void print_budgets(std::span<const CoreBudget> cores, Page& page) {
  const std::size_t shown = std::min(cores.size(), page.room_for(most_budgets_printed));
  for (const CoreBudget& core : cores.first(shown)) {
    const bool is_marked = core.budget.region_cycles != Cycles{};
    page.subheading(fmt::format("Core {}, {}", core.place(),
                                is_marked ? "from its first event0 to its last event1"
                                          : "without its waits before and after the run"),
                    core.tile);
    trace::print_budget(core.budget, page);
    trace::print_region_groups(core.groups, page);
  }
  if (shown == cores.size()) return;
  page.end_block();
  page.line(fmt::format("... and {}; --tile picks some and --verbose shows all.",
                        count_of(cores.size() - shown, "more budget")));
}

void print_in_brief(const BottleneckReport& report, Page& page) {
  constexpr std::size_t fewest_rows = 3;
  if (!report.remedies.empty()) page.paragraph("Best remedy: " + report.remedies.front().text);
  if (page.room_for(fewest_rows) == fewest_rows) {
    print_kernels(report, page);
    print_ports(report, page);
  }
  if (report.map && report.map->was_asked_for) draw(*report.map, page);
}

}  // namespace

void print_step(const WaitStep& step, const std::vector<timestamps::LastStamp>& stamps, Page& page) {
  const std::string place = to_string(step.tile);
  const std::string who = step.name.ends_with(place) ? step.name : step.name + " " + place;
  const std::string others = step.alternatives.empty() ? "" : " (or for " + join(step.alternatives, " or ") + ")";
  page.paragraph(fmt::format("{} waits for {}{}", who, step.waits_for, others), Tone::strong);
  if (step.position) page.line("    in " + to_string(*step.position));
  if (const auto* stamp = find_by(stamps, step.tile, &timestamps::LastStamp::tile))
    page.line("    " + stamp_text(*stamp));
  for (const std::string& part : step.through) page.line("    -> " + part);
}

void print(const BottleneckReport& report, Page& page) {
  page.heading("Bottleneck");
  page.verdict(report.summary, tone_of(report.verdict));
  if (page.style().row_limit) return print_in_brief(report, page);
  page.blank();
  page.field("Verdict", name_of(report.verdict));
  if (report.state != GraphState::unknown) page.field("Graph", state_text(report));
  if (report.run) {
    const std::string rest = report.run < report.window ? " of a window of " + cycle_text(report.window) : "";
    page.field("Run", cycles_and_time(*report.run, report.clock) + rest + "; shares are of the run");
  }
  const bool shows_spread = report.cause && report.verdict != Verdict::deadlock;
  for (const Remedy& remedy : report.remedies)
    page.field(&remedy == report.remedies.data() ? "Remedies" : "", remedy.text);
  if (shows_spread && !report.chain_is_cycle) {
    print_spread("Back-pressure", report, true, page);
    print_spread("Starvation", report, false, page);
  }
  const std::string_view purpose = report.verdict == Verdict::unknown ? "To decide it" : "Next step";
  for (const std::string& advice : report.advice) page.field(&advice == report.advice.data() ? purpose : "", advice);
  for (const std::string& note : report.notes) page.field("Note", note);
  if (!shows_spread && !report.chain.empty()) print_waiting(report, page);
  print_kernels(report, page);
  print_ports(report, page);
  print_budgets(report.budgets, page);
  if (report.map) {
    page.blank();
    draw(*report.map, page);
  }
}

}  // namespace aieutil::diagnosis
