// Derived figures on the simulator, against arithmetic on the workload.
#include "fixtures.hpp"

namespace aieutil::testing {
namespace {

/// Forty periods, well after the buffers have filled.
ProfileReport steady_state(const ProfilePlan& plan) {
  ProfileRig rig(paced_by_kernel(100));
  rig.configure(plan);
  rig.device->run_exactly(Cycles{10 * period.value});
  return rig.read_polled(period, 40);
}

PlanEntry byte_count(PlanEntry entry, std::uint64_t bytes) {
  entry.metric_set = "start_to_bytes_transferred";
  entry.bytes = bytes;
  return entry;
}

ProfilePlan latency_plan(std::uint32_t word) {
  return {.entries = {input_entry(), output_entry()}, .latencies = {{.source = 0, .destination = 1, .word = word}}};
}

ProfileReport after_run(const WorkloadBuilder& workload, const ProfilePlan& plan) {
  ProfileRig rig(workload);
  rig.configure(plan);
  rig.device->run();
  return rig.read_once();
}

/// A buffer is filled in 256 cycles, and 8 later is worked on for one period, in whose last cycle its first word
/// leaves.
constexpr double first_word_latency = 256 + 8 + period.value - 1;

}  // namespace

TEST_CASE("64 iterations of 256 words are 16,384 running cycles and 65,536 bytes at each port") {
  ProfileRig rig(paced_by_kernel(64));
  rig.configure({.entries = {input_entry(), output_entry()}});
  rig.device->run_exactly(Cycles{100'000});
  const ProfileReport report = rig.read_once();
  CHECK(report.window.cycles == Cycles{100'000});
  REQUIRE(report.tiles.size() == 2);
  for (const ProfileEntry& entry : report.tiles) {
    CHECK(entry.counters[0].value == 16'384);
    CHECK(entry.counters[0].standing == Standing::exact);
    CHECK(entry.metric(Metric::bytes) == 65'536);
    CHECK(*entry.metric(Metric::throughput_mb_s) == doctest::Approx(819.2));
  }
}

TEST_CASE("a port that the kernel holds back transfers a quarter of the time and is stalled for the rest") {
  const ProfileReport report = steady_state({.entries = {input_entry(), output_entry()}});
  const ProfileEntry& input = report.tiles[0];
  CHECK(input.cycles == Cycles{40'960});
  CHECK(input.metric(Metric::transfer_percent) == 25);
  CHECK(input.metric(Metric::stalled_percent) == 75);
  CHECK(input.metric(Metric::idle_percent) == 0);
  CHECK(input.metric(Metric::transfer_time_ns) == 8'192);
  CHECK(input.metric(Metric::stalled_time_ns) == 24'576);
  CHECK(input.metric(Metric::throughput_mb_s) == 1'250);
  CHECK(input.metric(Metric::peak_mb_s) == 5'000);
  CHECK(input.metric(Metric::peak_percent) == 25);
  const ProfileEntry& output = report.tiles[1];
  CHECK(output.metric(Metric::stalled_percent) == 0);
  CHECK(output.metric(Metric::idle_percent) == 75);
  CHECK(output.metric(Metric::idle_time_ns) == 24'576);
}

TEST_CASE("stalled and idle cycles give the share of transferring, but no bytes") {
  const ProfileEntry entry = steady_state({.entries = {output_entry({"PORT_STALLED_0", "PORT_IDLE_0"})}}).tiles[0];
  CHECK(entry.counters[1].value == 30'720);
  CHECK(entry.metric(Metric::transfer_percent) == 25);
  CHECK(!entry.metric(Metric::bytes));
}

TEST_CASE("each buffer that a DMA sends is one packet") {
  const ProfileReport report = after_run(paced_by_kernel(64), {.entries = {output_entry({"PORT_TLAST_0"})}});
  CHECK(report.tiles[0].metric(Metric::packets) == 64);
}

TEST_CASE("a core's utilization is its active cycles less its stalls") {
  WorkloadBuilder workload("vek280", 100);
  workload.plio("in", 10, {{"words_per_cycle", 0.25}}).plio("out", 12).kernel("fir", core_unit.tile, 254);
  workload.edge("in", "fir", 256).edge("fir", "out", 256);
  PlanEntry entry = profile_entry(core_unit, {"ACTIVE", "GROUP_CORE_STALL"});
  entry.events[1].group_members = 0xF;
  ProfileRig rig(workload);
  rig.configure({.entries = {entry}});
  rig.device->run_exactly(Cycles{10 * period.value});
  const ProfileEntry core = rig.read_polled(period, 40).tiles[0];
  CHECK(core.metric(Metric::active_percent) == 100);
  CHECK(core.metric(Metric::stalled_percent) == 75);
  CHECK(core.metric(Metric::utilization_percent) == 25);
}

TEST_CASE("the latency of the first word is the time to fill a buffer and work on it") {
  const ProfileReport report = after_run(paced_by_kernel(8), latency_plan(0));
  for (const ProfileEntry& entry : report.tiles) {
    CHECK(entry.metric(Metric::latency_cycles) == first_word_latency);
    CHECK(*entry.metric(Metric::latency_ns) == doctest::Approx(first_word_latency * 0.8));
  }
  CHECK(report.tiles[0].peer == "out");
  CHECK(RenderedProfile(report).text == Containing{"(12,0) out: latency from in: 1,287 cycles (1.0 us)"});
}

TEST_CASE("a word of the second buffer also waits for the kernel to finish the first") {
  const ProfileReport report = after_run(paced_by_kernel(8), latency_plan(300));
  CHECK(report.tiles[1].metric(Metric::latency_cycles) == first_word_latency + period.value - 256);
}

TEST_CASE("two ports of one column have a latency") {
  WorkloadBuilder workload("vek280", 8);
  workload.plio("in", 10, {{"stream", 0}}).plio("out", 10, {{"stream", 0}});
  workload.kernel("fir", core_unit.tile, period.value - 2).edge("in", "fir", 256).edge("fir", "out", 256);
  ProfilePlan plan = latency_plan(1);
  plan.entries[1].unit = input_unit;
  CHECK(after_run(workload, plan).tiles[1].metric(Metric::latency_cycles) == first_word_latency);
}

TEST_CASE("a port that begins two latencies is listed for each") {
  WorkloadBuilder workload = paced_by_kernel(8);
  workload.plio("late", 14, {{"stream", 0}}).kernel("more", tile_at(12, 4), 98);
  workload.edge("fir", "more", 64).edge("more", "late", 64);
  ProfilePlan plan = latency_plan(0);
  plan.entries.push_back(output_entry());
  plan.entries.back().unit.tile = tile_at(14, 0);
  plan.entries.back().name = "late";
  plan.latencies.push_back({.source = 0, .destination = 2});
  const ProfileReport report = after_run(workload, plan);
  REQUIRE(report.tiles.size() == 4);
  CHECK(report.tiles[0].metric(Metric::latency_cycles) == first_word_latency);
  CHECK(report.tiles[3].name == "in");
  CHECK(report.tiles[3].peer == "late");
  CHECK(report.tiles[3].metric(Metric::latency_cycles) == first_word_latency + 64 + 8 + 100 - 1);
}

TEST_CASE("a latency has no value until the word has arrived, or if its ends are the wrong way round") {
  ProfileRig rig(paced_by_kernel(8));
  rig.configure(latency_plan(0));
  rig.device->run_exactly(Cycles{500});
  const ProfileEntry early = rig.read_once().tiles[1];
  CHECK(!early.metric(Metric::latency_cycles));
  CHECK(early.detail == "at the destination, no word has passed yet");

  ProfilePlan reversed = latency_plan(0);
  reversed.latencies = {{.source = 1, .destination = 0}};
  const ProfileEntry entry = after_run(paced_by_kernel(8), reversed).tiles[0];
  CHECK(!entry.metric(Metric::latency_cycles));
  CHECK(entry.detail == Containing{"passed the destination before the source"});
}

TEST_CASE("a latency that waits for an iteration is only an estimate, and says why") {
  ProfilePlan plan = latency_plan(257);
  plan.start_iteration = 3;
  plan.iteration_tile = core_unit.tile;
  const ProfileReport report = after_run(paced_by_kernel(8), plan);
  const std::string text = RenderedProfile(report).text;
  CHECK(text == Containing{"already flowing"});
  for (const profile::Figure& figure : report.tiles[1].metrics) {
    if (figure.metric == Metric::latency_cycles) CHECK((figure.estimated || !figure.value));
  }
}

TEST_CASE("a latency whose one end finds no counters leaves nothing to measure") {
  ProfilePlan plan = latency_plan(100);
  plan.entries[1].unit = input_unit;
  ProfileRig rig(paced_by_kernel(8));
  rig.configure(plan);
  CHECK(rig.messages() == Containing{"one if it times the first word"});
  CHECK(rig.diagnostics.has_errors());
}

TEST_CASE("an edge counts stalls and not their cycles, and rows say which edge or port they watch") {
  PlanEntry core =
      profile_entry(core_unit, {"EDGE_DETECTION_EVENT_0", "PORT_RUNNING_0"}, master_port(PortKind::dma, 0));
  core.events[0].edge = EdgeInput{.event = events_of(Generation::aie_ml, Module::core).id_of("LOCK_STALL")};
  const ProfileReport report = after_run(paced_by_kernel(8), {.entries = {core}});
  // The kernel waits for its first buffer to fill, and never again.
  CHECK(report.tiles[0].find("LOCK_STALL@rise")->value == 1);
  CHECK(RenderedProfile(report).text == Containing{"PORT_RUNNING_0 (master DMA 0)  2,048"});
}

TEST_CASE("a byte count is rounded up to words, stops there, and gives both figures [case 26]") {
  ProfileRig rig(paced_by_kernel(8));
  rig.configure({.entries = {byte_count(output_entry(), 1'101)}});
  CHECK(rig.messages() == Containing{"the count of 1,101 bytes is rounded up to 1,104"});
  rig.device->run();
  const ProfileReport report = rig.read_once();
  const ProfileEntry& entry = report.tiles[0];
  CHECK(entry.metric(Metric::bytes_requested) == 1'101);
  CHECK(entry.metric(Metric::bytes) == 1'104);
  // 276 words: one buffer and, a period after it began, 20 words of the next.
  CHECK(entry.metric(Metric::transfer_cycles) == period.value + 20);
  CHECK(*entry.metric(Metric::throughput_mb_s) == doctest::Approx(1'104 * 1250.0 / 1'044));
  CHECK(RenderedProfile(report).text == Containing{"1,104 bytes (1,101 requested"});
}

TEST_CASE("a byte count that is never reached says how far it got") {
  const ProfileEntry entry = after_run(paced_by_kernel(2), {.entries = {byte_count(output_entry(), 4'096)}}).tiles[0];
  CHECK(!entry.metric(Metric::transfer_cycles));
  CHECK(!entry.metric(Metric::throughput_mb_s));
  CHECK(entry.detail == "only 2,048 of 4,096 bytes have passed");
}

TEST_CASE("a timing set can wait for an iteration of the graph") {
  ProfileRig rig(paced_by_kernel(16));
  rig.configure({.entries = {byte_count(output_entry(), 400)}, .start_iteration = 6, .iteration_tile = core_unit.tile});
  rig.device->run_exactly(Cycles{4 * period.value});
  CHECK(rig.read_once().tiles[0].detail == Containing{"start_iteration"});
  rig.device->run();
  // The buffer of the iteration before is leaving just then; arming takes two of its cycles.
  CHECK(*rig.read_once().tiles[0].metric(Metric::transfer_cycles) == doctest::Approx(100).epsilon(0.03));
}

TEST_CASE("conflicts by bank stand beside the core's memory stalls [case 28]") {
  PlanEntry entry = profile_entry(memory_unit, {"GROUP_MEMORY_CONFLICT"});
  entry.events.push_back(profile_entry(core_unit, {"MEMORY_STALL"}).events[0]);
  const WorkloadBuilder workload = paced_by_kernel(64, {{"bank_conflicts", 30}});
  const ProfileEntry both = after_run(workload, {.entries = {entry}}).tiles[0];
  CHECK(both.counters[0].value == 64 * 30);
  CHECK(both.counters[1].source == Module::core);
  CHECK(both.counters[1].value == 64 * 30);

  std::uint64_t in_all_banks = 0;
  for (unsigned bank = 0; bank < 8; ++bank) {
    const PlanEntry one = profile_entry(memory_unit, {fmt::format("CONFLICT_DM_BANK_{}", bank)});
    in_all_banks += after_run(workload, {.entries = {one}}).tiles[0].counters[0].value.value();
  }
  CHECK(in_all_banks == 64 * 30);
}

TEST_CASE("the ports of any workload count the words that it moves") {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const RandomWorkload workload = random_workload(seed);
    ProfileRig rig(workload.builder);
    const Generation generation = rig.device->info().geometry->generation;
    rig.configure({.entries = {profile_entry({workload.input, Module::interface}, {"PORT_RUNNING_0"},
                                             workload.input_port, generation),
                               profile_entry({workload.output, Module::interface}, {"PORT_RUNNING_0"},
                                             workload.output_port, generation)}});
    rig.device->run();
    for (const ProfileEntry& entry : rig.read_once().tiles) CHECK(entry.counters[0].value == workload.words);
  }
}

}  // namespace aieutil::testing
