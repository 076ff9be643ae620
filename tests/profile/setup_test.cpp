#include "base/json.hpp"
#include "driver/driver.hpp"
#include "fixtures.hpp"
#include "measure/profile/poller.hpp"
#include "measure/staging/staging.hpp"

namespace aieutil::testing {
namespace {

WorkloadBuilder through_buffer() {
  WorkloadBuilder workload("vek280", 64);
  workload.plio("in", 10).plio("out", 12).buffer("stage", stage_unit.tile).kernel("fir", core_unit.tile, 1000);
  workload.edge("in", "stage", 256).edge("stage", "fir", 256).edge("fir", "out", 256);
  return workload;
}

PlanEntry memory_stats() {
  return profile_entry(stage_unit, {"GROUP_MEMORY_CONFLICT", "GROUP_ERRORS", "GROUP_LOCK", "GROUP_WATCHPOINT"});
}

/// Acts as the application would.
void with_driver(ProfileRig& rig, auto&& action) {
  const DeviceStep step(*rig.device);
  Driver driver(*rig.device, *rig.device->info().geometry);
  action(driver);
}

}  // namespace

TEST_CASE("the counter that scrubs ECC is left alone, and the event without a counter is named") {
  ProfileRig rig(paced_by_kernel(4));
  rig.configure({.entries = {crowded_core()}});
  CHECK(rig.setup.units[0].counters == std::vector<std::uint8_t>{1, 2, 3});
  CHECK(rig.messages() ==
        Containing{"xrt.ini:4: note: INSTR_VECTOR on (10,3) core: not measured by a one-shot reading, as 4 events "
                   "share 3 free counters; record, --duration and --watch rotate them"});
  rig.device->run();
  const profile::EventCount waiting = rig.read_once().tiles[0].counters[3];
  CHECK(waiting.standing == Standing::not_measured);
  CHECK(!waiting.value);
  CHECK(!waiting.percent);
}

TEST_CASE("a counter that the application uses is kept off, reserved or not") {
  ProfileRig rig(paced_by_kernel(4));
  with_driver(rig, [](Driver& driver) { driver.set_counter_events(input_unit, 0, event_true, event_true); });
  rig.configure({.entries = {input_entry()}});
  CHECK(rig.setup.units[0].counters == std::vector<std::uint8_t>{1});
  (void)rig.log_polled(Cycles{100}, 5);
  with_driver(rig, [](Driver& driver) { CHECK(driver.read_counter(input_unit, 0) == 500); });
}

TEST_CASE("with no counter left, nothing is measured and that is an error") {
  ProfileRig rig(paced_by_kernel(4));
  with_driver(rig, [](Driver& driver) {
    for (const unsigned counter : {0U, 1U}) driver.set_counter_events(input_unit, counter, event_true, event_true);
  });
  rig.configure({.entries = {input_entry()}});
  CHECK(rig.diagnostics.has_errors());
  CHECK(rig.messages() == Containing{"all of the module's counters are in use"});
}

TEST_CASE("two ports of one tile each get a counter for their first event") {
  WorkloadBuilder workload("vek280", 4);
  workload.plio("in", 10, {{"stream", 0}}).plio("out", 10, {{"stream", 0}}).kernel("fir", core_unit.tile, 100);
  workload.edge("in", "fir", 256).edge("fir", "out", 32);
  PlanEntry output = output_entry();
  output.unit = input_unit;
  ProfileRig rig(workload);
  rig.configure({.entries = {input_entry(), output}});
  rig.device->run();
  const ProfileReport report = rig.read_once();
  CHECK(report.tiles[0].counters[0].value == 4 * 256);
  CHECK(report.tiles[1].counters[0].value == 4 * 32);
  CHECK(!report.tiles[0].counters[1].value);
  CHECK(!report.tiles[0].metric(Metric::idle_percent));
}

TEST_CASE("entries that ask for the same event share its counter") {
  ProfileRig rig(paced_by_kernel(4));
  rig.configure({.entries = {input_entry(), input_entry()}});
  rig.device->run();
  CHECK(!rig.setup.rotates());
  CHECK(rig.read_once().tiles[1].counters[0].value == 4 * 256);
}

TEST_CASE("a gated tile is skipped with a warning, and stays in the report as not measured") {
  ProfileRig rig(paced_by_kernel(4));
  rig.configure({.entries = {input_entry(), profile_entry({tile_at(30, 9), Module::core}, {"ACTIVE"})}});
  CHECK(rig.messages() == Containing{"warning: ACTIVE on (30,9) core: not measured, because the tile is clock-gated"});
  rig.device->run();
  const ProfileEntry gated = rig.read_once().tiles[1];
  CHECK(!gated.cycles);
  CHECK(gated.counters[0].standing == Standing::not_measured);
}

TEST_CASE("a profile that is sure to be polled is not told of one-shot readings") {
  Staging staging(find_board("vek280")->geometry);
  Diagnostics diagnostics;
  (void)profile::set_up({.entries = {crowded_core()}}, staging, diagnostics, profile::Readout::polled);
  CHECK(diagnostics.sorted().at(0).message ==
        "chosen on (10,3) core: 4 events share 3 free counters, so they take turns and their counts are estimates");
}

TEST_CASE("the same shortage on a whole array is one diagnostic") {
  Staging staging(find_board("vck190")->geometry);
  ProfilePlan plan;
  for (unsigned column = 0; column < 50; ++column) {
    for (unsigned row = 1; row <= 8; ++row) {
      plan.entries.push_back(profile_entry({tile_at(column, row), Module::core},
                                           {"MEMORY_STALL", "STREAM_STALL", "LOCK_STALL", "CASCADE_STALL"}, {},
                                           Generation::aie));
    }
  }
  Diagnostics diagnostics;
  CHECK(profile::set_up(plan, staging, diagnostics).units.size() == 400);
  REQUIRE(diagnostics.sorted().size() == 1);
  CHECK(diagnostics.sorted()[0].message == Containing{"CASCADE_STALL on (0,1) core and 399 more tiles"});
}

TEST_CASE("watchpoints and locks that nobody chose are not armed, while a conflict count of 0 is 0") {
  ProfileRig rig(through_buffer());
  rig.configure({.entries = {memory_stats()}});
  rig.device->run();
  const ProfileReport report = rig.read_once();
  const std::vector<profile::EventCount>& counters = report.tiles[0].counters;
  CHECK(counters[1].value == 0);
  CHECK(counters[2].standing == Standing::not_armed);
  CHECK(counters[3].standing == Standing::not_armed);
  CHECK(RenderedProfile(report).json == Containing{R"("value":null,"percent":null)"});
  CHECK(RenderedProfile(report).text == Containing{"not armed"});
}

TEST_CASE("a selected lock counts its acquires and releases, and a watchpoint its line") {
  ProfileRig rig(through_buffer());
  PlanEntry entry = profile_entry(stage_unit, {"LOCK_SEL0_REL", "LOCK_SEL1_REL", "GROUP_LOCK", "GROUP_WATCHPOINT"});
  entry.events[2].group_members = 0x7;
  rig.configure(
      {.entries = {entry},
       .watches = {{.unit = stage_unit, .watchpoints = {{.byte_address = 0x20, .reads = false}}, .locks = {1}}}});
  {
    const DeviceStep step(*rig.device);
    CHECK(rig.device->read(stage_unit.tile, Offset{0x94100}) == 0x1FF00020);
    CHECK(rig.device->read(stage_unit.tile, Offset{0xC0400}) == 0x1003F);
  }
  rig.device->run();
  const std::vector<profile::EventCount> counters = rig.read_once().tiles[0].counters;
  CHECK(counters[0].value == 64);
  CHECK(counters[1].standing == Standing::not_armed);
  // An acquire may fall in the cycle of a release.
  CHECK(counters[2].value >= 64);
  CHECK(counters[2].value <= 128);
  // The first of two buffers takes every other block, and the simulator raises a watchpoint once in each.
  CHECK(counters[3].value == 32);
}

TEST_CASE("a watchpoint of the application's is left as it is") {
  ProfileRig rig(through_buffer());
  const DeviceStep step(*rig.device);
  rig.device->write(stage_unit.tile, Offset{0x94100}, 0x1FF00400);
  rig.configure({.entries = {memory_stats()}, .watches = {{.unit = stage_unit, .watchpoints = {{}}}}});
  CHECK(rig.device->read(stage_unit.tile, Offset{0x94100}) == 0x1FF00400);
  CHECK(rig.messages() == Containing{"the watchpoints of (10,1) memory_tile stay not armed"});
  CHECK(rig.read_once().tiles[0].counters[3].standing == Standing::not_armed);
}

TEST_CASE(
    "a group whose mask was left clear is set up, and one that is cleared later reads as not measured [case 25]") {
  const EventId group = events_of(Generation::aie_ml, Module::core).id_of("GROUP_CORE_STALL");
  const auto clear_mask = [&](Driver& driver) { driver.set_group_members(core_unit, group, 0); };
  PlanEntry core = profile_entry(core_unit, {"GROUP_CORE_STALL", "LOCK_STALL"});
  core.events[0].group_members = 0xF;
  ProfileRig rig(paced_by_kernel(64));
  with_driver(rig, clear_mask);
  rig.configure({.entries = {core, input_entry()}});
  rig.device->run();
  const ProfileReport before = rig.read_once();
  // The core waits only for its first buffer.
  CHECK(before.tiles[0].counters[0].value == 256 + 8);

  with_driver(rig, clear_mask);
  CHECK(profile::disturbed_units(rig.setup, *rig.device) == std::vector{core_unit});
  const ProfileReport after = rig.read_once();
  CHECK(after.tiles[0].counters[0].standing == Standing::not_measured);
  CHECK(after.tiles[0].counters[0].detail == Containing{"something else has changed"});
  CHECK(after.tiles[1].counters[0].value == 16'384);
}

TEST_CASE("a counter or port selector that something else has set is noticed") {
  ProfileRig rig(paced_by_kernel(4));
  rig.configure({.entries = {input_entry(), output_entry()}});
  CHECK(profile::disturbed_units(rig.setup, *rig.device).empty());
  with_driver(rig, [](Driver& driver) {
    driver.select_port(input_unit.tile, 0, slave_port(PortKind::south, 5));
    driver.set_counter_events(output_unit, 1, event_true, event_true);
  });
  CHECK(profile::disturbed_units(rig.setup, *rig.device) == std::vector{input_unit, output_unit});
}

TEST_CASE("a set-up survives JSON, and one that points outside itself is refused") {
  ProfileRig rig(paced_by_kernel(4));
  rig.configure({.entries = {crowded_core(), input_entry()}});
  const auto reload = [](const profile::ProfileSetup& setup) {
    return from_json<profile::ProfileSetup>(parse_json(dump_json(to_json(setup)), "state"));
  };
  CHECK(dump_json(to_json(reload(rig.setup))) == dump_json(to_json(rig.setup)));

  const auto refusal = [&](auto&& damage) {
    profile::ProfileSetup setup = rig.setup;
    damage(setup);
    return error_from([&] { (void)reload(setup); });
  };
  CHECK(refusal([](auto& setup) { setup.entries[0].placements[0].slot = 9; }) == Containing{"do not fit its counters"});
  CHECK(refusal([](auto& setup) { setup.units[0].counters[0] = 7; }) == Containing{"do not fit the array"});
  CHECK(refusal([](auto& setup) { setup.start->units.pop_back(); }) == Containing{"first reading"});
  CHECK(refusal([](auto& setup) { setup.latencies = {{.source = 5}}; }) == Containing{"names no entry"});
}

}  // namespace aieutil::testing
