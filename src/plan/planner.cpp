#include "plan/planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "plan/entries.hpp"
#include "plan/precedence.hpp"

namespace aieutil::plan {
namespace {

/// A start by iteration counts the event that the compiler raises in each. Without it the start would never come.
bool can_count_iterations(const Location& at, const Job& job) {
  if (job.design.marks_iterations || !job.design.has_metadata) return true;
  job.diagnostics.warning(
      at, fmt::format("the design was not compiled with --graph-iterator-event=true, so the {} starts at once",
                      name_of(job.purpose)));
  return false;
}

void plan_profile_start(ProfilePlan& profile, const ProfileSettings& settings, const Job& job) {
  const auto is_timed = [](const PlanEntry& entry) { return entry.bytes || entry.metric_set == latency_set; };
  if (!settings.start_iteration) return;
  const std::vector<Tile>& cores = profile.cores;
  if (std::ranges::none_of(profile.entries, is_timed) || cores.empty()) {
    job.diagnostics.warning(
        settings.start_at,
        fmt::format("start_type has no effect: in a profile it delays only {} and {}, by counting on a core",
                    byte_count_set, latency_set));
  } else if (can_count_iterations(settings.start_at, job)) {
    profile.start_iteration = settings.start_iteration;
    profile.iteration_tile = cores.front();
    if (profile.latencies.empty()) return;
    job.diagnostics.warning(
        settings.start_at,
        "a latency that starts at an iteration finds the stream flowing, so its ends need not time the same word; "
        "give the word's number instead, as in GRAPH:IN:GRAPH:OUT:1025");
  }
}

ProfilePlan plan_profile(const ProfileSettings& settings, Locator& locator, const Job& job) {
  ProfilePlan profile{.entries = entries_of(Settlement(settings.selectors, locator, job).held(), job)};
  add_latencies(profile, settings.latencies, locator, job);
  add_watches(profile, settings.watches, locator, job);
  // Most xrt.ini files spell out the default value, so that does not count as the user's choice.
  const Nanoseconds usual = std::exchange(profile.interval, settings.interval.value_or(profile.interval));
  if (profile.interval == usual) profile.first_turn = shortest_turn;
  profile.cores = locator.find({}, {}, TileKind::core, Purpose::profile)->tiles;
  profile.partition = job.design.partition;
  plan_profile_start(profile, settings, job);
  return profile;
}

Cycles delay_in_cycles(const TraceSettings& settings, std::optional<Megahertz> clock, Diagnostics& diagnostics) {
  const std::optional<double> seconds = settings.start_time.seconds;
  if (!seconds) return settings.start_time.cycles;
  if (clock) return Cycles{static_cast<std::uint64_t>(std::min(std::round(*seconds * clock->value * 1e6), 0x1p63))};
  diagnostics.error(settings.start_at,
                    "start_time is a time, but the array's clock is not known; give it in cycles, without a unit");
  return {};
}

TracePlan plan_trace(const TraceSettings& settings, std::optional<Megahertz> clock, Locator& locator, const Job& job) {
  TracePlan trace{.entries = entries_of(Settlement(settings.selectors, locator, job).held(), job),
                  .start = settings.start,
                  .start_delay = delay_in_cycles(settings, clock, job.diagnostics),
                  .start_iteration = settings.start_iteration,
                  .stop_on_event1 = settings.stop_on_event1};
  if (trace.start == TraceStart::iteration && !can_count_iterations(settings.start_at, job))
    trace.start = TraceStart::time;
  for (PlanEntry& entry : trace.entries) {
    if (entry.unit.module != Module::core || entry.mode == TraceMode::execution) continue;
    entry.mode = settings.core_mode.value_or(entry.mode);
  }
  trace.buffer_bytes = settings.buffer_bytes.value_or(trace.buffer_bytes);
  trace.periodic_offload = settings.periodic_offload.value_or(trace.periodic_offload);
  trace.offload_interval = settings.offload_interval.value_or(trace.offload_interval);
  trace.reuse_buffer = settings.reuse_buffer.value_or(trace.reuse_buffer);
  trace.keep_alive = settings.keep_alive.value_or(trace.keep_alive);
  return trace;
}

std::string why_empty(Purpose purpose, bool has_selectors) {
  if (has_selectors) return fmt::format("no {} selector leaves anything selected", name_of(purpose));
  return purpose == Purpose::profile
             ? "the profile has no selector, such as tile_based_aie_metrics = all:heat_map under [AIE_profile_settings]"
             : "the trace has no selector, such as tile_based_aie_tile_metrics = all:functions under "
               "[AIE_trace_settings]";
}

/// A profile or trace with nothing to measure is a warning if the other one measures, and an error otherwise.
void report_empty_parts(const Plan& plan, const Settings& settings, Diagnostics& diagnostics) {
  if (diagnostics.has_errors()) return;
  const auto report = [&](const Location& at, const std::string& reason) {
    if (plan.profile || plan.trace) return diagnostics.warning(at, reason);
    diagnostics.error(at, "nothing to measure: " + reason);
  };
  if (!settings.found) {
    return report(
        {},
        "no xrt.ini was found; give one with --ini, or a setting such as --set tile_based_aie_metrics=all:heat_map");
  }
  if (!settings.profile && !settings.trace) {
    report({.file = settings.file.value_or("")},
           settings.file
               ? "neither aie_profile nor aie_trace is true under [Debug]"
               : "no setting turns on a profile or a trace, as --set tile_based_aie_metrics=all:heat_map would");
  }
  if (settings.profile && !plan.profile) {
    report(settings.profile->at, why_empty(Purpose::profile, !settings.profile->selectors.empty()));
  }
  if (settings.trace && !plan.trace)
    report(settings.trace->at, why_empty(Purpose::trace, !settings.trace->selectors.empty()));
}

}  // namespace
}  // namespace aieutil::plan

namespace aieutil {

Plan make_plan(const Settings& settings, const Design& design, std::optional<Megahertz> clock,
               Diagnostics& diagnostics) {
  plan::Locator locator(design, diagnostics);
  Plan result;
  if (settings.profile) {
    result.profile = plan::plan_profile(*settings.profile, locator, {Purpose::profile, design, diagnostics});
    if (result.profile->entries.empty()) result.profile.reset();
  }
  if (settings.trace) {
    result.trace =
        plan::plan_trace(*settings.trace, clock ? clock : design.clock, locator, {Purpose::trace, design, diagnostics});
    if (result.trace->entries.empty()) result.trace.reset();
  }
  plan::report_empty_parts(result, settings, diagnostics);
  return result;
}

}  // namespace aieutil
