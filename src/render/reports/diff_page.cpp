#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "render/reports/diff.hpp"

namespace aieutil::diff {
namespace {

constexpr std::size_t most_change_rows = 15;
/// A double holds every whole number up to this.
constexpr double largest_exact_count = 9e15;

std::string basis_text(const DiffReport& report, const Change& change) {
  const std::optional<Per> per = report.options.per;
  return per && change.percent_per.at(static_cast<std::size_t>(*per)) ? fmt::format(" for each {}", name_of(*per)) : "";
}

std::string work_text(const DiffReport& report) {
  constexpr auto states = std::to_array<std::string_view>({"the same", "different", "not known to be the same"});
  std::vector<std::string> counts;
  for (const Per per : all_pers) {
    const std::optional<AmountPair>& pair = report.amounts.at(static_cast<std::size_t>(per));
    if (!pair || (per == Per::run && pair->old.counted == 1 && pair->now.counted == 1)) continue;
    const auto text = [](Amount amount) {
      return value_text(amount.counted) + (amount.most > amount.counted ? "+" : "");
    };
    counts.push_back(fmt::format("{} and {} {}s", text(pair->old), text(pair->now), name_of(per)));
  }
  return fmt::format("{}{}{}", states.at(static_cast<std::size_t>(report.work)), counts.empty() ? "" : ": ",
                     join(counts, ", "));
}

/// The totals of two runs that did different work, for whichever of the three is meant.
void print_changes_per(const DiffReport& report, Page& page) {
  if (report.work == Likeness::same) return;
  TextTable table{
      .columns = {{"For each"}, {"Metric"}, {"Run", Align::right}, {"Call", Align::right}, {"Word", Align::right}},
      .most_rows = most_change_rows};
  for (const Change& change : report.changes) {
    const bool is_time = change.subject != Subject::event && change.subject != Subject::budget;
    if (!is_time || std::ranges::none_of(change.percent_per, [](const auto& percent) { return percent.has_value(); }))
      continue;
    TableRow& row = table.rows.emplace_back(TableRow{change.name, change.metric});
    std::ranges::transform(change.percent_per, std::back_inserter(row), percent_text);
  }
  page.table_below(table);
}

void print_conclusion(const DiffReport& report, Page& page) {
  const auto worst = std::ranges::find(report.changes, Effect::worse, &Change::effect);
  if (worst != report.changes.end() && worst->percent) {
    page.verdict(fmt::format("Regression: {} of {} went from {} to {} ({}{}).", worst->metric, worst->name,
                             value_text(worst->old_value), value_text(worst->new_value), percent_text(worst->percent),
                             basis_text(report, *worst)),
                 Tone::bad);
  } else if (report.regressed) {
    page.verdict("Regression: the new build deadlocks.", Tone::bad);
  } else if (!report.problems.empty()) {
    page.verdict("Inconclusive: " + report.problems.front() + ".", Tone::warning);
  } else {
    page.verdict(fmt::format("No regression: no time or throughput is worse by more than {:g}%.",
                             report.options.threshold_percent),
                 Tone::good);
  }
  for (const std::string& reason : report.reasons) page.paragraph(reason);
}

void print_changes(const DiffReport& report, bool judged, Page& page) {
  TextTable table{.columns = {{judged ? "Time and throughput" : "Other changes", Align::left, Squeeze::names},
                              {"Kind", Align::left, Squeeze::column},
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
                          value_text(change.old_value), value_text(change.new_value), percent_text(change.percent),
                          std::string(stands_out ? name_of(change.effect) : "")});
  }
  page.table_below(table);
}

}  // namespace

bool is_count(double value) { return value >= 0 && value < largest_exact_count && value == std::floor(value); }

std::string value_text(double value) {
  return is_count(value) ? format_count(static_cast<std::uint64_t>(value)) : fmt::format("{:.4g}", value);
}

std::string percent_text(std::optional<double> percent) {
  // Without this, a change that rounds to nothing would keep its minus.
  return percent ? fmt::format("{:+.1f}%", std::abs(*percent) < 0.05 ? 0 : *percent) : "-";
}

void print(const DiffReport& report, Page& page) {
  page.heading("Diff");
  print_conclusion(report, page);
  page.blank();
  page.field("Old", report.old_label);
  page.field("New", report.new_label);
  if (report.figures_compared > 0) {
    page.field("Compared",
               fmt::format("{}, of which {} changed; threshold {:g}%", count_of(report.figures_compared, "figure"),
                           report.changes.size(), report.options.threshold_percent));
    page.field("Work", work_text(report));
    if (report.options.per)
      page.field("Change", fmt::format("of a total is for each {}", name_of(*report.options.per)));
  }
  if (!report.added.empty()) page.field("Added", join(report.added, ", "));
  if (!report.gone.empty()) page.field("Gone", join(report.gone, ", "));
  // Without a regression, the first has been said above.
  for (std::size_t at = report.regressed ? 0 : 1; at < report.problems.size(); ++at)
    page.field("Problem", report.problems[at]);
  for (const std::string& note : report.notes) page.field("Note", note);
  print_changes(report, true, page);
  print_changes_per(report, page);
  print_changes(report, false, page);
}

}  // namespace aieutil::diff
