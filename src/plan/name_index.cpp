#include "plan/name_index.hpp"

#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "plan/ini/values.hpp"

namespace aieutil::plan {
namespace {

/// A suggestion compares with every name of the design, which for thousands of mistakes would take minutes.
constexpr std::size_t most_advised = 100;

std::string between_dots(std::string_view name) { return "." + settings::without_blanks(name) + "."; }

}  // namespace

void NameIndex::add(std::size_t item, std::string_view name) {
  if (!name.empty())
    names_.push_back({.item = item, .dotted = between_dots(name), .lower = to_lower(between_dots(name))});
}

std::vector<std::size_t> NameIndex::find(const Phrase& wanted, Pieces pieces,
                                         const std::function<bool(std::size_t)>& admits, std::string_view where,
                                         Diagnostics& diagnostics) {
  std::vector<std::size_t> items;
  std::string example;
  const auto search = [&](std::string Name::*form, const std::string& text) {
    for (const Name& name : names_) {
      if ((name.*form).find(text) == std::string::npos || !admits(name.item)) continue;
      if (items.empty()) example = name.dotted.substr(1, name.dotted.size() - 2);
      if (items.empty() || items.back() != name.item) items.push_back(name.item);
    }
    return !items.empty();
  };
  if (search(&Name::dotted, between_dots(wanted.text))) return items;
  if (search(&Name::lower, to_lower(between_dots(wanted.text)))) {
    warn_about_xrt(wanted,
                   fmt::format("XRT would not find the {} {}, as it minds case; the design has {}", noun_,
                               quote(wanted.text), quote(example)),
                   diagnostics);
  } else if (pieces == Pieces::taken && search(&Name::dotted, wanted.text)) {
    diagnostics.warning(wanted.at,
                        fmt::format("no {} is called {}; as in XRT, it selects those whose names contain it, "
                                    "such as {}",
                                    noun_, quote(wanted.text), quote(example)));
  } else {
    diagnostics.error(wanted.at,
                      fmt::format("unknown {} {}{}{}", noun_, quote(wanted.text), where, advice(wanted, admits)));
  }
  return items;
}

std::string NameIndex::advice(const Phrase& wanted, const std::function<bool(std::size_t)>& admits) {
  if (++mistakes_ > most_advised) return "";
  std::vector<std::string> offered;
  std::set<std::string_view> seen;
  for (const Name& name : names_) {
    if (!admits(name.item)) continue;
    const std::string_view whole = std::string_view(name.dotted).substr(1, name.dotted.size() - 2);
    const bool dotted = wanted.text.find('.') != std::string::npos;
    for (const std::string_view part : dotted ? std::vector{whole} : split(whole, '.')) {
      if (seen.insert(part).second) offered.emplace_back(part);
    }
  }
  return offered.empty() ? fmt::format("; there is no {} to choose", noun_) : "; " + suggest(wanted.text, offered);
}

}  // namespace aieutil::plan
