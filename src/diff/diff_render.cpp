#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/json_mapping.hpp"
#include "base/text.hpp"
#include "diff/diff.hpp"

namespace aieutil::diff {
namespace {

constexpr std::size_t most_change_rows = 15;
/// A double holds every whole number up to this.
constexpr double largest_exact_count = 9e15;

bool is_count(double value) { return value >= 0 && value < largest_exact_count && value == std::floor(value); }

std::string value_text(double value) {
  return is_count(value) ? format_count(static_cast<std::uint64_t>(value)) : fmt::format("{:.4g}", value);
}

Json value_json(double value) { return is_count(value) ? Json(static_cast<std::uint64_t>(value)) : Json(value); }

void print_conclusion(const DiffReport& report, Page& page) {
  const auto worst = std::ranges::find(report.changes, Effect::worse, &Change::effect);
  if (worst != report.changes.end() && worst->percent) {
    page.paragraph(fmt::format("Regression: {} of {} went from {} to {} ({:+.1f}%).", worst->metric, worst->name,
                               value_text(worst->old_value), value_text(worst->new_value), *worst->percent),
                   Tone::bad);
  } else if (report.regressed) {
    page.paragraph("Regression: the new build deadlocks.", Tone::bad);
  } else if (!report.problems.empty()) {
    page.paragraph("No regression was found, but this is not a clean result.", Tone::warning);
  } else {
    page.paragraph(
        fmt::format("No regression: no time or throughput is worse by more than {:g}%.", report.threshold_percent),
        Tone::good);
  }
}

void print_changes(const DiffReport& report, bool judged, Page& page) {
  TextTable table{.columns = {{judged ? "Time and throughput" : "Other changes"},
                              {"Kind"},
                              {"Metric"},
                              {"Old", Align::right},
                              {"New", Align::right},
                              {"Change", Align::right},
                              {""}},
                  .most_rows = most_change_rows};
  for (const Change& change : report.changes) {
    if ((change.effect != Effect::not_judged) != judged) continue;
    const bool stands_out = change.effect == Effect::better || change.effect == Effect::worse;
    table.rows.push_back({change.name, std::string(name_of(change.subject)), change.metric,
                          value_text(change.old_value), value_text(change.new_value),
                          change.percent ? fmt::format("{:+.1f}%", *change.percent) : "-",
                          std::string(stands_out ? name_of(change.effect) : "")});
  }
  if (table.rows.empty()) return;
  page.blank();
  page.table(table);
}

}  // namespace

void print(const DiffReport& report, Page& page) {
  page.heading("Diff");
  print_conclusion(report, page);
  page.blank();
  page.field("Old", report.old_label);
  page.field("New", report.new_label);
  if (report.figures_compared > 0) {
    page.field("Compared",
               fmt::format("{}, of which {} changed; threshold {:g}%", count_of(report.figures_compared, "figure"),
                           report.changes.size(), report.threshold_percent));
  }
  if (!report.added.empty()) page.field("Added", join(report.added, ", "));
  if (!report.gone.empty()) page.field("Gone", join(report.gone, ", "));
  for (const std::string& problem : report.problems) page.field("Problem", problem);
  for (const std::string& note : report.notes) page.field("Note", note);
  print_changes(report, true, page);
  print_changes(report, false, page);
}

Json report_json(const DiffReport& report) {
  Json changes = Json::array();
  for (const Change& change : report.changes) {
    changes.push(Json::object({{"name", change.name},
                               {"metric", change.metric},
                               {"old", value_json(change.old_value)},
                               {"new", value_json(change.new_value)},
                               {"percent", change.percent},
                               {"kind", name_of(change.subject)},
                               {"effect", name_of(change.effect)}}));
  }
  return Json::object({{"regressed", report.regressed},
                       {"conclusive", report.problems.empty()},
                       {"threshold_percent", report.threshold_percent},
                       {"old", report.old_label},
                       {"new", report.new_label},
                       {"changes", std::move(changes)},
                       {"added", to_json(report.added)},
                       {"gone", to_json(report.gone)},
                       {"problems", to_json(report.problems)},
                       {"notes", to_json(report.notes)}});
}

void write_csv(const DiffReport& report, CsvWriter& csv) {
  csv.row({"name", "metric", "old", "new", "percent", "kind", "effect"});
  for (const Change& change : report.changes) {
    csv.row({change.name, change.metric, value_json(change.old_value), value_json(change.new_value), change.percent,
             name_of(change.subject), name_of(change.effect)});
  }
}

}  // namespace aieutil::diff
