#include "analysis/diff/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "analysis/diff/figures.hpp"
#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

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

double percent_from(double ratio) { return 100 * (ratio - 1); }

/// How much worse than the truth each side's figure may be, as a ratio.
struct Doubts {
  double old = 1;
  double now = 1;
};

class Comparison {
 public:
  Comparison(const Figures& old, const Figures& now, DiffReport& report)
      : old_(old), now_(now), report_(report), per_(report.options.per) {}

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
    } else if (per_ && !amounts(*per_)) {
      report_.problems.push_back(fmt::format("--per {}: {}", name_of(*per_), why_not_counted(*per_)));
    } else if (!per_ && wants_per_) {
      report_.problems.push_back(why_per_is_needed());
    } else if (judged_ == 0) {
      report_.problems.emplace_back("the two have no time or throughput in common; record both with the same settings");
    }
  }

 private:
  [[nodiscard]] const std::optional<AmountPair>& amounts(Per per) const {
    return report_.amounts.at(static_cast<std::size_t>(per));
  }

  static std::string_view why_not_counted(Per per) {
    constexpr auto reasons =
        std::to_array<std::string_view>({"a side holds only a part of its run",
                                         "the calls were not counted on both sides, which takes a trace or timestamps",
                                         "no port's words were counted on both sides"});
    return reasons.at(static_cast<std::size_t>(per));
  }

  [[nodiscard]] std::string why_per_is_needed() const {
    std::vector<std::string> choices;
    for (const Per per : all_pers) {
      if (amounts(per)) choices.push_back(fmt::format("--per {}", name_of(per)));
    }
    const std::string_view state = report_.work == Likeness::different ? "the two did different amounts of work"
                                                                       : "the amounts of work are not known";
    if (choices.empty()) return fmt::format("{}; measure whole runs, or count a port's words", state);
    return fmt::format("{}; say what is the same on both sides with {}", state,
                       join(choices, choices.size() == 2 ? " or " : ", "));
  }

  [[nodiscard]] bool exceeds(double percent) const {
    return percent > report_.options.threshold_percent + rounding_percent;
  }

  /// Only what the doubts cannot explain counts as better or worse.
  Effect effect_of(Sense rise, Doubts doubts, double ratio) {
    if (std::isinf(doubts.old) || std::isinf(doubts.now)) return Effect::not_judged;
    ++judged_;
    const bool rise_is_worse = rise == Sense::worse;
    const double least = ratio / (rise_is_worse ? doubts.now : doubts.old);
    const double most = ratio * (rise_is_worse ? doubts.old : doubts.now);
    if (exceeds(percent_from(least))) return rise_is_worse ? Effect::worse : Effect::better;
    if (exceeds(-percent_from(most))) return rise_is_worse ? Effect::better : Effect::worse;
    return exceeds(std::abs(percent_from(ratio))) ? Effect::not_judged : Effect::within_threshold;
  }

  /// Whether the two figures are of the same work.
  [[nodiscard]] bool is_comparable(Scope scope, const std::string& name) const {
    if (scope == Scope::any) return true;
    if (per_ && scope == Scope::total) return amounts_of(*per_, name, old_.amounts, now_.amounts).has_value();
    return report_.work == Likeness::same || per_ == (scope == Scope::call ? Per::call : Per::word);
  }

  [[nodiscard]] Doubts doubts_of(const std::string& name, const Figure& before, const Figure& after) const {
    Doubts doubts{.old = before.doubt, .now = after.doubt};
    if (after.scope != Scope::total) return doubts;
    const bool is_divided = per_ && per_ != Per::run;
    const std::optional<AmountPair> counts =
        amounts_of(is_divided ? *per_ : Per::call, name, old_.amounts, now_.amounts);
    if (!counts) return doubts;
    if (is_divided) {
      // Work that a trace has lost took time too.
      doubts.old *= counts->old.most / counts->old.counted;
      doubts.now *= counts->now.most / counts->now.counted;
    } else if (counts->old.counted < counts->now.counted) {
      doubts.now *= old_.unsent_end;
    } else if (counts->now.counted < counts->old.counted) {
      doubts.old *= now_.unsent_end;
    }
    return doubts;
  }

  void compare(const FigureKey& key, const Figure& before, const Figure& after) {
    ++report_.figures_compared;
    Change change{.subject = key.subject,
                  .name = key.name,
                  .metric = key.metric,
                  .old_value = before.value,
                  .new_value = after.value};
    if (before.value > 0) {
      const double ratio = after.value / before.value;
      change.percent = 100 * (after.value - before.value) / before.value;
      for (const Per per : all_pers) {
        const std::optional<AmountPair> counts = amounts_of(per, key.name, old_.amounts, now_.amounts);
        if (!counts || after.scope != Scope::total) continue;
        const double percent = percent_from(ratio * counts->old.counted / counts->now.counted);
        change.percent_per.at(static_cast<std::size_t>(per)) = percent;
        if (per == per_) change.percent = percent;
      }
    }
    const Sense rise = std::max(before.rise, after.rise);
    const bool differs = change.new_value != change.old_value || change.percent.value_or(0) != 0;
    // Doing nothing takes no time, and is no improvement.
    if (before.is_work && before.value > 0 && after.value == 0) {
      idle_.insert(key.name);
    } else if (rise != Sense::neutral && change.percent && is_comparable(after.scope, key.name)) {
      blurred_ = blurred_ || before.doubt > 1 || after.doubt > 1;
      change.effect = effect_of(rise, doubts_of(key.name, before, after), 1 + *change.percent / 100);
    } else if (rise != Sense::neutral && change.percent) {
      // Where nothing has changed at all, there is nothing to explain.
      const bool matters = differs || report_.work == Likeness::different;
      wants_per_ |= matters;
      judged_ += matters ? 0 : 1;
    }
    report_.regressed = report_.regressed || change.effect == Effect::worse;
    if (differs || (rise != Sense::neutral && report_.work == Likeness::different))
      report_.changes.push_back(std::move(change));
  }

  const Figures& old_;
  const Figures& now_;
  DiffReport& report_;
  std::optional<Per> per_;
  std::size_t judged_ = 0;
  bool blurred_ = false;
  /// A time could not be judged, because it is not known to be for the same work.
  bool wants_per_ = false;
  /// The kernels and ports that worked only in the old run.
  std::set<std::string> idle_;
};

void add_remarks(const Side& old, const Side& now, const Figures& before, const Figures& after, DiffReport& report) {
  for (const Figures* side : {&before, &after}) {
    for (const std::string& loss : side->losses) add_once(report.problems, loss);
    for (const std::string& note : side->notes) add_once(report.notes, note);
  }
  if (old.context.clock && now.context.clock && old.context.clock->rate != now.context.clock->rate) {
    report.notes.push_back(fmt::format("The clock went from {:g} to {:g} MHz; the comparison is in cycles.",
                                       old.context.clock->rate.value, now.context.clock->rate.value));
  }
}

}  // namespace

DiffReport compare(const Side& old, const Side& now, const Options& options) {
  Figures before = figures_of(old);
  Figures after = figures_of(now);
  std::vector<std::string> renamings = match_renamed_cores(before, after);
  complete_budgets(before, after);
  DiffReport report{.old_label = old.label,
                    .new_label = now.label,
                    .options = options,
                    .work = likeness_of(before.amounts, after.amounts),
                    .added = names_only_in(after, before),
                    .gone = names_only_in(before, after),
                    .notes = std::move(renamings)};
  for (const Per per : all_pers)
    report.amounts.at(static_cast<std::size_t>(per)) = amounts_of(per, "", before.amounts, after.amounts);
  if (report.gone.size() == before.names.size()) {
    throw Error("{} and {} share no kernel or port, so they cannot be compared: the first has {}, the second {}",
                quote(old.label), quote(now.label), some_names(before.names), some_names(after.names));
  }
  add_remarks(old, now, before, after, report);
  std::set<std::string> missed;
  std::ranges::set_intersection(report.gone, before.vital, std::inserter(missed, missed.end()));
  if (!missed.empty())
    report.problems.push_back(
        fmt::format("{} lacks {}, so it may do less than {}", now.label, some_names(missed), old.label));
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
  report.reasons = explain_budgets(before, after, report);
  std::ranges::stable_sort(report.changes, std::greater{},
                           [](const Change& change) { return change.percent ? std::abs(*change.percent) : -1; });
  return report;
}

bool has_findings(const DiffReport& report) { return report.regressed || !report.problems.empty(); }

}  // namespace aieutil::diff
