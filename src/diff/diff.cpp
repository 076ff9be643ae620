#include "diff/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/error.hpp"
#include "base/text.hpp"
#include "diff/figures.hpp"

namespace aieutil::diff {
namespace {

constexpr std::size_t most_names_in_a_message = 5;
/// Keeps a change of exactly the threshold from passing it by rounding.
constexpr double rounding_percent = 1e-9;

std::vector<std::string> names_only_in(const Figures& one, const Figures& other) {
  std::vector<std::string> names;
  std::ranges::set_difference(one.names, other.names, std::back_inserter(names));
  return names;
}

std::string some_names(const std::set<std::string>& all) {
  std::vector<std::string> names;
  for (const std::string& name : all) {
    if (names.size() < most_names_in_a_message) names.push_back(quote(name));
  }
  if (all.size() > names.size()) names.emplace_back("...");
  return names.empty() ? "none" : join(names, ", ");
}

/// What the new side's totals are multiplied by to stand for as much data as the old side's.
std::optional<double> data_ratio(const std::map<std::string, double>& old, const std::map<std::string, double>& now) {
  double before = 0;
  double after = 0;
  for (const auto& [name, amount] : old) {
    const auto other = now.find(name);
    if (other == now.end()) continue;
    before += amount;
    after += other->second;
  }
  return before > 0 && after > 0 ? std::optional(before / after) : std::nullopt;
}

class Comparison {
 public:
  Comparison(const Figures& old, const Figures& now, DiffReport& report) : old_(old), now_(now), report_(report) {
    const std::optional<double> by_words = data_ratio(old.words, now.words);
    scale_ = by_words ? by_words : data_ratio(old.iterations, now.iterations);
    if (scale_ && *scale_ != 1) {
      report.notes.push_back(
          fmt::format("{} handled {:.4g} times as much data, so its totals are scaled to the old amount.",
                      report.new_label, 1 / *scale_));
    }
    if (!scale_ && !old.is_partial && !now.is_partial) scale_ = 1;
  }

  void compare_all() {
    for (const auto& [key, before] : old_.figures) {
      const auto after = now_.figures.find(key);
      if (after != now_.figures.end()) compare(key, before, after->second);
    }
    if (blurred_)
      report_.notes.emplace_back(
          "The cores wait on when the data ends, so the run's length is known only to the nearest poll.");
    if (!idle_.empty()) {
      report_.problems.push_back(
          fmt::format("{} shows no work by {}; check that the graph ran, and that the recording began before it",
                      report_.new_label, some_names(idle_)));
      return;
    }
    if (judged_ > 0) return;
    report_.problems.emplace_back(
        scale_ ? "the two have no time or throughput in common; record both with the same settings"
               : "a run was measured only in part, and no port's words tell how much it did");
  }

 private:
  [[nodiscard]] bool exceeds(double percent) const { return percent > report_.threshold_percent + rounding_percent; }

  /// Only what no idle time could explain counts as better or worse.
  Effect effect_of(const Figure& before, const Figure& after, double ratio) {
    blurred_ = blurred_ || before.doubt > 1 || after.doubt > 1;
    if (std::isinf(before.doubt) || std::isinf(after.doubt)) return Effect::not_judged;
    ++judged_;
    const bool rise_is_worse = before.rise == Sense::worse;
    const double least = ratio / (rise_is_worse ? after.doubt : before.doubt);
    const double most = ratio * (rise_is_worse ? before.doubt : after.doubt);
    if (exceeds(100 * (least - 1))) return rise_is_worse ? Effect::worse : Effect::better;
    if (exceeds(100 * (1 - most))) return rise_is_worse ? Effect::better : Effect::worse;
    return exceeds(100 * std::abs(ratio - 1)) ? Effect::not_judged : Effect::within_threshold;
  }

  void compare(const FigureKey& key, const Figure& before, const Figure& after) {
    ++report_.figures_compared;
    Change change{.subject = key.subject,
                  .name = key.name,
                  .metric = key.metric,
                  .old_value = before.value,
                  .new_value = after.is_total ? std::round(after.value * scale_.value_or(1)) : after.value};
    if (before.value > 0) change.percent = 100 * (change.new_value - before.value) / before.value;
    const Sense rise = std::max(before.rise, after.rise);
    // Doing nothing takes no time, and is no improvement.
    if (before.is_work && before.value > 0 && after.value == 0) {
      idle_.insert(key.name);
    } else if (rise != Sense::neutral && change.percent && (scale_ || !after.is_total)) {
      change.effect = effect_of({.rise = rise, .doubt = before.doubt}, after, change.new_value / before.value);
    }
    report_.regressed = report_.regressed || change.effect == Effect::worse;
    if (change.new_value != change.old_value) report_.changes.push_back(std::move(change));
  }

  const Figures& old_;
  const Figures& now_;
  DiffReport& report_;
  /// Nothing if the totals cannot be compared.
  std::optional<double> scale_;
  std::size_t judged_ = 0;
  bool blurred_ = false;
  /// The kernels and ports that worked only in the old run.
  std::set<std::string> idle_;
};

void add_remarks(const Side& old, const Side& now, const Figures& before, const Figures& after, DiffReport& report) {
  for (const Figures* side : {&before, &after}) {
    report.problems.insert(report.problems.end(), side->losses.begin(), side->losses.end());
    for (const std::string& note : side->notes) {
      if (std::ranges::count(report.notes, note) == 0) report.notes.push_back(note);
    }
  }
  if (old.context.clock && now.context.clock && old.context.clock->rate != now.context.clock->rate) {
    report.notes.push_back(fmt::format("The clock went from {:g} to {:g} MHz; the comparison is in cycles.",
                                       old.context.clock->rate.value, now.context.clock->rate.value));
  }
}

}  // namespace

DiffReport compare(const Side& old, const Side& now, double threshold_percent) {
  const Figures before = figures_of(old);
  const Figures after = figures_of(now);
  DiffReport report{.old_label = old.label,
                    .new_label = now.label,
                    .threshold_percent = threshold_percent,
                    .added = names_only_in(after, before),
                    .gone = names_only_in(before, after)};
  if (report.gone.size() == before.names.size()) {
    throw Error("{} and {} share no kernel or port, so they cannot be compared: the first has {}, the second {}",
                quote(old.label), quote(now.label), some_names(before.names), some_names(after.names));
  }
  add_remarks(old, now, before, after, report);
  // A graph that stopped early has done less, and none of its figures mean what they seem to.
  if (before.deadlock) report.problems.push_back(fmt::format("{} is no baseline. {}", old.label, *before.deadlock));
  if (after.deadlock) {
    report.regressed = true;
    report.problems.push_back(fmt::format("{} did not finish. {}", now.label, *after.deadlock));
    report.changes.push_back({.name = after.deadlock_name,
                              .metric = "deadlock",
                              .old_value = before.deadlock ? 1.0 : 0.0,
                              .new_value = 1,
                              .effect = Effect::worse});
  }
  if (before.deadlock || after.deadlock) return report;
  Comparison(before, after, report).compare_all();
  std::ranges::stable_sort(report.changes, std::greater{},
                           [](const Change& change) { return change.percent ? std::abs(*change.percent) : -1; });
  return report;
}

bool has_findings(const DiffReport& report) { return report.regressed || !report.problems.empty(); }

}  // namespace aieutil::diff
