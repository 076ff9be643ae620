#include "plan/metric_sets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "plan/ini/selector.hpp"

namespace aieutil {
namespace {

/// From the sources of XRT's releases 2022.1 to 2025.2.
struct Renaming {
  std::string_view old_name;
  std::string_view old_releases;
  /// The first release that takes today's name.
  std::string_view new_since;
};

constexpr auto renamings = std::to_array<Renaming>({{"write_bandwidths", "up to 2023.1", "2023.2"},
                                                    {"read_bandwidths", "up to 2023.1", "2023.2"},
                                                    {"input_bandwidths", "up to 2023.1", "2023.2"},
                                                    {"output_bandwidths", "up to 2023.1", "2023.2"},
                                                    {"input_stalls_idle", "up to 2022.1", "2024.1"},
                                                    {"output_stalls_idle", "up to 2022.1", "2024.1"},
                                                    {"functions_partial_stalls", "up to 2024.2", "2024.1"},
                                                    {"functions_all_stalls", "up to 2024.2", "2024.1"},
                                                    {"all", "2023.2", "2024.1"}});

}  // namespace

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

std::optional<std::string> advice_on_releases(const MetricSet& set, std::string_view written) {
  const auto* renaming = std::ranges::find(renamings, written, &Renaming::old_name);
  if (renaming == renamings.end()) return std::nullopt;
  return fmt::format("XRT {} takes '{}'; XRT {} and later take '{}'", renaming->old_releases, written,
                     renaming->new_since, set.name);
}

}  // namespace aieutil
