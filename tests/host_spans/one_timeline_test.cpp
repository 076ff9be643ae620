#include <cmath>

#include "base/json.hpp"
#include "host_spans/fixtures.hpp"
#include "support/workloads.hpp"

namespace aieutil::testing {
namespace {

constexpr std::string_view traced_and_counted =
    "--set trace.graph_based_aie_tile_metrics=all:all:all_stalls --set profile.tile_based_aie_metrics=all:stalls";

/// The capture `c` of a kernel that works once for 100,200 cycles, some 2 ms into its run. Its clock samples are
/// replaced: the timer started at 5 s of the host's time and runs at 1002 MHz, not 1000. So the work takes 100 us,
/// and a reader that ignored the drift would place it 4 us late. One host span of 500 us begins 150 us before it.
class DriftingShell : public SpansShell {
 public:
  explicit DriftingShell(std::string_view settings) {
    write("w.json", WorkloadBuilder("vek280", 1)
                        .set("clock_mhz", 1000)
                        .set("event_trace", true)
                        .plio("in", 10, {{"words_per_cycle", 0.001}})
                        .kernel("fir", tile_at(10, 3), 100'200, {{"timestamps", Json::array({1})}})
                        .edge("in", "fir", 2048)
                        .fault(fault_cycle, tile_at(10, 3), "DM_ADDRESS_OUT_OF_RANGE")
                        .text());
    ok(fmt::format("aieutil sim load w.json && aieutil record -d sim -o c {}", settings));
    work_begins = host_time(std::stoull(ok("aieutil examine -i c -r timestamp -f csv | sed -n 2p | cut -d, -f5")));
    std::string samples;
    for (std::uint64_t cycle = 0; cycle < 5'000'000; cycle += 1'002'000) {
      samples += fmt::format(R"({{"before_ns":{},"timer":{},"after_ns":{},"uptime_ns":{}}})"
                             "\n",
                             host_time(cycle) - 200, cycle, host_time(cycle) + 200, cycle);
    }
    write("c/clocks.jsonl", samples);
    write("c/host-77.spans", host_trace_of({{work_begins - 150'000, 500'000}}));
  }

  static std::uint64_t host_time(std::uint64_t cycle) { return 5'000'000'000 + (cycle * 1000 + 501) / 1002; }

  static constexpr std::uint64_t fault_cycle = 1'503'000;
  std::uint64_t work_begins = 0;
};

TEST_CASE("the tiles' busy time by timestamps follows --between") {
  // The kernel stamps only the id 1, so no span goes from it to 2.
  const DriftingShell shell("");
  CHECK(shell.ok("aieutil examine -i c -r timestamp spans --between 1,2") == Containing{"busy time is not known"});
  CHECK(shell.ok("aieutil examine -i c -r timestamp spans --between 3,2").find("busy time is not known") ==
        std::string::npos);
}

TEST_CASE("500 us on the host around 100 us of tile work leave 400 us unexplained [case 12]") {
  for (const auto& [settings, measure] : {std::pair{traced_and_counted, "calls"}, {"", "timestamps"}}) {
    const DriftingShell shell(settings);
    CHECK(shell.spans("c", ".busy | [.measure, .lower_bound]") == fmt::format(R"(["{}",false])", measure));
    CHECK(shell.spans("c", ".alignment | [.method, (.drift_ppm | round), (.error_ns / 10 | floor)]") ==
          R"(["offset_and_drift",2000,20])");
    CHECK(shell.spans(
              "c", ".spans[] | [.total_ns, .busy_ns, .unexplained_ns, .before_ns, .after_ns] | map(. / 10 | round)") ==
          "[50000,10000,40000,15000,25000]");
    CHECK(shell.text("c") == Containing{"call 500.0 us 100.0 us 20.0% 400.0 us 150.0 us 250.0 us"});
  }
}

TEST_CASE("every timeline format puts spans, stamps, tile events and errors on one axis, and states the error") {
  const DriftingShell shell(traced_and_counted);
  // Each prints the nanosecond at which the first thing of a name begins.
  constexpr std::string_view in_chrome =
      R"sh(jq --arg name "$1" '[.traceEvents[] | select(.ph != "M" and .name == $name).ts * 1000] | min | round' chrome)sh";
  constexpr std::string_view in_vcd = R"sh(awk -v name="$1" '$1 == "$var" && index($5, name) == 1 { rise = "1" $4 }
      /^#/ { time = substr($1, 2) } $0 "" == rise && time > 0 { printf "%.0f\n", time / 1000; exit }' vcd)sh";
  constexpr std::string_view in_perfetto = R"sh(protoc --decode_raw < perfetto | awk -v name="\"$1\"" '
      /^    1: / { id = $2 } /^    2: / && substr($0, 8) == name { track = id } /^  8: / { time = $2 }
      /^    11: / && $2 == track { print time; exit }')sh";
  struct Reader {
    const char* format;
    std::string_view script;
    std::array<const char*, 4> names;
  };
  for (const Reader& reader : {Reader{"chrome", in_chrome, {"call", "function", "stamp 1", "DM_ADDRESS_OUT_OF_RANGE"}},
                               Reader{"vcd", in_vcd, {"call_on", "function", "stamp_1", "errors"}},
                               Reader{"perfetto", in_perfetto, {"t 77", "function", "stamp 1", "errors (10,3) fir"}}}) {
    CAPTURE(std::string(reader.format));
    const auto& [format, script, names] = reader;
    if (script == in_perfetto && !shell.has_tools("protoc")) continue;
    shell.ok(fmt::format("aieutil examine -i c -f {0} > {0}", format));
    CHECK(shell.run(fmt::format("grep -qa 'alignment error of host and tile clocks is at most 20. ns' {}", format))
              .status == 0);
    shell.write("first.sh", script);
    std::array<std::int64_t, 4> times{};
    for (std::size_t index = 0; index < names.size(); ++index)
      times.at(index) = std::stoll(shell.ok("sh first.sh " + shell_word(names.at(index))));
    const auto fault_to_work =
        static_cast<std::int64_t>(shell.work_begins - DriftingShell::host_time(DriftingShell::fault_cycle));
    CHECK(std::abs(times[1] - times[0] - 150'000) <= 3);
    CHECK(std::abs(times[2] - times[0] - 150'000) <= 3);
    CHECK(std::abs(times[2] - times[3] - fault_to_work) <= 3);
  }
  // A counter ends with the profile's window, which began with the timer.
  const double window =
      std::stod(shell.ok("aieutil examine -i c -r profile -f json | jq '.devices[0].profile.tiles[0].cycles'"));
  const double drawn = std::stod(shell.ok(R"(jq '[.traceEvents[] | select(.ph == "C").ts] | max' chrome)"));
  CHECK(std::abs(drawn * 1002 - window) <= 3);
}

TEST_CASE("busy time from part of a trace is called a lower bound") {
  const SpansShell shell;
  shell.ok(fmt::format(
      "aieutil sim load {} && aieutil record -o c {} --set trace.buffer_size=16K --set trace.periodic_offload=false",
      shell_word(source_path("examples/workload.json")), traced_and_counted));
  shell.write("c/host-77.spans", host_trace_of({{500, 50'000}}));
  CHECK(shell.spans("c", ".busy") == R"({"measure":"calls","lower_bound":true})");
  CHECK(DriftingShell(traced_and_counted).text("c --cycles 0:3000000") == Containing{"busy for at least this long"});
}

TEST_CASE("a core that waits for a stream inside its function is not busy") {
  const SpansShell shell;
  shell.write("w.json", WorkloadBuilder("vek280", 1)
                            .set("clock_mhz", 1000)
                            .set("event_trace", true)
                            .plio("in", 10, {{"words_per_cycle", 0.01}})
                            .kernel("fir", tile_at(10, 3), 1000)
                            .edge("in", "fir", 100, {{"via", "stream"}})
                            .text());
  shell.ok(fmt::format("aieutil sim load w.json && aieutil record -o c {}", traced_and_counted));
  shell.write("c/clocks.jsonl", R"({"before_ns":1000,"timer":0,"after_ns":1000,"uptime_ns":0})"
                                "\n");
  shell.write("c/host-77.spans", host_trace_of({{500, 50'000}}));
  // The call lasts 10,000 cycles or more. Its work is 1,000, and at most one more for each word.
  CHECK(shell.spans("c", ".spans[] | [.busy_ns >= 1000, .busy_ns <= 1110, .beyond_recording]") == "[true,true,1]");
}

TEST_CASE("a timeline taken from a device places each error at its cycle") {
  const Shell shell;
  shell.ok(fmt::format("aieutil sim load faults && aieutil configure {} && aieutil sim run", traced_and_counted));
  // The workload's faults, in hundreds of cycles at 1250 MHz.
  CHECK(
      shell.ok(
          R"(aieutil examine -d sim -f chrome | jq -c '[.traceEvents[] | select(.args.source).ts * 12.5 | round]')") ==
      "[20,90,160,230,300,450,520]\n");
}

TEST_CASE("record turns on the example's spans, and they meet all four other kinds of event") {
  const SpansShell shell;
  shell.ok(fmt::format(
      "cp {0}/xrt.ini {0}/workload.json . && aieutil sim load workload.json && aieutil record -d sim -o c -- {1}",
      shell_word(source_path("examples")), shell_word(build_path("tests/examples/host_spans"))));
  CHECK(shell.spans("c", "[.complete, .busy.measure, (.spans | map([.name, .count, .beyond_recording]) | sort[])]") ==
        R"([true,"calls",["copy.in",5,0],["frame",5,0],["run graph",5,0],["save results",1,0]])");
  CHECK(shell.ok(R"(aieutil examine -i c -f chrome | jq -c '[.traceEvents[] | select(.ph != "M").name] |
      contains(["frame", "stamp 1", "function", "ACTIVE %", "DM_ADDRESS_OUT_OF_RANGE"])')") == "true\n");
  if (shell.run("/usr/bin/python3 -c 'from jsonschema import Draft202012Validator'").status != 0) return;
  CHECK(shell.ok(fmt::format("{} {} examine spans.json", shell_word(source_path("tests/end_to_end/validate-json")),
                             shell_word(source_path("schema/aieutil.schema.json")))) == "");
}

TEST_CASE("the example kernel's output buffer is read from a pipe, with its names") {
  CHECK(Shell().ok(fmt::format(
            "{} | aieutil examine -i - --names {} -f json | jq -c '[.devices[0].timestamps.spans[] | .name, .count]'",
            shell_word(build_path("tests/examples/kernel_on_host")),
            shell_word(source_path("examples/stamp_names.txt")))) == "[\"scale\",10,\"integrate\",10]\n");
}

}  // namespace
}  // namespace aieutil::testing
