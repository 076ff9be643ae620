// What commands say of an NPU's contexts, on each of its drivers.
#include "boards/program_rig.hpp"
#include "support/packed_bytes.hpp"

namespace aieutil::testing {

TEST_CASE("AMD's legacy driver is asked what it offers, since its version tells nothing") {
  for (const auto& [release, has_counters] :
       {std::pair{legacy_1_4, false}, std::pair{legacy_1_7, false}, std::pair{legacy_1_8, true}}) {
    FakeRyzen laptop(release, one_kernel("npu2").load());
    const Console console(laptop.kernel);
    CHECK(console.pick("examine -r platform", "platforms.abilities.counters") == (has_counters ? "[true]" : "[false]"));
    CHECK(console.pick("examine -r platform", "platforms.contexts.pid") == "[[4242]]");
    CHECK(console.ok("examine -r platform -f json") == Containing{R"("errors": null)"});
    CHECK(console.run("examine -r error aie --check").status == 0);
    const Outcome configured = console.run("configure profile --set tile_based_aie_metrics={1,0}:stalls");
    CHECK(configured.status == (has_counters ? 0 : 1));
    if (!has_counters) CHECK(configured.err == Containing{"has no tile read and write"});
  }
}

TEST_CASE("aie-partitions gives each context under its columns, and the times and loads that the driver has") {
  FakeRyzen laptop(staging_1_8, one_kernel("npu1").load());
  laptop.contexts = {{.pid = 90, .id = 2, .partition = {ArrayColumn{3}, 2}},
                     {.pid = 70, .id = 1, .partition = {ArrayColumn{1}, 2}, .submissions = 7, .completions = 6},
                     {.pid = 80, .id = 5, .partition = {ArrayColumn{1}, 2}}};
  laptop.column_loads = {0, 35, 40, 99, 0};
  // Descriptors 4 and 5 are one open file.
  for (const auto& [descriptor, client, time] :
       {std::tuple{4, 11, 1500}, std::tuple{5, 11, 1500}, std::tuple{6, 12, 250}}) {
    laptop.kernel.add_link(fmt::format("/proc/70/fd/{}", descriptor), "/dev/accel/accel0");
    laptop.kernel.add_text(
        fmt::format("/proc/70/fdinfo/{}", descriptor),
        fmt::format("pos:\t0\ndrm-client-id:\t{}\ndrm-engine-amdxdna_accel_driver:\t{}000000 ns\n", client, time));
  }
  const Console console(laptop.kernel);
  const std::string line = "examine -r aie-partitions";
  CHECK(console.pick(line, "aie_partitions.partitions.start_col") == "[1,3]");
  CHECK(console.pick(line, "aie_partitions.partitions.hw_contexts.pid") == "[[70,80],[90]]");
  const std::string contexts = console.pick(line, "aie_partitions.partitions.hw_contexts");
  CHECK(contexts == Containing{R"("process_busy_ns":1750000000},{"pid":80,)"});
  CHECK(contexts == Containing{R"("process_busy_ns":null}],[{"pid":90,)"});
  CHECK(console.pick(line, "aie_partitions.column_load_percent") == "[0,35,40,99,0]");
  CHECK(console.pick(line, "capture.notes") == "[]");
  for (const char* part : {"Columns: [1, 2]", "host.exe", "1.750 s", "Normal", "3: 99%"})
    CHECK(console.ok(line) == Containing{part});
  const std::string as_xrt_smi = console.ok(line + " -f JSON-2020.2");
  for (const char* part : {R"("errors": "N\/A")", R"("command_completions": "6")", R"("num_cols": "2")"})
    CHECK(as_xrt_smi == Containing{part});

  laptop.contexts.clear();
  laptop.column_loads.clear();
  CHECK(console.ok(line) == Containing{"No hardware contexts running on device"});
  CHECK(console.pick(line, "aie_partitions") == Containing{R"("column_load_percent":null)"});
  laptop.kernel.deny("/dev/accel/accel0", EACCES);
  CHECK(console.run(line).err == Containing{"Permission denied"});
  CHECK(console.run(line).status == 1);
  CHECK(console.run("examine -r all").err.find("cannot be listed") == std::string::npos);
}

TEST_CASE("on Strix a design's width comes from its xclbin, and a shared NPU is said to be") {
  FakeRyzen laptop(staging_1_8, one_kernel("npu2").load());
  const Partition whole = find_board("npu2")->geometry.whole_array();
  laptop.contexts.front().partition = whole;
  const Console console(laptop.kernel);
  console.write("two.xclbin", xclbin_file({}, {{32, packed(8, {0, 0, 0, 0, 2, 0})}}));
  CHECK(console.pick("examine -r aieshim", "capture.notes") == Containing{"gives every context all its columns"});
  CHECK(console.pick("examine -r aieshim --design ~/two.xclbin", "capture.notes") == "[]");
  const std::string columns = console.pick("examine -r aieshim --design ~/two.xclbin", "aie_shim_status.tiles.column");
  CHECK(columns == R"(["0","1"])");
  laptop.contexts.push_back({.pid = 5000, .id = 1, .partition = whole});
  CHECK(console.ok("examine -r aieshim") == Containing{"the NPU is shared"});
}

TEST_CASE("on an NPU a deadlock is reported only while its job runs, and not of the context that is made after it") {
  const WorkloadBuilder loop = WorkloadBuilder("npu2", 64)
                                   .gmio("in", 2)
                                   .gmio("out", 3)
                                   .kernel("mix", tile_at(2, 3), 800)
                                   .kernel("echo", tile_at(3, 3), 600)
                                   .edge("in", "mix", 64)
                                   .edge("mix", "echo", 64)
                                   .edge("echo", "mix", 64)
                                   .edge("echo", "out", 64);
  // The worst case: the new context's cores wait just as the old one's did.
  const auto waiting = [&] {
    auto silicon = loop.load();
    silicon->run();
    return silicon;
  };
  FakeRyzen laptop(staging_1_8, waiting());
  const Console console(laptop.kernel);
  console.write("design.json", laptop.silicon().loaded_design()->metadata);
  std::string note = "this is the hang itself";
  int status = 3;
  SUBCASE("before the time-out") {}
  SUBCASE("beside another context's job") {
    laptop.contexts.push_back({.pid = 5000, .id = 1, .partition = laptop.contexts.front().partition});
    note = "the hang may be that one's";
  }
  SUBCASE("after it") {
    laptop.time_out(waiting());
    note = "No job was running. The driver ends a job";
    status = 0;
  }
  SUBCASE("across it") {
    laptop.kernel.after(microseconds(1), [&] { laptop.time_out(waiting()); });
    note = "A job began or ended while we watched";
    status = 0;
  }
  const Outcome outcome = console.run("examine -r bottleneck --design ~/design.json --check -f json");
  CHECK(outcome.status == status);
  CHECK(outcome.out == Containing{note});
  CHECK((outcome.out.find(R"("verdict": "deadlock")") != std::string::npos) == (status == 3));
}

TEST_CASE("a configuration does not outlast the NPU's sleep, though the context keeps its ids") {
  FakeRyzen laptop(staging_1_8, one_kernel("npu2").load());
  const Console console(laptop.kernel);
  console.ok("configure profile --set tile_based_aie_metrics={1,0}:stalls");
  laptop.power_down(one_kernel("npu2").load());
  CHECK(console.run("examine -r profile").err == Containing{"the configuration is gone"});
}

}  // namespace aieutil::testing
