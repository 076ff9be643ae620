#include "plan/metric_sets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "plan/ini/selector.hpp"

namespace aieutil {

std::vector<std::string> current_names(const MetricSet& set) {
  std::vector<std::string> names{std::string(set.name)};
  if (!set.alias.empty()) names.emplace_back(set.alias);
  return names;
}

std::vector<std::string> old_names(const MetricSet& set) {
  if (set.old_names.empty()) return {};
  const std::vector<std::string_view> names = split(set.old_names, ',');
  return {names.begin(), names.end()};
}

bool is_called(const MetricSet& set, std::string_view name) {
  const auto matches = [&](std::string_view known) { return equal_ignoring_case(known, name); };
  return std::ranges::any_of(current_names(set), matches) || std::ranges::any_of(old_names(set), matches);
}

const MetricSet* find_metric_set(Purpose purpose, Module module, Generation generation, std::string_view name) {
  for (const MetricSet& set : metric_sets()) {
    if (set.purpose == purpose && set.module == module && set.exists_on(generation) && is_called(set, name)) {
      return &set;
    }
  }
  return nullptr;
}

std::vector<std::string> metric_set_names(Purpose purpose, Module module, std::optional<Generation> generation) {
  std::vector<std::string> names;
  for (const MetricSet& set : metric_sets()) {
    if (set.purpose != purpose || set.module != module || (generation && !set.exists_on(*generation))) continue;
    // The latency has a key of its own.
    if (set.name == latency_set || std::ranges::find(names, set.name) != names.end()) continue;
    for (std::string& name : current_names(set)) names.push_back(std::move(name));
  }
  return names;
}

std::string describe_use(Purpose purpose, Module module) {
  constexpr auto nouns = std::to_array<std::string_view>({"core", "memory module", "memory tile", "interface"});
  if (purpose == Purpose::trace && module == Module::core) return "AIE tile trace";
  return fmt::format("{} {}", nouns.at(static_cast<std::size_t>(module)), name_of(purpose));
}

}  // namespace aieutil
