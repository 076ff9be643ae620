// One event is one row, and none is missed, whoever logged it and in whichever form.
#include <algorithm>
#include <array>

#include "base/json.hpp"
#include "base/text.hpp"
#include "errors/report_of.hpp"
#include "formats/errors/saved_log.hpp"

namespace aieutil::testing {
namespace {

constexpr std::string_view tagged = "amdxdna 0000:65:00.1: [drm] *ERROR* ";
constexpr std::string_view untagged = "amdxdna 0000:65:00.1: ";
constexpr std::string_view watchdog = "amdxdna 0000:65:00.1: [drm] *ERROR* aie2_tdr_detect: TDR timeout detected";

std::string prefixed(std::string_view prefix, const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("{}{}\n", prefix, line);
  return text;
}

std::string newest_first(const std::string& log) {
  std::vector<std::string_view> lines = split(trim(log), '\n');
  std::ranges::reverse(lines);
  return prefixed("", Lines(lines.begin(), lines.end()));
}

/// The firmware's report as the driver logs it, after `lead`.
std::string firmware_report(std::string_view lead, unsigned context, unsigned operation, std::string_view tab = "\t") {
  return fmt::format("{}Firmware timeout state capture:\n", lead) +
         prefixed(fmt::format("{}{}", lead, tab),
                  {"Version: 2.0", "Report size: 0x230", fmt::format("Context ID: {}", context), "DPU PC: 0xffffffff",
                   fmt::format("TXN OP ID: {:#x}", operation), "Context PC: 0x28b01234", "Fatal error type: 0x0",
                   "Fatal error exception type: 0x0", "Fatal error exception PC: 0x0", "Fatal error app module: 0x0",
                   "Fatal error task ID: 0", "Timed out sub command ID: 0"});
}

std::string staging_report(std::string_view time, unsigned context, unsigned operation, std::string_view tab = "\t") {
  return firmware_report(fmt::format("{}{}aie2_set_cmd_timeout: ", time, tagged), context, operation, tab);
}

std::string tile_error(std::string_view time, std::string_view place, std::string_view event) {
  return prefixed(fmt::format("{}{}amdxdna_aie_backtrack_and_cache: ", time, tagged),
                  {"AIE error:", fmt::format("\tTile location (Row, Column): {}", place), "\tModule: Core",
                   "\tCategory: Access", fmt::format("\tEvent (ID): {}", event)});
}

/// "TIMEOUT x2 context 4 operation 42" for each row.
Lines events_of_log(const std::string& log, const ReportOptions& options = {}) {
  CHECK(errors::looks_like_kernel_log(*memory_source("log", log)));
  Lines lines;
  for (const errors::ErrorRow& row : report_of_log(log, "", options).rows) {
    const ErrorRecord& error = row.record;
    const TimeoutState state = error.timeout.value_or(TimeoutState{});
    std::string& line = lines.emplace_back(error.event_name.value_or(error.message.value_or("")));
    if (error.count) line += fmt::format(" x{}", *error.count);
    if (state.context) line += fmt::format(" context {}", *state.context);
    if (state.operation_index) line += fmt::format(" operation {}", *state.operation_index);
  }
  return lines;
}

std::string json_of_log(const std::string& log) { return dump_json(report_json(report_of_log(log))); }

std::string journal_json(std::string_view layout, std::uint64_t second) {
  return fmt::format(fmt::runtime(layout), (1'772'529'310 + second) * 1'000'000, (50 + second) * 1'000'000, watchdog);
}

/// The watchdog's line at 0 s, at 4 s and at 3 h.
std::vector<Lines> logs_in_every_spelling() {
  std::vector<Lines> logs;
  for (const auto& times : std::vector<std::array<std::string_view, 3>>{
           {"[   50.000000] ", "[   54.000000] ", "[10850.000000] "},
           {"3,1,50000000,-;", "3,2,54000000,-;", "3,3,10850000000,-;"},
           {"Mar 03 09:15:10 box kernel: ", "Mar 03 09:15:14 box kernel: ", "Mar 03 12:15:10 box kernel: "},
           {"Dec 31 23:59:58 box kernel: ", "Jan 01 00:00:02 box kernel: ", "Jan 01 02:59:58 box kernel: "},
           {"Feb 29 23:59:58 box kernel: ", "Mar  1 00:00:02 box kernel: ", "Mar  1 02:59:58 box kernel: "},
           {"Mar  3 09:15:10 box kernel: [50.0] ", "Mar  3 09:15:14 box kernel: [54.0] ",
            "Mar  3 12:15:10 box kernel: [55.0] "},
           {"2026-03-03T09:15:10+01:00 box kernel: ", "2026-03-03T09:15:14+01:00 box kernel: ",
            "2026-03-03T12:15:10+01:00 box kernel: "},
           {"Tue 2026-03-03 09:15:10 CET box kernel: ", "Tue 2026-03-03 09:15:14 CET box kernel: ",
            "Tue 2026-03-03 12:15:10 CET box kernel: "},
           {"1772529310.000000 box kernel: ", "1772529314.000000 box kernel: ", "1772540110.000000 box kernel: "},
           {"[Tue Mar  3 09:15:10 2026] ", "[Tue Mar  3 09:15:14 2026] ", "[Tue Mar  3 12:15:10 2026] "},
           {"kern  :err   : [Tue Mar  3 09:15:10 2026] ", "kern  :err   : [Tue Mar  3 09:15:14 2026] ",
            "kern  :err   : [Tue Mar  3 12:15:10 2026] "},
           {"[Mar 3 09:15] ", "[  +4.000000] ", "[Mar 3 12:15] "},
           {"[<    0.000000>] ", "[<    4.000000>] ", "[<10796.000000>] "}}) {
    Lines& log = logs.emplace_back();
    for (const std::string_view time : times) log.push_back(fmt::format("{}{}\n", time, watchdog));
  }
  for (const std::string_view layout :
       {"{{\"__REALTIME_TIMESTAMP\":\"{0}\",\"_SOURCE_MONOTONIC_TIMESTAMP\":\"{1}\",\"MESSAGE\":\"{2}\"}}\n",
        "{{\n\t\"MESSAGE\" : \"{2}\",\n\t\"__REALTIME_TIMESTAMP\" : \"{0}\"\n}}\n",
        "__CURSOR=s=1\n__REALTIME_TIMESTAMP={0}\nMESSAGE={2}\n\n",
        "Tue 2026-03-03 09:15:10.000000 CET [s=1;i=2;b=3;m={1:x};t={0:x};x=4]\n    PRIORITY=3\n    MESSAGE={2}\n",
        "{{\n   \"pri\": 3,\n   \"time\": {1}e-6,\n   \"msg\": \"{2}\"\n}},"}) {
    logs.push_back({journal_json(layout, 0), journal_json(layout, 4), journal_json(layout, 10'800)});
  }
  return logs;
}

}  // namespace

TEST_CASE("equal messages are a burst when seconds apart and two rows when hours apart, in every spelling of time") {
  for (const Lines& entries : logs_in_every_spelling()) {
    const std::string log = join(entries, "");
    CAPTURE(log);
    CHECK(events_of_log(log) == Lines{"TIMEOUT x2", "TIMEOUT"});
    CHECK(report_of_log(log).rows[0].record.burst_length == milliseconds(4000));
    CHECK(events_of_log(log, {.since = "1h"}) == Lines{"TIMEOUT"});
    CHECK(events_of_log(log, {.since = "4h"}) == Lines{"TIMEOUT x2", "TIMEOUT"});
    const bool leans_on_last_line = entries[1].starts_with("[  +") || entries[1].starts_with("[<");
    if (!leans_on_last_line) CHECK(json_of_log(entries[2] + entries[1] + entries[0]) == json_of_log(log));
  }
}

TEST_CASE("--since keeps a burst that reaches into its time, and what it cannot date") {
  std::string log;
  for (int minute = 10; minute < 40; ++minute) log += fmt::format("Mar 03 09:{}:00 box kernel: {}\n", minute, watchdog);
  CHECK(events_of_log(log + "Mar 03 09:41:00 box kernel: usb\n", {.since = "5m"}) == Lines{"TIMEOUT x30"});
  CHECK(events_of_log(log + "Mar 03 09:45:00 box kernel: usb\n", {.since = "5m"}).empty());
  CHECK(events_of_log(log, {.since = "2030-01-01"}).size() == 1);

  const std::string german =
      fmt::format("Mär 03 09:15:10 box kernel: {0}\nMär 05 09:15:10 box kernel: {0}\n", watchdog);
  CHECK(events_of_log(german, {.since = "1h"}) == Lines{"TIMEOUT", "TIMEOUT"});

  const std::string zoneless = fmt::format("[Tue Mar  3 09:15:10 2026] {}\n", watchdog);
  CHECK(events_of_log(zoneless, {.since = "2026-03-03T20:00"}).size() == 1);
  CHECK(events_of_log(zoneless, {.since = "2026-03-04"}).empty());
}

TEST_CASE("rotated logs are one history, also across a new year") {
  const std::string december = fmt::format("Dec 30 09:00:00 box kernel: {}\n", watchdog);
  ErrorLog log =
      errors::read_kernel_log(memory_source("kern.log", staging_report("Jan  2 09:00:00 box kernel: ", 4, 1)));
  errors::merge(log, errors::read_kernel_log(memory_source("kern.log.1", december)));
  CHECK(errors::analyse(log, {}, {}).rows[0].record.source == "kern.log.1");
  const errors::ErrorReport recent = errors::analyse(log, {}, {.since = "1d"});
  REQUIRE(recent.rows.size() == 1);
  CHECK(recent.rows[0].record.source == "kern.log");
}

TEST_CASE("two like errors in one second are two rows, in one log or in two copies of it") {
  const std::string twice = tile_error("Mar 03 09:15:10 box kernel: ", "(2, 1)", "DM address out of range (60)");
  ErrorLog log = errors::read_kernel_log(memory_source("one", twice + twice));
  CHECK(errors::analyse(log, {}, {}).rows.size() == 2);
  errors::merge(log, errors::read_kernel_log(memory_source("other", twice + twice)));
  CHECK(errors::analyse(log, {}, {}).rows.size() == 2);
}

TEST_CASE("a reboot counts once, however the log shows it") {
  const std::string before = fmt::format("Mar 03 09:00:00 box kernel: [900.0] {}\n", watchdog);
  const std::string after = fmt::format("Mar 03 09:00:40 box kernel: [20.0] {}\n", watchdog);
  const std::string banner = "Mar 03 09:00:20 box kernel: [0.000000] Linux version 6.14.0\n";
  for (const std::string& between : Lines{"", banner, "-- Boot 5f1c --\n", "-- Boot 5f1c --\n" + banner}) {
    const errors::ErrorReport report = report_of_log(fmt::format("{}{}{}", before, between, after));
    REQUIRE(report.rows.size() == 2);
    CHECK(report.rows[0].record.later_boots == 1);
    CHECK(report.rows[1].record.later_boots == std::nullopt);
  }
}

TEST_CASE("a firmware timeout is one row with its context, operation and PC") {
  for (const std::string_view tab : {"\t", "        ", "\\x09", "#011", ""}) {
    const std::string log = fmt::format("[310.3] {}\n", watchdog) + staging_report("[310.4] ", 4, 0x2a, tab);
    CHECK(events_of_log(log) == Lines{"TIMEOUT context 4 operation 42"});
    CHECK(json_of_log(log) == Containing{R"("timeout":{"context":4,"operation_index":42,"pc":682627636,"dpu_pc":null,)"
                                         R"("sub_command":0,"fatal_error":0})"});
  }
  CHECK(text_of(report_of_log(staging_report("[1.0] ", 4, 0x2a))) ==
        Containing{"context 4, operation 42 (0x2a), firmware PC 0x28b01234\n"});
  const std::string second = "Mar 03 09:15:10 box kernel: ";
  CHECK(events_of_log(staging_report(second, 2, 19) + staging_report(second, 7, 24) + staging_report(second, 7, 24)) ==
        Lines{"TIMEOUT context 2 operation 19", "TIMEOUT context 7 operation 24", "TIMEOUT context 7 operation 24"});
}

TEST_CASE("a report takes only its own watchdog line out of a burst, and a report that lost its start is still a row") {
  const std::string burst = prefixed(
      "", {fmt::format("[1.0] {}", watchdog), fmt::format("[3.0] {}", watchdog), fmt::format("[5.0] {}", watchdog)});
  const std::string report = staging_report("[5.1] ", 4, 9);
  CHECK(events_of_log(burst + report + fmt::format("[7.0] {}\n", watchdog)) ==
        Lines{"TIMEOUT x2", "TIMEOUT context 4 operation 9", "TIMEOUT"});
  CHECK(report_of_log(burst + report).rows[0].record.burst_length == milliseconds(2000));
  CHECK(events_of_log(report.substr(report.rfind("[5.1]", report.find("DPU PC")))) == Lines{"TIMEOUT operation 9"});
}

TEST_CASE("the packaged driver's dump is a row for each context that had work") {
  const std::string dump = fmt::format("[9.0] {}aie2_dump_ctx: ", untagged);
  const std::string log =
      fmt::format("[9.0] {}aie2_tdr_work: Device isn't making progress... Count 1 timeout 2 dump_only 0\n", untagged) +
      dump + "Dumping ctx ctx.90.1, hwctx 3, sub=8, comp=8\n" + firmware_report(dump, 3, UINT32_MAX) + dump +
      "Dumping ctx ctx.91.1, hwctx 5, sub=1, comp=0\n" + firmware_report(dump, 5, 13) +
      prefixed(dump, {"JOB[0]:", "\tseq: 0", "\top: 0x0", "\tfence: unsignaled",
                      "Dumping ctx ctx.92.1, hwctx 6, sub=2, comp=1"});
  CHECK(events_of_log(log) == Lines{"TIMEOUT context 5 operation 13", "TIMEOUT context 6"});
}

TEST_CASE("XRT's timeout is the same kind of row, and one with the driver's report of it") {
  const std::string exception =
      "terminate called after throwing an instance of 'xrt::run::aie_error'\n"
      "  what():  Command failed to complete successfully (ERT_CMD_STATE_TIMEOUT)\n"
      "Kernel Instance: MLIR_AIE\ntxn_op_idx = 0x0000002A\nctx_pc = 0x28B01234\nfatal_error_type = 0x00000000\n";
  CHECK(events_of_log(exception + exception) == Lines{"TIMEOUT operation 42", "TIMEOUT operation 42"});
  CHECK(report_of_log(exception).rows[0].record.message ==
        "Command failed to complete successfully (ERT_CMD_STATE_TIMEOUT)");
  CHECK(json_of_log("[XRT] ERROR: run (ERT_CMD_STATE_TIMEOUT) txn_op_idx = 0xFFFFFFFF   ctx_pc = 0x10\n") ==
        Containing{R"("timeout":{"context":null,"operation_index":null,"pc":16,)"});
  CHECK(events_of_log(staging_report("[5.1] ", 4, 42) + exception) == Lines{"TIMEOUT context 4 operation 42"});
  CHECK(events_of_log(staging_report("[5.1] ", 4, 41) + exception).size() == 2);
  CHECK(events_of_log("state ERT_CMD_STATE_COMPLETED\nRuntimeError: runlist failed (ERT_CMD_STATE_ABORT)\n") ==
        Lines{"runlist failed (ERT_CMD_STATE_ABORT)"});
}

TEST_CASE("XRT's errors and hang warnings are rows, and its other warnings are not") {
  const std::string stuck =
      "[XRT] WARNING: Potential stuck cores found in AI Engines. Graph : gr Tile : (25,1) Status 0x201\n";
  const std::string console =
      "[XRT] WARNING: The xrt.ini flag \"aie_profile_core_metrics\" is deprecated\n"
      "[XRT] ERROR: failed to load xclbin:[   12.5] aie aie0: Asserted tile error event 60 at col 25 row 1\n"
      "[XRT] WARNING: Potential deadlock/hang found in AI Engines. Graph : gr\n" +
      stuck;
  CHECK(events_of_log(console) ==
        Lines{"DM_ADDRESS_OUT_OF_RANGE", "[XRT] ERROR: failed to load xclbin:", "POTENTIAL_DEADLOCK"});
  CHECK(json_of_log(console) == Containing{"Graph : gr; Tile : (25,1) Status 0x201"});
  CHECK(events_of_log(stuck) == Lines{"POTENTIAL_STUCK_CORE"});
}

TEST_CASE("the packaged driver's errors have no tag, and are told from its other lines by their form or level") {
  const std::string harmless =
      prefixed("[3.0] ",
               {"amdxdna: loading out-of-tree module taints kernel.",
                "amdxdna: module verification failed: signature and/or required key missing",
                "Modules linked in: amdxdna(OE) error_inject", "[drm] Initialized amdxdna_accel_driver 1.0.0"}) +
      prefixed(fmt::format("[3.0] {}", untagged),
               {"enabling device (0000 -> 0002)", "PASID address mode enabled", "[drm] Load firmware amdnpu/npu.sbin",
                "aie2_ctx_dpm: ctx.5.1 GOPS is zero, use max DPM level"});
  CHECK(events_of_log(harmless).empty());
  const Lines failures{"fw return error 0x8(bad)",
                       "aie2_init: failed to request_firmware amdnpu/17f0_10/npu.sbin, ret -2",
                       "amdxdna_probe: Hardware init failed, ret -2", "probe with driver amdxdna failed with error -2"};
  CHECK(events_of_log(harmless + prefixed(fmt::format("[3.1] {}", untagged), failures)) ==
        Lines{fmt::format("{}{}", untagged, failures[0]), fmt::format("{}{}", untagged, failures[1]),
              fmt::format("{}{}; {}", untagged, failures[2], failures[3])});
  CHECK(events_of_log(fmt::format("3,1,10,-;{0}node not exist\n7,2,20,-;{0}aie2_run: job 0 failed\n", untagged)) ==
        Lines{fmt::format("{}node not exist", untagged)});
}

TEST_CASE("a log that is newest first gives the rows of the same log in order") {
  const std::string second = "Mar 03 09:15:10 box kernel: ";
  const std::string two_tiles = tile_error(second, "(2, 1)", "DM address out of range (60)") +
                                tile_error(second, "(4, 3)", "PM address out of range (65)");
  CHECK(summary_of(report_of_log(newest_first(two_tiles))) ==
        Lines{"(1,2) DM_ADDRESS_OUT_OF_RANGE AIE_ACCESS", "(3,4) PM_ADDRESS_OUT_OF_RANGE AIE_ACCESS"});
  std::string long_log;
  for (unsigned index = 0; index < 100; ++index)
    long_log += staging_report(fmt::format("[{}.5] ", 20 * index), index, 1);
  for (const std::string& log :
       {two_tiles, staging_report(second, 2, 19), long_log,
        two_tiles + "-- Boot 5f1c --\n" + staging_report("Mar 04 10:00:00 box kernel: ", 7, 24),
        prefixed("Mar 03 09:15:10 box app[7]: ",
                 {"failed (ERT_CMD_STATE_TIMEOUT)", "txn_op_idx = 0x5", "ctx_pc = 0x6"})}) {
    CHECK(json_of_log(newest_first(log)) == json_of_log(log));
  }
  CHECK(events_of_log("Mar 05 10:00:00 box app[7]: failed (ERT_CMD_STATE_TIMEOUT)\n      txn_op_idx = 0x5\n"
                      "Mar 04 10:00:00 box kernel: usb\nMar 03 10:00:00 box kernel: usb\n") ==
        Lines{"TIMEOUT operation 5"});
}

TEST_CASE("a journal's JSON gives the level, the boots, a message in bytes, and the words of an entry that is cut") {
  const auto entry = [](std::string_view boot, unsigned level, std::string_view message) {
    return fmt::format(R"({{"_BOOT_ID":"{}","PRIORITY":"{}","__REALTIME_TIMESTAMP":"1772529310000000","MESSAGE":{}}})"
                       "\n",
                       boot, level, message);
  };
  // The list is "[XRT] ERROR" and a bell.
  const std::string log = entry("a", 3, R"("amdxdna 0000:65:00.1: node not exist")") +
                          entry("b", 6, R"("amdxdna 0000:65:00.1: aie2_run: fine")") +
                          entry("b", 6, "[91,88,82,84,93,32,69,82,82,79,82,7]") +
                          fmt::format(R"({{"MESSAGE":"{})", watchdog);
  CHECK(events_of_log(log) == Lines{"amdxdna 0000:65:00.1: node not exist", "[XRT] ERROR\a", "TIMEOUT"});
  CHECK(report_of_log(log).rows[0].record.later_boots == 1);
  CHECK(events_of_log(entry("a", 6, R"("usb 1-1: new device")")).empty());
}

TEST_CASE("the journal's verbose form marks a boot once, and its export form dates a message of several lines") {
  const std::string verbose = fmt::format(
      "Tue 2026-03-03 [s=1;b=a;t=1]\n    MESSAGE={}\n-- Boot b --\nTue 2026-03-03 [s=1;b=b;t=2]\n    MESSAGE=usb\n",
      watchdog);
  CHECK(report_of_log(verbose).rows[0].record.later_boots == 1);
  const std::string exported = "__CURSOR=s=1\n__REALTIME_TIMESTAMP=1772529310000000\nMESSAGE\n(" +
                               std::string(7, '\0') + "(ERT_CMD_STATE_TIMEOUT)\ntxn_op_idx = 0x5\n\n";
  CHECK(events_of_log(exported) == Lines{"TIMEOUT operation 5"});
  CHECK(report_of_log(exported).rows[0].record.wall_time == Nanoseconds{1'772'529'310'000'000'000});
}

TEST_CASE("a capture keeps a timeout's fields, and a burst's end from either of its forms") {
  const ErrorLog log = errors::read_kernel_log(memory_source("log", staging_report("[5.1] ", 4, 42)));
  const ErrorLog kept = errors::read_stored_log(memory_source("errors.json", dump_json(to_json(log))));
  CHECK(kept.records[0].timeout == log.records[0].timeout);
  const ErrorLog first = errors::read_stored_log(
      memory_source("errors.json", R"({"records":[{"source":"s","uptime_ns":5,"count":2,"last_uptime_ns":9}]})"));
  CHECK(first.records[0].burst_length == Nanoseconds{4});
}

}  // namespace aieutil::testing
