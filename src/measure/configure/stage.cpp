#include <algorithm>

#include "driver/driver.hpp"
#include "measure/configure/configure.hpp"
#include "measure/profile/poller.hpp"

namespace aieutil::configure {
namespace {

/// Zeroes the timers, and then puts back the registers that this took.
Changes stage_timer_sync(const Design& design, Staging& staging, Diagnostics& diagnostics) {
  std::vector<Tile> tiles;
  std::vector<Unit> units;
  for (const Tile tile : design.geometry.tiles(design.partition)) {
    if (staging.is_gated(tile)) continue;
    tiles.push_back(tile);
    for (const Module module : modules_of(design.geometry.kind_of(tile))) units.push_back({tile, module});
  }
  const std::optional<std::uint8_t> column_channel = staging.take_broadcast(units);
  const std::optional<std::uint8_t> row_channel = staging.take_broadcast(units);
  if (column_channel && row_channel) {
    Driver(staging, design.geometry).synchronise_timers(tiles, *column_channel, *row_channel);
  } else {
    diagnostics.error({}, "--sync-timers needs two broadcast channels that are free in every tile, and there are none");
  }
  Changes changes = staging.finish();
  changes.writes.insert(changes.writes.end(), changes.holdings.undo.begin(), changes.holdings.undo.end());
  staging.replace({.undo = changes.holdings.undo});
  return changes;
}

template <typename Part>
void make_way(const std::optional<Part>& part, bool replaced, Staging& staging) {
  if (part && replaced) staging.replace(part->holdings);
  if (part && !replaced) staging.respect(part->holdings);
}

std::ptrdiff_t counters_of_trace(const Plan& plan, const Design& design, const Options& options, const Ledger& ledger,
                                 Device& device) {
  Staging staging(device, design.geometry, Staging::Mode::dry_run);
  Staged staged;
  Diagnostics unheard;
  stage(plan, design, options, ledger, staging, staged, unheard);
  if (unheard.has_errors()) return -1;
  return std::ranges::count(staged.trace->holdings.resources, ResourceKind::counter, &Resource::kind);
}

}  // namespace

void stage(const Plan& plan, const Design& design, const Options& options, const Ledger& ledger, Staging& staging,
           Staged& staged, Diagnostics& diagnostics) {
  make_way(ledger.profile, plan.profile.has_value(), staging);
  make_way(ledger.trace, plan.trace.has_value(), staging);
  if (options.sync_timers) staged.changes.push_back(stage_timer_sync(design, staging, diagnostics));
  if (plan.trace) {
    const trace_setup::TraceOptions trace_options{.may_route = options.may_route,
                                                  .offloaded = options.recording,
                                                  .replaces = ledger.trace ? &ledger.trace->setup : nullptr};
    trace_setup::TraceSetup setup = trace_setup::set_up(*plan.trace, design, trace_options, staging, diagnostics);
    staged.trace = {*plan.trace, std::move(setup), staged.changes.emplace_back(staging.finish()).holdings};
  }
  if (plan.profile) {
    const profile::Readout readout = options.recording ? profile::Readout::polled : profile::Readout::any;
    profile::ProfileSetup setup = profile::set_up(*plan.profile, staging, diagnostics, readout);
    staged.profile = {*plan.profile, std::move(setup), staged.changes.emplace_back(staging.finish()).holdings};
  }
}

Plan with_room_for_trace(const Plan& plan, const Design& design, const Options& options, const Ledger& ledger,
                         Device& device, Diagnostics& diagnostics) {
  if (!plan.trace || plan.profile || !ledger.profile) return plan;
  Plan both{.profile = ledger.profile->plan, .trace = plan.trace};
  const std::ptrdiff_t wanted = counters_of_trace(both, design, options, ledger, device);
  if (wanted <= 0 || wanted <= counters_of_trace(plan, design, options, ledger, device)) return plan;
  diagnostics.warning({}, "the trace needs counters that the profile held, so the profile starts again with fewer");
  return both;
}

}  // namespace aieutil::configure
