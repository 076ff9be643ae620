#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "measure/trace/trace_setup.hpp"
#include "model/changes.hpp"
#include "model/plan.hpp"
#include "model/profile_setup.hpp"

namespace aieutil::configure {

/// A profile or a trace on a device: its plan, how it was set up, and the registers and resources to give back.
template <typename PartPlan, typename Setup>
struct Installed {
  PartPlan plan;
  Setup setup;
  Holdings holdings;

  static void fields(auto& self, auto& field) {
    field("plan", self.plan);
    field("setup", self.setup);
    field("holdings", self.holdings);
  }
};
using InstalledProfile = Installed<ProfilePlan, profile::ProfileSetup>;
using InstalledTrace = Installed<TracePlan, trace_setup::TraceSetup>;

/// A profile or a trace that has been replaced or switched off, but whose registers are not yet restored.
struct Leftover {
  Holdings holdings;
  /// Its transfers must be ended first.
  std::optional<trace_setup::TraceSetup> trace;

  static void fields(auto& self, auto& field) {
    field("holdings", self.holdings);
    field("trace", self.trace);
  }
};

/// What we have done to a device, kept from one command to the next. It is saved before each change as well as after,
/// so that whatever a killed command leaves can be cleaned up.
struct Ledger {
  static constexpr std::uint32_t present_version = 2;

  std::uint32_t version = present_version;
  /// Of the loaded design that all this was done to.
  std::string design_identity;
  /// Only if it came from `--design`; otherwise the device has it.
  std::optional<Design> design;
  std::optional<InstalledProfile> profile;
  std::optional<InstalledTrace> trace;
  /// The part that was applied last. Where both changed one setting, it must be undone first.
  Purpose newest = Purpose::profile;
  /// In the order in which to take them off.
  std::vector<Leftover> leftovers;
  /// Buffers that a DMA may still write to. Only a new design frees them.
  std::vector<HeldBuffer> pinned;
  /// The process of the `record` that is using the configuration.
  std::optional<std::int32_t> recorder;

  [[nodiscard]] bool is_empty() const { return !profile && !trace && leftovers.empty() && pinned.empty(); }
  [[nodiscard]] Plan plan() const;
  /// Throws `Error` if a `record` in another process is using the configuration.
  void require_no_recorder() const;

  static void fields(auto& self, auto& field) {
    field("version", self.version);
    field("design_identity", self.design_identity);
    field("design", self.design);
    field("profile", self.profile);
    field("trace", self.trace);
    field("newest", self.newest);
    field("leftovers", self.leftovers);
    field("pinned", self.pinned);
    field("recorder", self.recorder);
  }
};

/// An empty ledger if none was saved.
[[nodiscard]] Ledger load_ledger(LedgerStore& store);
void save_ledger(const Ledger& ledger, LedgerStore& store);

/// Whether the design that a ledger configured has been replaced, and took the configuration with it.
[[nodiscard]] bool is_stale(const Ledger& ledger, const std::optional<LoadedDesign>& loaded);

}  // namespace aieutil::configure
