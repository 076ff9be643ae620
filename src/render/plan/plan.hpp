#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arch/field.hpp"
#include "arch/geometry.hpp"
#include "base/json_fwd.hpp"
#include "measure/configure/configure.hpp"
#include "model/plan.hpp"
#include "render/writers/page.hpp"

namespace aieutil {

/// Entries that differ only in their tile are shown together, so a full array takes a few lines.
void print(const Plan& plan, Generation generation, Page& page);
/// `{profile[], trace[], profile_options, trace_options}`.
[[nodiscard]] Json plan_json(const Plan& plan, Generation generation);

}  // namespace aieutil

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

/// The registers that a configuration may write, named after AMD's register reference. A core tile has two modules, so
/// its names say which: "core TRACE_CONTROL0".
class RegisterNames {
 public:
  explicit RegisterNames(const Geometry& geometry);

  /// Empty for any other register.
  [[nodiscard]] std::string of(Tile tile, Offset offset) const;

 private:
  Geometry geometry_;
  std::map<TileKind, std::map<Offset, std::string>> names_;
};

}  // namespace aieutil::configure
