#include "commands/planning.hpp"

#include "measure/from_device.hpp"
#include "plan/planner.hpp"

namespace aieutil::cmd {

SettingsRequest settings_request_from(const Arguments& arguments) {
  SettingsRequest request{.ini = arguments.value("ini"), .overrides = arguments.all("set")};
  if (!arguments.operands.empty()) request.purpose = enum_from_name<Purpose>(arguments.operands.front());
  if (!arguments.program.empty()) request.application = arguments.program.front();
  return request;
}

configure::Options configure_options_from(const Arguments& arguments, Backend* backend) {
  // No application can come to harm on the simulator.
  return {.may_route = arguments.has("route") || (backend != nullptr && backend->device().info().simulated),
          .sync_timers = arguments.has("sync-timers")};
}

capture::Hints with_design_of(Backend& backend, capture::Hints hints) {
  if (hints.designs.empty()) hints.designs = backend.design_files();
  return hints;
}

Design loaded_design_of(Device& device, const capture::Hints& hints) {
  std::optional<Design> design = capture::design_on(device, hints.designs);
  if (!design) {
    throw Error(
        "no design is loaded on device {}; configure after the application has loaded it, or let "
        "'aieutil record -- COMMAND' wait for it",
        device.info().id);
  }
  if (hints.board && *hints.board != design->geometry)
    throw Error("--board names another array than that of device {}", device.info().id);
  return std::move(*design);
}

std::optional<Clock> best_clock(const capture::Hints& hints, Device* device, const Design& design) {
  if (hints.clock) return hints.clock;
  if (std::optional<Clock> running = device == nullptr ? std::nullopt : device->clock()) return running;
  if (design.clock) return Clock{.rate = *design.clock, .source = "design metadata"};
  return std::nullopt;
}

Plan plan_at(const std::optional<Clock>& clock, const Settings& settings, const Design& design,
             Diagnostics& diagnostics) {
  return make_plan(settings, design, clock ? std::optional(clock->rate) : std::nullopt, diagnostics);
}

}  // namespace aieutil::cmd
