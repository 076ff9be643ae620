#include "support/diagnosis_rig.hpp"

#include "analysis/diagnosis/verdict_plan.hpp"
#include "formats/design/design_file.hpp"
#include "measure/readings/readings.hpp"
#include "plan/planner.hpp"

namespace aieutil::testing {

WorkloadBuilder TwoKernels::workload() const {
  const auto port = board.starts_with("npu") ? &WorkloadBuilder::gmio : &WorkloadBuilder::plio;
  WorkloadBuilder builder(board, iterations);
  (builder.*port)("in", 2, {{"words_per_cycle", input_rate}});
  (builder.*port)("out", 3, {{"words_per_cycle", output_rate}});
  return builder.kernel("first", tile_at(2, 3), first_cycles)
      .kernel(second_name, tile_at(3, 3), second_cycles, {{"bank_conflicts", second_conflicts}})
      .edge("in", "first", 100)
      .edge("first", second_name, 100)
      .edge(second_name, "out", 100);
}

DiagnosisRig::DiagnosisRig(const WorkloadBuilder& workload) : ProfileRig(workload) {
  const LoadedDesign loaded = device->loaded_design().value();
  context = {.geometry = device->info().geometry,
             .clock = device->clock(),
             .design = parse_design_metadata(loaded.metadata, "the device", loaded.partition, device->info().geometry)};
  routes = status::read_routes(*device, *context.design);
}

DiagnosisRig& DiagnosisRig::watch_for_verdict() {
  configure(diagnosis::verdict_plan(*context.design, routes));
  return *this;
}

DiagnosisRig& DiagnosisRig::watch(std::vector<std::string> settings) {
  for (std::string& setting : settings) setting.insert(0, "profile.");
  const Settings read = read_settings(nullptr, {.overrides = std::move(settings)}, diagnostics);
  const Plan plan = make_plan(read, *context.design, std::nullopt, diagnostics);
  if (!plan.profile) throw Error("the settings measure nothing: {}", messages());
  configure(*plan.profile);
  return *this;
}

DiagnosisRig& DiagnosisRig::run(std::optional<std::uint64_t> cycles) {
  cycles ? device->run_exactly(Cycles{*cycles}) : device->run();
  return *this;
}

DiagnosisRig& DiagnosisRig::poll(std::uint64_t step, unsigned polls) {
  profile = profile_of(log_polled(Cycles{step}, polls), context);
  return *this;
}

diagnosis::Evidence DiagnosisRig::evidence() {
  if (!profile && !setup.entries.empty()) profile = profile_of(log_once(), context);
  return {.profile = profile ? &*profile : nullptr,
          .snapshots = diagnosis::observe(*device, *context.design),
          .routes = routes};
}

diagnosis::BottleneckReport DiagnosisRig::verdict(const ReportOptions& options) {
  return diagnosis::analyse(evidence(), context, options);
}

diff::Side DiagnosisRig::side(std::string label) {
  return {.label = std::move(label), .context = context, .evidence = evidence()};
}

}  // namespace aieutil::testing
