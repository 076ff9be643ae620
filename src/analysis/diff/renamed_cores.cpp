#include <algorithm>

#include "analysis/diff/figures.hpp"

namespace aieutil::diff {
namespace {

/// A tile's words are listed under its name, a line break and the event.
void rename_amounts(AmountsByName& amounts, const std::string& from, const std::string& to) {
  AmountsByName renamed;
  for (const auto& [name, amount] : amounts) {
    const bool is_its = name == from || name.starts_with(from + '\n');
    renamed[is_its ? to + name.substr(from.size()) : name] = amount;
  }
  amounts = std::move(renamed);
}

void rename_core(Figures& side, const std::string& from, const std::string& to) {
  std::map<FigureKey, Figure> figures;
  for (const auto& [key, figure] : side.figures)
    figures[{key.subject, key.name == from ? to : key.name, key.metric}] = figure;
  side.figures = std::move(figures);
  for (std::set<std::string>* names : {&side.names, &side.vital}) {
    names->erase(from);
    names->insert(to);
  }
  rename_amounts(side.amounts.calls, from, to);
  rename_amounts(side.amounts.words, from, to);
}

}  // namespace

std::vector<std::string> match_renamed_cores(Figures& old, const Figures& now) {
  std::vector<std::string> notes;
  const bool each_has_one = old.tiles.size() == 1 && now.tiles.size() == 1;
  for (const auto& before : old.tiles) {
    if (now.names.contains(before.first)) continue;
    const auto successor = std::ranges::find_if(now.tiles, [&](const auto& after) {
      return !old.names.contains(after.first) && (each_has_one || after.second == before.second);
    });
    if (successor == now.tiles.end()) continue;
    rename_core(old, before.first, successor->first);
    notes.push_back(
        fmt::format("{} is compared with {}, the old side's core {}.", successor->first, before.first,
                    successor->second == before.second ? "on the same tile" : "on " + to_string(before.second)));
  }
  return notes;
}

}  // namespace aieutil::diff
