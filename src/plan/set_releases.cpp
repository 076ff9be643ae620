#include "plan/set_releases.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace aieutil::plan {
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

std::optional<std::string> advice_on_releases(const MetricSet& set, std::string_view written) {
  const auto* renaming = std::ranges::find(renamings, written, &Renaming::old_name);
  if (renaming == renamings.end()) return std::nullopt;
  return fmt::format("XRT {} takes '{}'; XRT {} and later take '{}'", renaming->old_releases, written,
                     renaming->new_since, set.name);
}

}  // namespace aieutil::plan
