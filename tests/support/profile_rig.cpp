#include "support/profile_rig.hpp"

#include "base/json.hpp"
#include "measure/profile/poller.hpp"
#include "measure/staging/staging.hpp"
#include "render/writers/terminal_page.hpp"

namespace aieutil::testing {

PlanEntry profile_entry(Unit unit, std::initializer_list<std::string_view> events, std::optional<SwitchPort> port,
                        Generation generation) {
  PlanEntry entry{.unit = unit, .metric_set = "chosen", .origin = {.file = "xrt.ini", .line = 4}};
  const EventTable& table = events_of(generation, unit.module);
  for (const std::string_view name : events) {
    const EventId id = table.id_of(name);
    entry.events.push_back({.source = unit.module, .id = id, .port = table.as_port(id) ? port : std::nullopt});
  }
  return entry;
}

void ProfileRig::configure(const ProfilePlan& plan) {
  const DeviceStep step(*device);
  Staging staging(*device, *device->info().geometry, Staging::Mode::apply);
  setup = profile::set_up(plan, staging, diagnostics);
  for (const RegisterWrite& write : staging.finish().writes) {
    if (write.mask == UINT32_MAX) {
      device->write(write.tile, write.offset, write.value);
    } else {
      device->mask_write(write.tile, write.offset, write.mask, write.value);
    }
  }
  profile::mark_start(setup, *device);
}

std::string ProfileRig::log_once() {
  StringOutput log;
  profile::Poller poller(*device, setup, profile::WindowKind::since_configure, log);
  poller.poll();
  poller.finish();
  return log.text();
}

std::string ProfileRig::log_polled(Cycles step, unsigned steps) {
  StringOutput log;
  profile::Poller poller(*device, setup, profile::WindowKind::polled, log);
  poller.poll();
  for (unsigned taken = 0; taken < steps; ++taken) {
    device->run_exactly(step);
    poller.poll();
  }
  poller.finish();
  return log.text();
}

profile::ProfileReport ProfileRig::read_once() { return profile_of(log_once()); }

profile::ProfileReport ProfileRig::read_polled(Cycles step, unsigned steps) {
  return profile_of(log_polled(step, steps));
}

std::string ProfileRig::messages() const {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics.sorted()) text += to_string(diagnostic) + '\n';
  return text;
}

profile::ProfileReport profile_of(std::string bytes, const Context& context, const ReportOptions& options) {
  return profile::analyse({.source = memory_source("readings", std::move(bytes))}, context, options);
}

RenderedProfile::RenderedProfile(const profile::ProfileReport& report) : json(dump_json(report_json(report))) {
  StringOutput text_output;
  TerminalPage page(text_output, {});
  print(report, page);
  text = text_output.text();

  StringOutput csv_output;
  CsvWriter csv_writer(csv_output);
  write_csv(report, csv_writer);
  csv = csv_output.text();

  StringOutput metrics_output;
  MetricsWriter metrics(std::vector<MetricLabel>{{"device", "test"}});
  add_metrics(report, metrics);
  metrics.write(metrics_output);
  prometheus = metrics_output.text();
}

}  // namespace aieutil::testing
