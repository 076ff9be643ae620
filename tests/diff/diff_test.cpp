#include <algorithm>
#include <cmath>

#include "base/json.hpp"
#include "render/reports/timestamps.hpp"
#include "render/reports/trace.hpp"
#include "support/checks.hpp"
#include "support/diagnosis_rig.hpp"

namespace aieutil::testing {
namespace {

using diff::Change;
using diff::DiffReport;

struct Recording {
  TwoKernels graph;
  /// To the graph's end if empty.
  std::optional<std::uint64_t> cycles;
};

DiffReport diff_of(const Recording& old, const Recording& now, const diff::Options& options = {}) {
  DiagnosisRig before(old.graph);
  DiagnosisRig after(now.graph);
  return compare(before.watch_for_verdict().run(old.cycles).side("old"),
                 after.watch_for_verdict().run(now.cycles).side("new"), options);
}

const Change& change_in(const DiffReport& report, std::string_view name, std::string_view metric) {
  const auto found = std::ranges::find_if(
      report.changes, [&](const Change& change) { return change.name == name && change.metric == metric; });
  REQUIRE(found != report.changes.end());
  return *found;
}

timestamps::TimestampReport spans_of(std::initializer_list<std::uint64_t> lengths) {
  timestamps::StampBuffer buffer{.core = "(2,3)", .tile = tile_at(2, 3), .dropped = 0};
  Cycles now;
  for (const std::uint64_t length : lengths) {
    buffer.stamps.push_back({.id = 1, .cycle = now += Cycles{10}});
    buffer.stamps.push_back({.id = 1, .cycle = now += Cycles{length}});
  }
  return timestamps::analyse({.buffers = {buffer}}, {}, {});
}

/// One core whose regions all have one length.
trace::TraceReport regions_of(std::uint64_t cycles) {
  const Cycles length{cycles};
  trace::StreamReport stream{.unit = {tile_at(0, 2), Module::core}, .cycles = Cycles{100'000}};
  stream.regions =
      trace::Regions{.durations = {.count = 8, .min = length, .median = length, .p99 = length, .max = length}};
  return {.streams = {stream}};
}

}  // namespace

TEST_CASE("a run in which the graph did nothing is not an improvement") {
  DiagnosisRig before(TwoKernels{});
  DiagnosisRig after(TwoKernels{});
  const DiffReport report =
      compare(before.watch_for_verdict().run().side("old"), after.run().watch_for_verdict().run(1000).side("new"));
  CHECK(has_findings(report));
  CHECK(report.problems.at(0) == Containing{"new shows no work by 'first', 'in', 'out', 'second'"});
  CHECK(change_in(report, "first", "busy_cycles").effect != diff::Effect::better);
}

TEST_CASE("the same build is no regression and has no changes") {
  const DiffReport report = diff_of({}, {});
  CHECK(!has_findings(report));
  CHECK(dump_json(report_json(report)) == Containing{R"({"regressed":false,"conclusive":true,)"});
  CHECK(report.changes.empty());
}

TEST_CASE("a slower kernel is a regression, in its own cycles and in the run's, largest change first") {
  const DiffReport report = diff_of({{.second_cycles = 998}}, {{.second_cycles = 1198}});
  CHECK(report.regressed);
  // Entering and returning take a cycle each.
  CHECK(dump_json(report_json(report)) ==
        Containing{R"({"name":"second","metric":"busy_cycles","old":50000,"new":60000,"percent":20)"});
  CHECK(change_in(report, "graph", "run_cycles").effect == diff::Effect::worse);
  CHECK(change_in(report, "out", "words_per_cycle").effect == diff::Effect::worse);
  CHECK(std::ranges::is_sorted(report.changes, std::greater{},
                               [](const Change& change) { return std::abs(change.percent.value_or(0)); }));
  CHECK(printed(report) == Containing{"Regression: busy_cycles of second went from 50,000 to 60,000 (+20.0%)."});
}

TEST_CASE("the threshold decides, and a change of exactly that much passes") {
  const Recording old{{.second_cycles = 998}};
  CHECK(!diff_of(old, {{.second_cycles = 1048}}).regressed);
  CHECK(diff_of(old, {{.second_cycles = 1049}}).regressed);
  CHECK(!diff_of(old, {{.second_cycles = 1198}}, {25}).regressed);
  CHECK(diff_of(old, {{.second_cycles = 999}}, {0}).regressed);
}

TEST_CASE("a faster build is no regression, though other kernels now stall more") {
  const DiffReport report =
      diff_of({{.first_cycles = 900, .second_cycles = 1000}}, {{.first_cycles = 300, .second_cycles = 1000}});
  CHECK(!has_findings(report));
  CHECK(change_in(report, "first", "LOCK_STALL").percent > 100.0);
  CHECK(change_in(report, "first", "busy_cycles").effect == diff::Effect::better);
}

TEST_CASE("a slower source or sink is a regression, though no kernel has changed") {
  CHECK(diff_of({}, {{.input_rate = 0.15}}).regressed);
  CHECK(change_in(diff_of({}, {{.output_rate = 0.15}}), "out", "busy_cycles").effect == diff::Effect::worse);
}

TEST_CASE("an idle tail neither looks like a regression nor hides one") {
  CHECK(!has_findings(diff_of({}, {.cycles = 10'000'000})));
  CHECK(diff_of({.cycles = 10'000'000}, {.graph = {.input_rate = 0.15}, .cycles = 10'000'000}).regressed);
  CHECK(diff_of({.cycles = 10'000'000}, {.graph = {.input_rate = 0.15}}).regressed);
}

TEST_CASE("runs of different lengths are shown as measured, and judged only when told what is the same") {
  const DiffReport untold = diff_of({{.iterations = 200}}, {{.iterations = 400}});
  CHECK(!untold.regressed);
  CHECK(untold.problems.at(0) ==
        Containing{"different amounts of work; say what is the same on both sides with --per run or --per word"});
  const Change& busy = change_in(untold, "second", "busy_cycles");
  CHECK(busy.new_value == 2 * busy.old_value);
  CHECK(busy.percent_per == std::array<std::optional<double>, 3>{100.0, std::nullopt, 0.0});

  const diff::Options per_word{.per = diff::Per::word};
  CHECK(!has_findings(diff_of({{.iterations = 200}}, {{.iterations = 400}}, per_word)));
  CHECK(diff_of({{.iterations = 200}}, {{.iterations = 400}}, {.per = diff::Per::run}).regressed);
  CHECK(diff_of({{.iterations = 400}}, {{.iterations = 200, .second_cycles = 600}}, per_word).regressed);
  CHECK(diff_of({}, {}, {.per = diff::Per::call}).problems.at(0) == Containing{"the calls were not counted"});
  const Recording running{.graph = {.iterations = 10'000}, .cycles = 500'000};
  const Recording slower{.graph = {.iterations = 10'000, .second_cycles = 600}, .cycles = 500'000};
  CHECK(diff_of(running, slower, per_word).regressed);
  CHECK(diff_of(running, slower, {.per = diff::Per::run}).problems.at(0) == Containing{"only a part of its run"});
}

TEST_CASE("a build that deadlocks does not look faster, and is no baseline") {
  const DiffReport broken = diff_of({}, {{.output_rate = 0}});
  CHECK(broken.regressed);
  CHECK(change_in(broken, "out", "deadlock").new_value == 1);
  const DiffReport mended = diff_of({{.output_rate = 0}}, {});
  CHECK(!mended.regressed);
  CHECK(mended.problems.front() == Containing{"old is no baseline"});
}

TEST_CASE("kernels that were added or are gone are listed") {
  const DiffReport report = diff_of({}, {{.second_name = "other"}});
  CHECK(report.added == std::vector<std::string>{"other"});
  CHECK(report.gone == std::vector<std::string>{"second"});
  CHECK(report.problems.at(0) == Containing{"new lacks 'second'"});
}

TEST_CASE("captures that share no name are refused, even on the same tiles") {
  DiagnosisRig old(TwoKernels{});
  DiagnosisRig now(
      WorkloadBuilder("vek280", 4).plio("feed", 2).kernel("fft", tile_at(2, 3), 500).edge("feed", "fft", 100));
  const std::string message = error_from(
      [&] { return compare(old.watch_for_verdict().run().side("a"), now.watch_for_verdict().run().side("b")); });
  CHECK(message == Containing{"'a' and 'b' share no kernel or port"});
}

TEST_CASE("captures with nothing measured in common are not a clean result") {
  DiagnosisRig old(TwoKernels{});
  DiagnosisRig now(TwoKernels{});
  const DiffReport report = compare(old.watch_for_verdict().run().side("old"), now.run().side("new"));
  CHECK(has_findings(report));
  CHECK(report.problems.front() == Containing{"no time or throughput in common"});
}

TEST_CASE("lone traces are compared by region, and a damaged one is never a clean result") {
  const trace::TraceReport old = regions_of(1000);
  const auto against = [&](const trace::TraceReport& now, bool complete = true) {
    return compare(diff::Side{.label = "old", .evidence = {.trace = &old}},
                   diff::Side{.label = "new", .evidence = {.trace = &now}, .complete = complete});
  };
  CHECK(change_in(against(regions_of(1100)), "core(0,2)", "median_cycles").effect == diff::Effect::worse);
  CHECK(!has_findings(against(regions_of(900))));
  CHECK(has_findings(against(regions_of(900), false)));
  trace::TraceReport lossy = regions_of(900);
  lossy.findings = {{.kind = FindingKind::no_stop}, {.kind = FindingKind::overrun}};
  CHECK(!has_findings(against(lossy)));
  CHECK(change_in(against(lossy), "core(0,2)", "median_cycles").effect == diff::Effect::better);
  lossy.streams.front().lost_in_range = Cycles{100'000};
  CHECK(printed(against(lossy)) == Containing{"new is lossy: its trace is incomplete (overrun)"});
  lossy = regions_of(900);
  lossy.findings = {{.kind = FindingKind::bad_packet}};
  CHECK(!against(lossy).regressed);
  CHECK(has_findings(against(lossy)));
}

TEST_CASE("one outlier among five runs shows in the spread and fails no build, whatever the clock [case 29]") {
  const timestamps::TimestampReport old = spans_of({100, 101, 100, 99, 100});
  const timestamps::TimestampReport now = spans_of({100, 100'000, 100, 99, 101});
  const auto at = [](double megahertz) { return Context{.clock = Clock{.rate = Megahertz{megahertz}}}; };
  const DiffReport report = compare(diff::Side{.label = "old", .context = at(1800), .timestamps = &old},
                                    diff::Side{.label = "new", .context = at(792), .timestamps = &now});
  CHECK(!has_findings(report));
  CHECK(change_in(report, "core(2,3)", "id1_max_cycles").new_value == 100'000);
  CHECK(report.notes.front() == Containing{"from 1800 to 792 MHz"});
}

}  // namespace aieutil::testing
