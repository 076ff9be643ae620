#pragma once

#include <initializer_list>
#include <memory>
#include <string>

#include "model/profile_setup.hpp"
#include "render/reports/profile.hpp"
#include "support/workloads.hpp"

namespace aieutil::testing {

/// An entry that counts the named events of its own module. Port events watch `port`.
[[nodiscard]] PlanEntry profile_entry(Unit unit, std::initializer_list<std::string_view> events,
                                      std::optional<SwitchPort> port = std::nullopt,
                                      Generation generation = Generation::aie_ml);

/// A simulated device with a profile on it, driven as the commands drive it.
struct ProfileRig {
  explicit ProfileRig(const WorkloadBuilder& workload) : device(workload.load()) {}

  void configure(const ProfilePlan& plan);
  /// The log of a one-shot reading.
  [[nodiscard]] std::string log_once();
  /// The log of a window of `steps` steps, each `step` long.
  [[nodiscard]] std::string log_polled(Cycles step, unsigned steps);
  [[nodiscard]] profile::ProfileReport read_once();
  [[nodiscard]] profile::ProfileReport read_polled(Cycles step, unsigned steps);
  /// All diagnostics, a line each.
  [[nodiscard]] std::string messages() const;

  std::unique_ptr<sim::Simulator> device;
  profile::ProfileSetup setup;
  Diagnostics diagnostics;
};

/// The report on a poll log or on one of XRT's files.
[[nodiscard]] profile::ProfileReport profile_of(std::string bytes, const Context& context = {},
                                                const ReportOptions& options = {});

/// A report in each of its formats.
struct RenderedProfile {
  explicit RenderedProfile(const profile::ProfileReport& report);

  std::string text;
  std::string json;
  std::string csv;
  std::string prometheus;
};

}  // namespace aieutil::testing
