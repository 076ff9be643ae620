#include "formats/errors/saved_log.hpp"

#include <algorithm>
#include <random>

#include "base/text.hpp"
#include "errors/report_of.hpp"

namespace aieutil::testing {
namespace {

std::string asserted(std::string_view prefix, unsigned event, unsigned column, unsigned row) {
  return fmt::format("{}aie aie0: Asserted tile error event {} at col {} row {}\n", prefix, event, column, row);
}

bool is_log(std::string text) { return errors::looks_like_kernel_log(*memory_source("input", std::move(text))); }

constexpr Nanoseconds november_8{1'667'916'688'000'000'000};

}  // namespace

TEST_CASE("the time of a line is read in the form of every tool that prints the log") {
  struct Form {
    std::string_view prefix;
    std::optional<Nanoseconds> uptime;
    std::optional<Nanoseconds> wall_time;
    std::optional<std::string> local_time;
  };
  constexpr Nanoseconds uptime = microseconds(18'462'615);
  for (const Form& form :
       std::vector<Form>{{"[   18.462615] ", uptime},
                         {"[18.462615] ", uptime},
                         {"<3>[   18.462615][  T123] ", uptime},
                         {"3,771,18462615,-;", uptime},
                         {"[   18.462615 <    1.100000*>] board kernel: ", uptime},
                         {"kern  :err   : [   18.462615 <    0.100000>] ", uptime},
                         {"Tue 2022-11-08 14:11:28 UTC board kernel: ", {}, november_8},
                         {"Tue 2022-11-08 15:11:28 CET board kernel: ", {}, {}, "Tue 2022-11-08 15:11:28"},
                         {"[Nov 8 14:11] ", {}, {}, "Nov 8 14:11"},
                         {"[Di Mär  8 14:11:28 2022] ", {}, {}, "Di Mär  8 14:11:28 2022"},
                         {"[ 3.100000] wrote 4 iterat[   18.462615] ", uptime},
                         {"2022-11-08T23:11:28,683323+09:00 ", {}, november_8 + microseconds(683'323)},
                         {"2022-11-08T09:11:28-0500 board kernel: ", {}, november_8},
                         {"1667916688.500000 board kernel: ", {}, november_8 + milliseconds(500)},
                         {"Nov  8 14:11:28 board kernel: [   18.462615] ", uptime, {}, "Nov  8 14:11:28"},
                         {"[Tue Nov  8 14:11:28 2022] ", {}, {}, "Tue Nov  8 14:11:28 2022"},
                         {"\x1b[32m[   18.462615] \x1b[0m\x1b[33m", uptime},
                         {"[\u00A0\u00A0 18.462615]\u00A0", uptime},
                         {""}}) {
    CAPTURE(form.prefix);
    const std::string line = asserted(form.prefix, 60, 25, 1);
    CHECK(is_log(line));
    const errors::ErrorReport report = report_of_log(line);
    REQUIRE(summary_of(report) == Lines{"(25,1) DM_ADDRESS_OUT_OF_RANGE AIE_ACCESS"});
    CHECK(report.rows[0].record.uptime == form.uptime);
    CHECK(report.rows[0].record.wall_time == form.wall_time);
    CHECK(report.rows[0].record.local_time == form.local_time);
  }
}

TEST_CASE("a log is the same in another case, spacing, line end or encoding") {
  const std::string line = "[ 1.5]  AIE aie0:  ASSERTED  tile error EVENT 60\tat col 25 row 1 \r\n";
  std::string wide = "\xFF\xFE";
  for (const char letter : line) wide += {letter, '\0'};
  for (const std::string& text :
       {line, "\xEF\xBB\xBF" + line, wide,
        std::string("[ 1.5] Asserted\u00A0tile \x1b[01;31m\x1b[Kerror\x1b[m event 60 at col 25 row 1\x1b[")}) {
    CHECK(is_log(text));
    CHECK(summary_of(report_of_log(text)) == Lines{"(25,1) DM_ADDRESS_OUT_OF_RANGE AIE_ACCESS"});
  }
}

TEST_CASE("a console log without an error is a log, and other text is not") {
  const std::string console = "Initializing ADF API...\n[  321.817940] [drm] found kind 29(AIE_RESOURCES)\n";
  CHECK(is_log(console));
  CHECK(is_log(std::string(1'100'000, 'x') + "\nrun failed (ERT_CMD_STATE_TIMEOUT)\n"));
  CHECK(text_of(report_of_log(console)) == "Asynchronous Errors\n  No errors in: dmesg.txt.\n");
  for (const char* other :
       {"", "[Debug]\naie_trace = true\n", "1,2,3,4\n5,6,7,8\n", "00220001\nf0000000\n", "{\"module: \": 1}"}) {
    CHECK_FALSE(is_log(other));
  }
}

TEST_CASE("logs from real boards give their errors, without the lines that a console mixed into them") {
  const std::optional<std::string> folder = data_path("linux-samples");
  if (!folder) return;
  const errors::ErrorReport mixed = report_of_log(read_file(*folder + "/dmesg-errors-interleaved.txt"));
  CHECK(summary_of(mixed) == Lines{"(6,7) STREAM_PKT_PARITY_ERROR AIE_STREAM",
                                   "(7,8) STREAM_PKT_PARITY_ERROR AIE_STREAM",
                                   "(8,5) STREAM_PKT_PARITY_ERROR AIE_STREAM"});
  CHECK(mixed.rows[1].record.uptime == microseconds(6'616'970'234));
  CHECK(report_of_log(read_file(*folder + "/dmesg-errors-unpadded.txt")).rows.size() == 2);
  const std::string console = read_file(*folder + "/console-vck190-counter-exhausted.txt");
  CHECK(is_log(console));
  const errors::ErrorReport refused = report_of_log(console);
  REQUIRE(refused.rows.size() == 1);
  CHECK(refused.rows[0].record.message ==
        "[XRT] ERROR: ERROR: event::start_profiling: Failed to request performance counter resources.:");
}

TEST_CASE("amdxdna's lines have the row first, in each of its three forms") {
  const std::string device = "amdxdna 0000:c5:00.1: ";
  const std::string staging = "[ 4.0] " + device + "[drm] *ERROR* amdxdna_aie_backtrack_and_cache: ";
  const errors::ErrorReport report = report_of_log(
      "[ 1.0] " + device + "[drm] *ERROR* aie2_error_backtrack: Row: 2, Col: 1, module 1, event ID 65, category 3\n" +
      "[ 2.0] " + device + "aie2_error_backtrack: Row: 4, Col: 1, module 0, event ID 98, category 8\n" + "[ 3.0] " +
      device + "Row: 1, Col: 3, module 0, event ID 133, category 8\n" + staging + "AIE error:\n" + staging +
      "\tTile location (Row, Column): (0, 1)\n" + staging + "\tModule: Shim\n" + staging + "\tCategory: DMA\n" +
      staging + "\tEvent (ID): DMA S2MM (any) error (72)\n");
  CHECK(summary_of(report) == Lines{"(1,2) PM_ADDRESS_OUT_OF_RANGE AIE_ACCESS", "(1,4) DMA_S2MM_1_ERROR AIE_DMA",
                                    "(3,1) DMA_S2MM_ERROR AIE_DMA", "(1,0) DMA_S2MM_ERROR AIE_DMA"});
}

TEST_CASE("zocl's repeats of earlier errors count once in a partition's life") {
  const auto echo = [](int second, int event, int column) {
    return fmt::format("[ {}.0] [drm] Get AIE asynchronous Error: error_id {} Mod 1, category 3, Col {}, Row 1\n",
                       second, event, column);
  };
  const errors::ErrorReport report =
      report_of_log(asserted("[ 1.0] ", 60, 5, 1) + echo(1, 60, 5) + echo(2, 60, 5) + echo(2, 66, 6) +
                    "[ 3.0] [drm] AIE create successfully finished.\n" + echo(4, 60, 5));
  CHECK(summary_of(report) == Lines{"(5,1) DM_ADDRESS_OUT_OF_RANGE AIE_ACCESS",
                                    "(6,1) DM_ACCESS_TO_UNAVAILABLE AIE_ACCESS",
                                    "(5,1) DM_ADDRESS_OUT_OF_RANGE AIE_ACCESS"});
  // Hours later, a repeat is one only beside the new error that made zocl print it.
  CHECK(report_of_log(echo(1, 60, 5) + echo(9000, 60, 5) + echo(9000, 66, 6)).rows.size() == 2);
  CHECK(report_of_log(echo(1, 60, 5) + echo(9000, 60, 5) + echo(19000, 60, 5)).rows.size() == 3);
}

TEST_CASE("an event whose name depends on the array is not guessed") {
  const std::string line = asserted("[ 1.0] ", 64, 2, 0);
  CHECK(summary_of(report_of_log(line)) == Lines{"(2,0) - UNKNOWN"});
  CHECK(text_of(report_of_log(line)) == Containing{"event 64"});
  CHECK(text_of(report_of_log(line)) == Containing{"give --board"});
  CHECK(summary_of(report_of_log(line, "vck190")) == Lines{"(2,0) AXI_MM_DECODE_NSU_ERROR AIE_STREAM"});
  CHECK(summary_of(report_of_log(line, "vek280")) == Lines{"(2,0) AXI_MM_SLAVE_TILE_ERROR AIE_BUS"});
}

TEST_CASE("errors in high columns are reported, and so are those outside the array [case 34]") {
  const errors::ErrorReport report =
      report_of_log(asserted("[ 1.0] ", 60, 37, 2) + asserted("[ 2.0] ", 97, 49, 8), "vck190");
  CHECK(summary_of(report) == Lines{"(37,2) DM_ADDRESS_OUT_OF_RANGE AIE_ACCESS", "(49,8) DMA_S2MM_0_ERROR AIE_DMA"});
  CHECK(report.notes.empty());
  const errors::ErrorReport outside = report_of_log(asserted("[ 2.0] ", 97, 49, 8), "vek280");
  CHECK(outside.rows.size() == 1);
  CHECK(text_of(outside) == Containing{"no such tile"});
}

TEST_CASE("a flood of page faults is one row before the timeout that it led to [case 33]") {
  std::string log =
      "[ 49.0] nvme 0000:01:00.0: AMD-Vi: Event logged [IO_PAGE_FAULT domain=0x0 address=0xfc189000]\n"
      "[ 49.5] amdxdna: unknown parameter 'timeout_in_sec' ignored\n";
  for (int fault = 0; fault < 1000; ++fault) {
    log += fmt::format(
        "[ 50.{:06}] amdxdna 0000:c5:00.1: AMD-Vi: Event logged [IO_PAGE_FAULT domain=0x0001 address={:#x} "
        "flags=0x0027]\n",
        fault, 0x7FAB0000 + 64 * fault);
  }
  log +=
      "[ 51.0] amd_iommu_report_page_fault: 96 callbacks suppressed\n"
      "[ 52.0] amdxdna 0000:c5:00.1: [drm] *ERROR* aie2_tdr_detect: TDR timeout detected\n";
  const errors::ErrorReport report = report_of_log(log);
  REQUIRE(summary_of(report) == Lines{"- IO_PAGE_FAULT UNKNOWN", "- TIMEOUT UNKNOWN"});
  CHECK(report.rows[0].record.count == 1000);
  CHECK(text_of(report) == Containing{"IO_PAGE_FAULT x1,000"});
  CHECK(text_of(report) == Containing{"address=0x7fab0000"});
  CHECK(text_of(report) == Containing{"rate limit dropped 96 lines"});
}

TEST_CASE("an error line that is cut short or out of range is shown as it stands") {
  const errors::ErrorReport report =
      report_of_log(asserted("[ 1.0] ", 60, 999, 1) + "[ 2.0] aie aie0: Asserted tile error event 5");
  REQUIRE(report.rows.size() == 2);
  CHECK(report.rows[0].record.message == "Asserted tile error event 60 at col 999 row 1");
  CHECK(report.rows[1].record.message == "Asserted tile error event 5");
}

TEST_CASE("an error before a reboot comes first, whatever its uptime") {
  const std::string log = asserted("[ 900.0] ", 60, 1, 1) + "[    0.000000] Linux version 6.1.30 (oe-user)\n" +
                          asserted("[ 20.0] ", 60, 2, 1);
  CHECK(report_of_log(log).rows[0].record.tile == tile_at(1, 1));
  CHECK(report_of_log(log, "", {.since = "5s"}).rows.size() == 1);
}

TEST_CASE("overlapping logs in any order give each error once, oldest first") {
  std::mt19937 random(7);
  Lines lines;
  for (unsigned index = 0; index < 200; ++index) {
    lines.push_back(asserted(fmt::format("[{}.{:06}] ", index / 8, index / 2), 60, index % 50, 1 + index % 3));
  }
  ErrorLog log;
  for (const int first : {0, 80, 50}) {
    Lines part(lines.begin() + first, lines.begin() + first + 120);
    std::ranges::shuffle(part, random);
    errors::merge(log, errors::read_kernel_log(memory_source(std::to_string(first), join(part, ""))));
  }
  const errors::ErrorReport report = errors::analyse(log, {}, {});
  CHECK(report.rows.size() == 200);
  CHECK(std::ranges::is_sorted(report.rows, {}, [](const errors::ErrorRow& row) { return row.record.uptime; }));
}

}  // namespace aieutil::testing
