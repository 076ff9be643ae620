// Against what others wrote: the sets as they stand in XRT's sources, and xrt.ini files from public repositories.
#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "formats/design/design_file.hpp"
#include "plan/recipe.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/planning.hpp"

namespace aieutil::testing {
namespace {

struct ReferenceRow {
  std::string alias;
  std::string port_kind;
  std::string holds_for;
  unsigned slot = 0;
  unsigned id = 0;
  std::string note;
};
/// By purpose, generation, module and set.
using ReferenceSets = std::map<std::array<std::string, 4>, std::vector<ReferenceRow>>;

ReferenceSets read_reference(const std::string& path) {
  ReferenceSets sets;
  const std::string text = read_file(path);
  for (const std::string_view line : split(trim(std::string_view(text).substr(text.find('\n'))), '\n')) {
    const std::vector<std::string_view> parts = split(line, '\t');
    const std::vector<std::string> cells(parts.begin(), parts.end());
    // Keep-alive events are added when a trace is set up.
    if (cells.at(10).starts_with("keep-alive")) continue;
    sets[{cells[0], cells[1], cells[2] == "interface_tile" ? "interface" : cells[2], cells[3]}].push_back(
        {.alias = cells[4],
         .port_kind = cells[8],
         .holds_for = cells[9],
         .slot = static_cast<unsigned>(parse_unsigned(cells[5]).value()),
         .id = static_cast<unsigned>(parse_unsigned(cells[7]).value()),
         .note = cells[10]});
  }
  return sets;
}

/// Today's rows, but those of 2023.2 for a set that only it has or that UG1076 lists as it has them.
std::vector<ReferenceRow> rows_that_hold(std::vector<ReferenceRow> rows, const std::array<std::string, 4>& key) {
  const bool as_in_guide = key[0] == "profile" && (key[3].ends_with("_channels_details") ||
                                                   (key[2] == "interface" && key[3].ends_with("_throughputs")));
  const bool has_today = std::ranges::any_of(rows, [](const ReferenceRow& row) { return row.holds_for != "2023.2"; });
  const std::string dropped = has_today && !as_in_guide ? "2023.2" : "today";
  std::erase_if(rows, [&](const ReferenceRow& row) {
    return row.holds_for == dropped || (key[0] == "profile" && row.port_kind == "gmio");
  });
  std::ranges::sort(rows, {}, &ReferenceRow::slot);
  return rows;
}

void check_event(const PlannedEvent& event, const ReferenceRow& row) {
  CAPTURE(row.note);
  CHECK(event.id.value == row.id);
  if (event.port) CHECK(row.note == Containing{"monitor = " + to_string(*event.port)});
  if (event.edge) {
    CHECK(row.note.starts_with(event.edge->rising ? "rising" : "falling"));
    CHECK(row.note == Containing{fmt::format("({})", event.edge->event.value)});
  }
  // XRT's lock mask misses the acquires that AIE-ML designs use.
  if (row.note.starts_with("group mask 0x") && row.note.find("not ACQ_GE") == std::string::npos) {
    CHECK(row.note.starts_with(fmt::format("group mask 0x{:X}", event.group_members.value())));
  }
}

struct RealIni {
  std::string_view file;
  /// The sets of the plan, each once; "error" if there is one.
  std::string_view outcome;
  /// A part of the diagnostics; empty if there must be none.
  std::string_view said;
};

// Planned for a design of one graph, `mygraph`, on a VEK280: cores at (18,3) and (19,3), an input and an output PLIO.
constexpr auto real_inis = std::to_array<RealIni>({
    {"calo-ours", "error", "18:30: error: unknown graph 'dut'"},
    {"ckks-all-off", "error", "neither aie_profile nor aie_trace"},
    {"ckks-dma-in1", "error", "unknown graph 'ckks_graph'"},
    {"ckks-heat-map", "error", "unknown graph 'ckks_graph'"},
    {"ckks-input-stalls", "input_stalls", ""},
    {"ckks-output-stalls", "output_stalls", ""},
    {"ckks-stalls", "error", "unknown graph 'ckks_graph'"},
    {"gemm-vck5000", "error", "nothing to measure"},
    {"harness-adder", "heat_map input_throughputs output_throughputs partial_stalls", "later read 'interval_us'"},
    {"harness-doc-trace", "all_stalls", ""},
    {"peterpan", "error", "the profile has no selector"},
    {"phylo", "error", "nothing to measure"},
    {"ross-latency", "error", "unknown port 'in_port'"},
    {"ross-profile-and-trace", "heat_map partial_stalls", ""},
    {"ross-stalls", "error", "'input_ports_stalls' is no interface profile set on aie-ml: it is for interface trace"},
    {"ross-throughput-list", "error", "unknown graph 'consumer_graph'"},
    {"ross-trace-memory-tile", "error", "'all_stalls_dma' is no memory tile trace set"},
    {"ross-trace-port", "error", "'s2mm_channels' is no interface trace set"},
    {"ross-trace-range", "all_stalls", "'{10,0}:{12,3}:all_stalls' matches nothing"},
    {"tut-dual-ssr16", "error", "'verbosity' is ignored here"},
    {"tut-legacy-profile", "conflicts heat_map input_throughputs", "later read 'tile_based_aie_metrics'"},
    {"tut-perf-validation", "all_stalls conflicts heat_map output_throughputs", "write 'all:' once"},
    {"tut-stage1-status", "error", "1:1: warning: '//' starts no comment, so XRT would ignore the whole file"},
    {"tut-stage2-heat-map", "conflicts heat_map input_throughputs", ""},
    {"tut-stage4-trace", "all_stalls", "XRT up to 2024.2 takes 'functions_all_stalls'"},
    {"tut-system-timeline", "conflicts functions heat_map output_throughputs", ""},
    {"vitis-libraries-yuy2", "error", "nothing to measure"},
});

std::string sets_in(const Plan& plan) {
  std::set<std::string> names;
  for (const PlanEntry& entry : plan.profile.value_or(ProfilePlan{}).entries) names.insert(entry.metric_set);
  for (const PlanEntry& entry : plan.trace.value_or(TracePlan{}).entries) names.insert(entry.metric_set);
  return join(std::vector<std::string>(names.begin(), names.end()), " ");
}

}  // namespace

TEST_CASE("every set of XRT is here under each of its names, with its events, ports, masks and edges") {
  const std::optional<std::string> path = data_path("../reference/metric-sets.tsv");
  if (!path) return;
  std::set<const MetricSet*> seen;
  for (const auto& reference : read_reference(*path)) {
    const std::array<std::string, 4>& key = reference.first;
    INFO(join(key, " "));
    const Purpose purpose = enum_from_name<Purpose>(key[0]).value();
    const Generation generation = enum_from_name<Generation>(key[1]).value();
    const Module unit = enum_from_name<Module>(key[2]).value();
    const Module module = purpose == Purpose::trace && unit == Module::memory ? Module::core : unit;
    const MetricSet* set = find_metric_set(purpose, module, generation, key[3]);
    REQUIRE(set != nullptr);
    seen.insert(set);
    for (const ReferenceRow& row : reference.second) CHECK((row.alias == "-" || is_called(*set, row.alias)));

    const plan::Recipe recipe = plan::recipe_of(*set, generation);
    const auto& events = unit != module          ? recipe.memory_events
                         : recipe.events.empty() ? recipe.dma_events
                                                 : recipe.events;
    const std::vector<ReferenceRow> rows = rows_that_hold(reference.second, key);
    REQUIRE(events.size() == rows.size());
    for (std::size_t slot = 0; slot < rows.size(); ++slot) check_event(events[slot].event, rows[slot]);
  }
  // The sheet ends before AIE2PS.
  const auto later = std::ranges::count(metric_sets(), Generations::with_microcontrollers, &MetricSet::generations);
  CHECK(std::ssize(seen) == std::ssize(metric_sets()) - later);
}

TEST_CASE("each public xrt.ini gives the plan or the diagnostic that is right for it") {
  const std::optional<std::string> folder = data_path("xrt-ini");
  if (!folder) return;
  const Design design = read_design({open_source(*folder + "/../designs/aieml-ve2802-trace16.json")});
  for (const RealIni& each : real_inis) {
    CAPTURE(each.file);
    const Planned planned = plan_ini(read_file(fmt::format("{}/{}.ini", *folder, each.file)), design);
    CHECK((planned.failed ? "error" : sets_in(planned.plan)) == each.outcome);
    CHECK(planned.said == Containing{std::string(each.said)});
    CHECK(planned.said.empty() == each.said.empty());
  }
}

TEST_CASE("AMD's heat map tutorial plans on a real xclbin") {
  const std::optional<std::string> folder = data_path("xrt-ini");
  if (!folder) return;
  const Design design = read_design({open_source(*folder + "/../designs/aieml-ve2302.xclbin")});
  CHECK(summary(plan_ini(read_file(*folder + "/tut-stage2-heat-map.ini"), design)) ==
        "(8,0) interface input_throughputs in 0; (8,2) core heat_map first; (8,2) memory conflicts first");
}

}  // namespace aieutil::testing
