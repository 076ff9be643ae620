#include "compiled/sample_build.hpp"
#include "render/html/overview.hpp"
#include "support/checks.hpp"
#include "support/shell.hpp"
#include "trace/traces.hpp"

namespace aieutil::testing {
namespace {

constexpr const char* page_slots = "--events INSTR_EVENT_0,INSTR_EVENT_1,INSTR_VECTOR,LOCK_STALL";

/// Calls of `length` cycles, each after a wait of 30 for a lock, with a vector instruction in every other cycle.
TraceWords calls_of(unsigned calls, unsigned length) {
  FrameWriter frames;
  frames.start(0);
  for (unsigned call = 0; call < calls; ++call)
    frames.event(8, 4).event(8, 0, 29).event(1, 5).event(4, 1, length / 2 - 1).event(2, 1);
  return core_packets(frames.stop());
}

/// A region and some waits in both units of each of a VCK190's cores.
TraceWords full_array() {
  FrameWriter frames;
  const TraceWords payload = frames.start(0).event(1, 0).event(4, 1, 3).event(2, 0).event(240, 9).stop().words();
  TraceWords words;
  for (unsigned unit = 0; unit < 800; ++unit) {
    const TraceWords packets = in_packets(trace_header(unit / 16, 1 + unit / 2 % 8, unit % 2), payload);
    words.insert(words.end(), packets.begin(), packets.end());
  }
  return words;
}

TEST_CASE("in a browser, the pages ask for nothing, equal the JSON, and answer to mouse and keys" *
          doctest::skip(!IS_PLAIN_BUILD)) {
  const Shell shell;
  if (!shell.has_tools("chromium python3")) return;
  shell.write("short.bin", as_bytes(calls_of(20, 100)));
  shell.write("slower.bin", as_bytes(calls_of(20, 200)));
  shell.write("long.bin", as_bytes(calls_of(2000, 2000)));
  shell.write("full.bin", as_bytes(full_array()));
  shell.ok("aieutil examine -i full.bin -r trace --events '</noscript><img>' -f html > full.html");
  std::string workload = read_file(source_path("sim/workloads/stalled-sink.json"));
  for (std::size_t at = 0; (at = workload.find("\"clip\"")) != std::string::npos;)
    workload.replace(at, 6, R"("</script><img src=x onerror=alert(1)>&lt\"{{main}}")");
  shell.write("odd.json", workload);
  shell.ok("aieutil sim load odd.json && aieutil record -d sim -o odd.capture");
  shell.ok("aieutil sim load deadlock && aieutil record -d sim -o deadlock.capture");
  shell.ok("aieutil sim load faults && aieutil record -d sim -o faults.capture");
  for (const std::string format : {"html", "json"}) {
    shell.ok(fmt::format(
        "for name in short long; do aieutil examine -i $name.bin {0} -r trace bottleneck -f {1} > $name.{1}; done",
        page_slots, format));
    shell.ok(fmt::format(
        "for name in odd deadlock faults; do aieutil examine -i $name.capture -f {0} > $name.{0}; done", format));
    CHECK(
        shell.run(fmt::format("aieutil diff short.bin slower.bin {0} -f {1} > diff.{1}", page_slots, format)).status ==
        3);
  }
  const Outcome outcome = shell.run("python3 -B " + shell_word(source_path("tests/html/check_pages.py")));
  INFO(outcome.err);
  CHECK(outcome.status == 0);
}

TEST_CASE("a trace of every unit of the largest array stays below 5 MiB, and keeps its verdict and timeline") {
  const Shell shell;
  shell.write("all.bin", as_bytes(full_array()));
  const std::string page =
      shell.ok(fmt::format("aieutil examine -i all.bin {},{} -f html", page_slots, std::string(1500, 'x')));
  CHECK(page.size() < 5 << 20);
  for (const char* part :
       {"<h2>Bottleneck</h2>", "<template id=tracks>", "data-tile=\"49,8\"", "does not fit in the page"})
    CHECK(page.find(part) != std::string::npos);
}

TEST_CASE("the page of a design needs no device, and draws its routes by name") {
  const Shell shell;
  write_build(shell, "build");
  const std::string page = shell.ok("aieutil examine --design build -f html");
  CHECK(page == Containing{R"(data-from="0,1" data-to="0,2" data-name="in")"});
  CHECK(page == Containing{"<option>program memory"});
}

TEST_CASE("with MLIR alone, the array has the routes that no core is part of") {
  const Shell shell;
  shell.write("design.mlir",
              "aie.device(npu1_1col) {\n%shim = aie.tile(0, 0)\n%mem = aie.tile(0, 1)\n%core = aie.tile(0, 2)\n"
              "aie.flow(%shim, DMA : 0, %mem, DMA : 0)\naie.core(%core) { aie.end }\n}\n");
  CHECK(shell.ok("aieutil examine --design design.mlir -f html") == Containing{R"(data-from="0,0" data-to="0,1")"});
}

TEST_CASE("where a core's busy time is not known, the array starts with its stalls") {
  const Shell shell;
  shell.write("trace.bin", as_bytes(calls_of(20, 100)));
  CHECK(shell.ok(fmt::format("aieutil examine -i trace.bin {} -f html", page_slots)) ==
        Containing{"disabled><option>lock_stall"});
}

TEST_CASE("the first screen says when counts took turns") {
  const Shell shell;
  shell.ok("aieutil sim load pipeline && aieutil record -o c --set profile.tile_based_aie_metrics=all:heat_map");
  const std::string page = shell.ok("aieutil examine -i c -f html");
  CHECK(page.find("Some counts are estimates") < page.find("<section"));
}

TEST_CASE("the page of a check opens with its verdict, and has a hang on the array") {
  const Shell shell;
  compiled::CompiledDesign design = one_core_design("npu1", {1, 2, 3, 4});
  design.sequences[0].instructions.erase(design.sequences[0].instructions.begin(),
                                         design.sequences[0].instructions.end() - 1);
  shell.write("final.xclbin", xclbin_bytes(design));
  shell.write("insts.bin", instruction_bytes(design.geometry, design.sequences[0]));
  const Outcome outcome = shell.run("aieutil check final.xclbin insts.bin -f html");
  CHECK(outcome.status == 3);
  CHECK(outcome.out == Containing{"<h1 class=bad>"});
  CHECK(outcome.out == Containing{R"(<g class="tile error" data-tile="0,0")"});
}

TEST_CASE("reports that would not fit a page are cut, say so, and leave room for the next") {
  const auto print_reports = [](Page& page) {
    page.heading("Long");
    const TextTable table{.columns = {{"Name"}}, .row_count = 5000, .row_at = [](std::size_t) {
                            return TableRow{std::string(900, '<')};
                          }};
    page.table(table);
    page.paragraph("past the end");
    page.heading("Short");
    page.field("Label", "kept");
  };
  StringOutput output;
  html::write_page({}, print_reports, false, output);
  CHECK(output.text().size() < 2 << 20);
  CHECK(output.text() == Containing{"more; -f json shows all"});
  CHECK(output.text() == Containing{"The rest of this report does not fit"});
  CHECK_FALSE(output.text() == Containing{"past the end"});
  CHECK(output.text() == Containing{"<dt>Label<dd>kept"});
}

TEST_CASE("-f intervals has a row for each region, wait and interval, with the figures that the trace was made of") {
  const Shell shell;
  shell.write("trace.bin", as_bytes(calls_of(1, 6)));
  CHECK(shell.ok(fmt::format("aieutil examine -i trace.bin {} --clock 500 -f intervals", page_slots)) ==
        "column,row,module,kernel,kind,name,detail,cycle,cycles,start_cycle,start_ns,duration_ns\n"
        "1,2,core,,wait,LOCK_STALL,,5,30,5,10,60\n"
        "1,2,core,,event,INSTR_EVENT_0,,40,1,40,80,2\n"
        "1,2,core,,event,INSTR_VECTOR,,42,1,42,84,2\n"
        "1,2,core,,event,INSTR_VECTOR,,44,1,44,88,2\n"
        "1,2,core,,region,region,,40,6,40,80,12\n"
        "1,2,core,,event,INSTR_EVENT_1,,46,1,46,92,2\n");
  CHECK(shell.ok("aieutil examine -i trace.bin --events '=a;b' -f intervals") ==
        Containing{",event,\"'=a;b\",,40,1,40,,\n"});
}

TEST_CASE("the example plots the intervals with pandas" * doctest::skip(!IS_PLAIN_BUILD)) {
  const Shell shell;
  // Debian's packages are for its own Python, which need not be the first on the PATH.
  const auto has_modules = [&](std::string_view python) {
    return shell
               .run(fmt::format("{} -c 'from importlib.util import find_spec as has; assert has(\"pandas\") and "
                                "has(\"matplotlib\")'",
                                python))
               .status == 0;
  };
  const std::string_view python = has_modules("/usr/bin/python3") ? "/usr/bin/python3" : "python3";
  if (!has_modules(python)) return skip_test("it needs Python with pandas and matplotlib");
  shell.write("trace.bin", as_bytes(calls_of(20, 100)));
  shell.ok(fmt::format("aieutil examine -i trace.bin {} -f intervals > intervals.csv", page_slots));
  const std::string table = shell.ok(fmt::format("{} {} intervals.csv picture.png | tr -s ' '", python,
                                                 shell_word(source_path("examples/plot_intervals.py"))));
  CHECK(table == Containing{"LOCK_STALL 20 30.0 30 600"});
  CHECK(table == Containing{"region 20 100.0 100 2000"});
  CHECK(read_file(shell.path_of("picture.png")).starts_with("\x89PNG"));
}

}  // namespace
}  // namespace aieutil::testing
