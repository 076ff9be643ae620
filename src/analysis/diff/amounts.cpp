#include "analysis/diff/diff.hpp"

namespace aieutil::diff {
namespace {

void for_each_shared(const AmountsByName& old, const AmountsByName& now, auto&& visit) {
  for (const auto& [name, before] : old) {
    if (const auto after = now.find(name); after != now.end()) visit(name, before, after->second);
  }
}

}  // namespace

Likeness likeness_of(const Amounts& old, const Amounts& now) {
  bool any_counted = false;
  bool any_differs = false;
  const auto weigh = [&](const std::string&, const Amount& before, const Amount& after) {
    any_counted |= before.counted > 0 || after.counted > 0;
    any_differs |= before.counted > after.most || after.counted > before.most;
  };
  for_each_shared(old.calls, now.calls, weigh);
  for_each_shared(old.words, now.words, weigh);
  if (any_differs) return Likeness::different;
  return any_counted && old.runs && now.runs ? Likeness::same : Likeness::unknown;
}

std::optional<AmountPair> amounts_of(Per per, const std::string& name, const Amounts& old, const Amounts& now) {
  if (per == Per::run) {
    if (!old.runs || !now.runs) return std::nullopt;
    return AmountPair{.old = {*old.runs, *old.runs}, .now = {*now.runs, *now.runs}};
  }
  const AmountsByName Amounts::*kind = per == Per::call ? &Amounts::calls : &Amounts::words;
  AmountPair pair;
  const bool has_own = (old.*kind).contains(name) && (now.*kind).contains(name);
  for_each_shared(old.*kind, now.*kind, [&](const std::string& counted, const Amount& before, const Amount& after) {
    if (has_own && counted != name) return;
    pair = {.old = {pair.old.counted + before.counted, pair.old.most + before.most},
            .now = {pair.now.counted + after.counted, pair.now.most + after.most}};
  });
  return pair.old.counted > 0 && pair.now.counted > 0 ? std::optional(pair) : std::nullopt;
}

}  // namespace aieutil::diff
