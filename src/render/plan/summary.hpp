#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/configure/stage.hpp"
#include "render/writers/page.hpp"

namespace aieutil::configure {

enum class Outcome : std::uint8_t { failed, planned, applied, in_force, removed };
constexpr auto enum_names(Outcome /*tag*/) {
  return std::to_array<std::string_view>({"failed", "planned", "applied", "in_force", "removed"});
}

/// What a `configure` did, or would do.
struct Summary {
  Outcome outcome = Outcome::failed;
  /// The word after `configure`.
  std::optional<Purpose> part;
  std::optional<DeviceInfo> device;
  /// The ini that was read.
  std::optional<std::string> ini;
  /// Empty until it is known.
  std::optional<Design> design;
  Plan plan;
  /// What `--off` took off.
  Plan removed;
  /// A dry run's, when they were asked for.
  std::optional<std::vector<Changes>> changes;
  /// What became of the plan's trace.
  std::optional<trace_setup::TraceSetup> trace;
  Diagnostics diagnostics;
};

/// The diagnostics are not part of the text: they go to standard error.
void print(const Summary& summary, Page& page);
[[nodiscard]] Json report_json(const Summary& summary);

}  // namespace aieutil::configure
