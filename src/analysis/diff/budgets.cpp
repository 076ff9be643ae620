#include <algorithm>
#include <cmath>

#include "analysis/diff/figures.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::diff {
namespace {

struct FixedPart {
  std::string_view metric;
  std::string_view phrase;
  Cycles trace::Budget::*cycles;
};
constexpr auto fixed_parts =
    std::to_array<FixedPart>({{"region_cycles", "in its regions", &trace::Budget::region_cycles},
                              {"outside_cycles", "outside its regions", &trace::Budget::outside_cycles},
                              {"lost_cycles", "that the trace lost", &trace::Budget::lost_cycles}});

/// A part that explains less of the change than this is not named.
constexpr double least_named_share = 0.1;

struct PartChange {
  std::string phrase;
  double cycles = 0;
};

struct CoreChange {
  double old_cycles = 0;
  double gained = 0;
  std::vector<PartChange> parts;
};

std::string phrase_of(const std::string& metric) {
  const FixedPart* fixed = find_by(fixed_parts, metric, &FixedPart::metric);
  return fixed == nullptr ? metric : std::string(fixed->phrase);
}

std::string whole_cycles(double cycles) {
  return format_count(static_cast<std::uint64_t>(std::llround(std::abs(cycles))));
}

std::string sentence_on(const std::string& core, CoreChange change, std::optional<Per> per) {
  std::ranges::stable_sort(change.parts, std::greater{}, [](const PartChange& part) { return std::abs(part.cycles); });
  std::vector<std::string> named;
  for (const PartChange& part : change.parts) {
    if (std::abs(part.cycles) >= least_named_share * std::abs(change.gained))
      named.push_back(
          fmt::format("{} {} {}", whole_cycles(part.cycles), part.cycles > 0 ? "more" : "fewer", part.phrase));
  }
  return fmt::format("{} takes {} cycles {}{}{}{}.", core, whole_cycles(change.gained),
                     change.gained > 0 ? "more" : "less",
                     per ? fmt::format(" for the same number of {}s", name_of(*per)) : " in all",
                     named.empty() ? "" : ": ", join(named, ", "));
}

}  // namespace

void add_budget(const std::string& name, const trace::Budget& budget, Figures& side) {
  const auto add = [&](std::string metric, Cycles cycles) {
    Figure& figure = side.figures[{Subject::budget, name, std::move(metric)}];
    figure = {.value = figure.value + static_cast<double>(cycles.value), .scope = Scope::total};
  };
  for (const FixedPart& part : fixed_parts) add(std::string(part.metric), budget.*part.cycles);
  for (const trace::Wait& wait : budget.waits) add("waiting for " + wait.title(), wait.cycles);
}

void complete_budgets(Figures& old, Figures& now) {
  for (const auto& [one, other] : {std::pair(&old, &now), std::pair(&now, &old)}) {
    for (const auto& [key, figure] : one->figures) {
      if (key.subject == Subject::budget &&
          other->figures.contains({key.subject, key.name, std::string(fixed_parts[0].metric)}))
        other->figures.try_emplace(key, Figure{.scope = Scope::total});
    }
  }
}

std::vector<std::string> explain_budgets(const Figures& old, const Figures& now, const DiffReport& report) {
  const std::optional<Per> per = report.options.per;
  std::map<std::string, CoreChange> cores;
  for (const auto& [key, before] : old.figures) {
    const auto after = now.figures.find(key);
    if (key.subject != Subject::budget || after == now.figures.end()) continue;
    const std::optional<AmountPair> counts = per ? amounts_of(*per, key.name, old.amounts, now.amounts) : std::nullopt;
    if (per && !counts) continue;
    const double gained = after->second.value * (counts ? counts->old.counted / counts->now.counted : 1) - before.value;
    CoreChange& core = cores[key.name];
    core.old_cycles += before.value;
    core.gained += gained;
    core.parts.push_back({.phrase = phrase_of(key.metric), .cycles = gained});
  }
  std::vector<std::string> sentences;
  for (const auto& [name, core] : cores) {
    if (100 * std::abs(core.gained) > report.options.threshold_percent * core.old_cycles)
      sentences.push_back(
          sentence_on(name, core, per == Per::run && report.work == Likeness::same ? std::nullopt : per));
  }
  return sentences;
}

}  // namespace aieutil::diff
