#include "base/json.hpp"
#include "base/text.hpp"
#include "errors/report_of.hpp"

namespace aieutil::testing {
namespace {

constexpr Nanoseconds boot_on_november_8{1'667'916'600'000'000'000};  // 14:10:00 UTC.

/// Three errors, 10, 80 and 95 s after boot, and one with no time. The design was loaded at 60 s, and it is 100 s now.
errors::ErrorReport four_errors(const ReportOptions& options = {}) {
  ErrorLog log{.sources = {{.name = "log"}},
               .design_loaded = milliseconds(60'000),
               .read_at = milliseconds(100'000),
               .boot_time = boot_on_november_8};
  log.records.push_back({.source = "sysfs", .tile = tile_at(4, 3), .event = EventId{65}});
  for (const auto& [column, second] : {std::pair{3U, 95}, std::pair{1U, 10}, std::pair{2U, 80}}) {
    const Nanoseconds uptime = milliseconds(second * 1000);
    log.records.push_back({.source = "log",
                           .wall_time = boot_on_november_8 + uptime,
                           .uptime = uptime,
                           .tile = tile_at(column, 3),
                           .event = EventId{60}});
  }
  const Geometry geometry = find_board("vek280")->geometry;
  const Design design{.geometry = geometry, .kernels = {{.name = "fir\x1b[2J", .tile = tile_at(1, 3)}}};
  return errors::analyse(log, {.geometry = geometry, .design = design}, options);
}

std::string columns_selected(const ReportOptions& options) {
  std::string columns;
  for (const errors::ErrorRow& row : four_errors(options).rows)
    columns += std::to_string(row.record.tile->column.value);
  return columns;
}

}  // namespace

TEST_CASE("into a pipe or a wide terminal, xbutil's six columns stay in place and ours follow") {
  for (const TextStyle style : {TextStyle{}, TextStyle{.terminal_width = 200}}) {
    const std::string text = text_of(four_errors(), style);
    const std::vector<std::string_view> lines = split(text, '\n');
    CHECK(lines.at(0) == "Asynchronous Errors");
    CHECK(lines.at(1) ==
          "  Time                               Class               Module              Driver              "
          "Severity            Error Code          Tile     Event                    Name");
    CHECK(lines.at(2) ==
          "  Tue Nov  8 14:10:10 2022 GMT       CLASS_AIE           MODULE_AIE_CORE     DRIVER_AIE          "
          "SEVERITY_CRITICAL   AIE_ACCESS          (1,3)    DM_ADDRESS_OUT_OF_RANGE  fir\\x1b[2J");
    CHECK(lines.at(5).starts_with("  unknown  "));
  }
}

TEST_CASE("a narrower terminal gets rows that fit it") {
  for (const std::size_t width : {80U, 100U, 140U}) {
    const std::string text = text_of(four_errors(), {.terminal_width = width});
    CHECK(text == Containing{"2022-11-08 14:10:10.000"});
    CHECK(text == Containing{"(1,3)  DM_ADDRESS_OUT_OF_RANGE  fir"});
    for (const std::string_view line : split(text, '\n')) CHECK(line.size() <= width);
  }
}

TEST_CASE("--verbose adds the likely cause, and every fatal event has one") {
  CHECK(text_of(four_errors()).find("Likely cause") == std::string::npos);
  CHECK(text_of(four_errors(), {.verbose = true}) ==
        Containing{"Likely cause of PM_ADDRESS_OUT_OF_RANGE: The core jumped"});
  for (const Generation generation : {Generation::aie, Generation::aie_ml, Generation::aie2p}) {
    for (const Module module : all_modules) {
      for (const EventInfo& event : events_of(generation, module).all()) {
        const errors::ErrorRow row{
            .record = {.event = event.id, .category = event.category, .event_name = std::string(event.name)}};
        CAPTURE(event.name);
        if (event.category) CHECK_FALSE(errors::likely_cause(row).empty());
      }
    }
  }
}

TEST_CASE("--since takes an age, a date or the load, and keeps an error that has no time") {
  CHECK(columns_selected({}) == "1234");
  for (const char* since : {"10s", "0.1m", "5000 ms", "2022-11-08T14:11:30", "2022-11-08 23:11:30+09:00",
                            "Tue Nov  8 14:11:35 2022 GMT", "@1667916690"}) {
    CHECK_MESSAGE(columns_selected({.since = since}) == "34", since);
  }
  CHECK(columns_selected({.since = "load"}) == "234");
  CHECK(columns_selected({.since = "2022-11-08"}) == "1234");
  CHECK(columns_selected({.since = "99999999999d"}) == "1234");
  CHECK(text_of(four_errors({.since = "1s"})) == Containing{"Left out by --tile or --since: 3 errors."});
  CHECK(text_of(four_errors({.since = "1s"})) == Containing{"kept 1 error whose time cannot be compared"});
  for (const char* mistake :
       {"", "10", "-5s", "yesterday", "2022-02-30", "2022-11-08T", "2022-11-08 25:00", "10 parsecs"}) {
    CHECK_THROWS_AS(four_errors({.since = mistake}), UsageError);
  }
  CHECK(error_from([] { (void)report_of_log("[ 1.0] hello\n", "", {.since = "load"}); }) ==
        Containing{"no source tells"});
}

TEST_CASE("--tile keeps the errors in its box") {
  CHECK(columns_selected({.tiles = {{{tile_at(2, 0), tile_at(3, 5)}}}}) == "23");
  const errors::ErrorReport none = four_errors({.tiles = {{{tile_at(9, 9), tile_at(9, 9)}}}});
  CHECK_FALSE(has_findings(none));
  CHECK(text_of(none) == Containing{"No errors selected"});
}

TEST_CASE("JSON has xbutil's keys as strings, ours typed, and null for what is unknown") {
  const errors::ErrorReport report = four_errors();
  const Json entries = parse_json(dump_json(report_json(report)), "report").json();
  const std::string first = dump_json(entries.at(0));
  for (const char* part :
       {R"("time":{"epoch":"1667916610000000000","timestamp":"Tue Nov  8 14:10:10 2022 GMT",)", R"("uptime_s":10.0)",
        R"("error_code":{"error_id":"6","error_msg":"AIE_ACCESS"})", R"("tile":{"column":1,"row":3})",
        R"("event":{"id":60,"name":"DM_ADDRESS_OUT_OF_RANGE"})", R"("source":"log")"}) {
    CHECK(first == Containing{part});
  }
  CHECK(dump_json(entries.at(3)) == Containing{R"({"epoch":null,"timestamp":null,"unix_s":null,"uptime_s":null)"});
  CHECK(dump_json(xbutil_json(report)).find("tile") == std::string::npos);
  CHECK(dump_json(report_json(report_of_log(""))) == "[]");
}

TEST_CASE("CSV has a row for each error, and the metrics count them") {
  StringOutput output;
  CsvWriter csv(output);
  write_csv(four_errors(), csv);
  CHECK(split(output.text(), '\n').size() == 6);
  CHECK(output.text() == Containing{"AIE_ACCESS,2,3,60,DM_ADDRESS_OUT_OF_RANGE,,1,log,,,,\n"});
  MetricsWriter metrics(std::vector<MetricLabel>{{"device", "d"}});
  add_metrics(four_errors(), metrics);
  metrics.write(output);
  CHECK(output.text() == Containing{"\naieutil_errors{device=\"d\"} 4\n"});
  CHECK(output.text() == Containing{"aieutil_error_source_complete{device=\"d\",source=\"log\"} 1\n"});
}

TEST_CASE("no report can write a Prometheus series twice") {
  MetricsWriter metrics({});
  metrics.add({.name = "up", .help = "Up."}, {{"name", "in"}, {"peer", ""}}, 1);
  metrics.add({.name = "up", .help = "Up."}, {{"name", "in"}}, 2);
  metrics.add({.name = "up", .help = "Up."}, {{"name", "out"}}, 3);
  StringOutput output;
  metrics.write(output);
  CHECK(output.text() ==
        "# HELP aieutil_up Up.\n# TYPE aieutil_up gauge\naieutil_up{name=\"in\"} 1\naieutil_up{name=\"out\"} 3\n");
}

}  // namespace aieutil::testing
