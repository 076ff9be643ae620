#include <algorithm>

#include "base/json.hpp"
#include "base/json_field.hpp"
#include "base/text.hpp"
#include "fixtures.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

/// Four periods of steady state, with rotation in the core.
std::string steady_log(const std::string& port_name = "in") {
  PlanEntry input = input_entry();
  input.name = port_name;
  PlanEntry memory = profile_entry(memory_unit, {"DMA_MM2S_0_STREAM_BACKPRESSURE", "TRUE", "TRUE", "GROUP_ERRORS"});
  memory.name = port_name;
  ProfileRig rig(paced_by_kernel(100));
  rig.configure({.entries = {input, crowded_core(), memory}});
  rig.device->run_exactly(Cycles{10 * period.value});
  return rig.log_polled(period, 4);
}

}  // namespace

TEST_CASE("the JSON has the documented keys, typed") {
  const JsonField report = parse_json(dump_json(report_json(profile_of(steady_log()))), "report");
  CHECK(report["clock_mhz"].as_real() == 1250);
  CHECK(report["window"]["cycles"].as_unsigned() == 4'096);
  const JsonField input = report["tiles"].elements()[0];
  CHECK(input["module"].as_string() == "interface");
  CHECK(input["name"].as_string() == "in");
  CHECK(input["direction"].as_string() == "input");
  CHECK(input["channel"].as_unsigned() == 0);
  CHECK(input["metrics"]["bytes"].dump() == "4096");
  const JsonField running = input["counters"].elements()[0];
  CHECK(running["id"].as_unsigned() == 78);
  CHECK(running["percent"].as_real() == 25);
  CHECK(!running["estimated"].as_bool());
  const JsonField core = report["tiles"].elements()[1];
  CHECK(core["counters"].elements()[0]["estimated"].as_bool());
  CHECK(core["estimated_metrics"].dump() == R"(["active_percent"])");
  CHECK(report["samples"].elements().back()["cycle"].as_unsigned() == 4'096);
}

TEST_CASE("the text states its window, has bars, and fits 100 columns whatever the names") {
  const std::string text = RenderedProfile(profile_of(steady_log())).text;
  CHECK(text == Containing{"4,096 cycles (3.3 us), 5 readings of each counter"});
  CHECK(text == Containing{"75.0%  ########.."});
  CHECK(text == Containing{"Samples"});
  const std::string crowded = RenderedProfile(profile_of(steady_log(std::string(90, 'n') + "_17"))).text;
  CHECK(crowded == Containing{"nn_17"});
  for (const std::string_view line : split(crowded, '\n')) CHECK(line.size() <= 100);
}

TEST_CASE("with no known clock there are only cycles") {
  std::string log = steady_log();
  const std::size_t clock = log.find(R"("clock":{)");
  log.replace(clock, log.find('}', clock) + 1 - clock, R"("clock":null)");
  const ProfileReport report = profile_of(log);
  CHECK(report.tiles[0].metric(Metric::transfer_percent) == 25);
  const RenderedProfile rendered(report);
  CHECK(rendered.json == Containing{R"("throughput_mb_s":null)"});
  for (const char* unit : {"MB/s", " us", " ns"}) CHECK(rendered.text != Containing{unit});
  CHECK(profile_of(log, {.clock = Clock{Megahertz{1000}, "--clock"}}).tiles[0].metric(Metric::throughput_mb_s) == 1000);
}

TEST_CASE("the CSV has counts, figures and samples under one header, and quotes names") {
  const std::string csv = RenderedProfile(profile_of(steady_log("a,b"))).csv;
  CHECK(csv.starts_with("record,time_ns,column,row,module,name,direction,channel,metric_set,event,port,value,cycles,"));
  const std::string input = R"(,10,0,interface,"a,b",input,0,chosen,)";
  CHECK(csv == Containing{"count,3277" + input + "PORT_RUNNING_0,slave SOUTH 0,1024,4096,25.0,false,1.0,\n"});
  CHECK(csv == Containing{"metric,3277" + input + "bytes,,4096,4096,,false,,\n"});
  CHECK(csv == Containing{"sample,0" + input + "PORT_RUNNING_0,slave SOUTH 0,0,0,,,,\n"});
}

TEST_CASE("Prometheus gets base units, each series once, and promtool finds nothing to mend") {
  const std::string text = RenderedProfile(profile_of(steady_log("a\"b"))).prometheus;
  CHECK(text == Containing{R"(aieutil_profile_throughput_bytes_per_second{device="test",column="10",row="0",)"
                           R"(module="interface",name="a\"b",direction="input",channel="0"} 1250000000)"});
  std::vector<std::string_view> series;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("aieutil_")) series.push_back(line.substr(0, line.rfind(' ')));
  }
  std::ranges::sort(series);
  CHECK(std::ranges::adjacent_find(series) == series.end());

  const Shell shell;
  if (!shell.has_tools("promtool")) return;
  shell.write("metrics", text);
  const Outcome checked = shell.run("promtool check metrics < metrics");
  CHECK(checked.err == "");
  CHECK(checked.status == 0);
}

}  // namespace aieutil::testing
