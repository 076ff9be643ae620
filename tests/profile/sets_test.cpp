// Every profile set on every simulated board, from the text of its setting to its counts.
#include <algorithm>
#include <map>

#include "fixtures.hpp"
#include "measure/from_device.hpp"
#include "measure/profile/poller.hpp"
#include "plan/metric_sets.hpp"
#include "support/planning.hpp"

namespace aieutil::testing {
namespace {

constexpr std::uint64_t passes = 20;
constexpr auto simulated_boards = std::to_array<std::string_view>({"vck190", "vek280", "npu1", "npu2"});

/// From "in" through "stage", if there are memory tiles, to "a"; by cascade to "b"; by stream to "c"; and to "out".
WorkloadBuilder every_kind_of_edge(std::string_view board) {
  const Geometry geometry = find_board(board)->geometry;
  const unsigned column = geometry.platform == Platform::versal ? 6 : 1;
  const unsigned row = geometry.memory_rows + 1U;
  WorkloadBuilder workload(board, passes);
  workload.gmio("in", column).gmio("out", column + 1);
  workload.kernel("a", tile_at(column, row), 1000, {{"bank_conflicts", 30}});
  workload.kernel("b", tile_at(column + 1, row), 600).kernel("c", tile_at(column + 2, row), 500);
  if (geometry.memory_rows != 0) workload.buffer("stage", tile_at(column, 1)).edge("in", "stage", 256);
  workload.edge(geometry.memory_rows != 0 ? "stage" : "in", "a", 256).edge("a", "b", 96, {{"via", "cascade"}});
  return workload.edge("b", "c", 64, {{"via", "stream"}}).edge("c", "out", 128);
}

/// A plan for each set that counts events.
std::vector<ProfilePlan> plans_of_all_sets(const WorkloadBuilder& workload) {
  constexpr auto keys = std::to_array<std::string_view>({"aie", "aie_memory", "memory_tile", "interface_tile"});
  const Design design = capture::design_on(*workload.load()).value();
  std::vector<ProfilePlan> plans;
  for (const MetricSet& set : metric_sets()) {
    const bool is_timing = set.name == latency_set || set.name == byte_count_set;
    if (set.purpose != Purpose::profile || !set.exists_on(design.geometry.generation) || is_timing) continue;
    const std::string setting =
        fmt::format("tile_based_{}_metrics = all:{}", keys.at(static_cast<std::size_t>(set.module)), set.name);
    plans.push_back(plan_section(Purpose::profile, setting, design).plan.profile.value());
  }
  return plans;
}

/// By keys such as "a INSTR_VECTOR" and "stage input PORT_RUNNING_0".
using CountsByName = std::map<std::string, std::uint64_t>;

std::string key_of(const ProfileEntry& entry, const profile::EventCount& count) {
  const std::string_view way = !count.port ? "" : entry.direction ? name_of(*entry.direction) : "trace";
  return fmt::format("{} {}{}{}", entry.name, way, way.empty() ? "" : " ", count.event);
}

/// Gives each event a run of its own, so that none has to share a counter. "window" is the length of a run.
CountsByName exact_counts(const WorkloadBuilder& workload, const std::vector<ProfilePlan>& plans) {
  CountsByName counts;
  for (const ProfilePlan& whole : plans) {
    std::size_t most_events = 0;
    for (const PlanEntry& entry : whole.entries) most_events = std::max(most_events, entry.events.size());
    for (std::size_t position = 0; position < most_events; ++position) {
      ProfilePlan plan = whole;
      for (PlanEntry& entry : plan.entries) entry.events = {entry.events[position % entry.events.size()]};
      ProfileRig rig(workload);
      rig.configure(plan);
      rig.device->run();
      for (const ProfileEntry& entry : rig.read_once().tiles) {
        const profile::EventCount& count = entry.counters.front();
        if (count.standing == Standing::not_armed) continue;
        counts["window"] = entry.cycles.value().value;
        // Sets that have the same event agree on it.
        CHECK(counts.try_emplace(key_of(entry, count), count.value.value()).first->second == count.value);
      }
    }
  }
  return counts;
}

/// What follows from the workload alone. A core moves a word with each instruction, and takes and frees one lock.
CountsByName counts_in_each_pass(Generation generation) {
  CountsByName counts{{"a INSTR_VECTOR", 1000},
                      {"b INSTR_VECTOR", 600},
                      {"c INSTR_VECTOR", 500},
                      {"a INSTR_LOAD", 256},
                      {"a INSTR_CASCADE_PUT", 96},
                      {"b INSTR_CASCADE_GET", 96},
                      {"b INSTR_STREAM_PUT", 64},
                      {"c INSTR_STREAM_GET", 64},
                      {"c INSTR_STORE", 128},
                      {"a GROUP_CORE_PROGRAM_FLOW", 256 + 96 + 2},
                      {"b GROUP_CORE_PROGRAM_FLOW", 96 + 64},
                      {"c GROUP_CORE_PROGRAM_FLOW", 64 + 128 + 2},
                      {"a MEMORY_STALL", 30},
                      {"a GROUP_MEMORY_CONFLICT", 30},
                      {"in input PORT_RUNNING_0", 256},
                      {"a input PORT_RUNNING_0", 256},
                      {"c output PORT_RUNNING_0", 128},
                      {"out output PORT_RUNNING_0", 128},
                      {"in input PORT_TLAST_0", 1},
                      {"out output PORT_TLAST_1", 1},
                      {"a DMA_S2MM_0_FINISHED_BD", 1},
                      {"c DMA_MM2S_0_FINISHED_BD", 1}};
  for (const char kernel : {'a', 'b', 'c'}) {
    for (const char event : {'0', '1'}) counts[fmt::format("{} INSTR_EVENT_{}", kernel, event)] = 1;
  }
  if (generation == Generation::aie) {
    // The core's acquire and the DMA's.
    counts.insert({{"a GROUP_LOCK", 2}, {"c GROUP_LOCK", 2}});
  } else {
    counts.insert({{"stage input PORT_RUNNING_0", 256},
                   {"stage output PORT_RUNNING_0", 256},
                   {"stage input PORT_TLAST_0", 1},
                   {"stage output PORT_TLAST_0", 1},
                   {"stage DMA_S2MM_SEL0_FINISHED_BD", 1},
                   {"stage DMA_MM2S_SEL0_FINISHED_BD", 1}});
  }
  return counts;
}

/// Times of waiting follow from one another.
void check_waits(const CountsByName& counts, bool has_stage) {
  const auto at = [&](const std::string& key) { return counts.at(key); };
  CHECK(at("a LOCK_STALL") == (has_stage ? 2 : 1) * 256 + 8);
  for (const std::string core : {"a ", "b ", "c "}) {
    CHECK(at(core + "GROUP_CORE_STALL") ==
          at(core + "MEMORY_STALL") + at(core + "STREAM_STALL") + at(core + "LOCK_STALL") + at(core + "CASCADE_STALL"));
    CHECK(at(core + "ACTIVE") == at(core + "INSTR_VECTOR") + at(core + "GROUP_CORE_STALL") + 2 * passes);
  }
  for (const std::string port : {"in input PORT_", "out output PORT_"}) {
    CHECK(at(port + "RUNNING_0") + at(port + "STALLED_0") + at(port + "IDLE_0") == at("window"));
  }
  CHECK(at("in input PORT_STALLED_0") > at("window") / 2);
  CHECK(at("a GROUP_DMA_ACTIVITY") ==
        at(has_stage ? "a DMA_S2MM_0_STALLED_LOCK" : "a DMA_S2MM_0_STALLED_LOCK_ACQUIRE"));
  if (!has_stage) return;
  CHECK(at("stage trace PORT_IDLE_0") == at("window"));
  CHECK(at("in DMA_MM2S_0_STREAM_BACKPRESSURE") == at("in input PORT_STALLED_0"));
  CHECK(at("stage input PORT_STALLED_0") == at("in input PORT_STALLED_0"));
  CHECK(at("stage DMA_MM2S_SEL0_STREAM_BACKPRESSURE") == at("a input PORT_STALLED_0"));
  CHECK(at("stage DMA_MM2S_SEL0_STALLED_LOCK_ACQUIRE") == 256);
}

bool depends_on_waiting(std::string_view key) {
  constexpr auto signs =
      std::to_array<std::string_view>({"window", "ACTIV", "STALL", "IDLE", "STREAM_BACK", "GROUP_LOCK"});
  return std::ranges::any_of(signs, [&](std::string_view sign) { return key.find(sign) != std::string_view::npos; });
}

/// Polls as `record` does when no interval is set.
ProfileReport recorded(const WorkloadBuilder& workload, const ProfilePlan& plan, Cycles length) {
  ProfileRig rig(workload);
  rig.configure(plan);
  StringOutput log;
  profile::Poller poller(*rig.device, rig.setup, profile::WindowKind::polled, log);
  const Nanoseconds end = rig.device->uptime() + to_time(length, rig.device->clock().value().rate);
  for (poller.poll(); rig.device->uptime() < end; poller.poll()) {
    rig.device->wait(std::min(poller.interval(), end - rig.device->uptime()));
  }
  poller.finish();
  return profile_of(log.text());
}

/// Each is within a twentieth of the window of the true count.
void check_estimates(const ProfileReport& report, const CountsByName& counts) {
  for (const ProfileEntry& entry : report.tiles) {
    for (const profile::EventCount& count : entry.counters) {
      if (count.standing == Standing::not_armed) continue;
      const std::string key = key_of(entry, count);
      CAPTURE(key);
      const auto [low, high] = std::minmax(count.value.value(), counts.at(key));
      CHECK(high - low <= counts.at("window") / 20);
    }
  }
}

}  // namespace

TEST_CASE("every set counts what the workload does, on every board, and rotation comes close") {
  for (const std::string_view board : simulated_boards) {
    CAPTURE(board);
    const Generation generation = find_board(board)->geometry.generation;
    const WorkloadBuilder workload = every_kind_of_edge(board);
    const std::vector<ProfilePlan> plans = plans_of_all_sets(workload);
    const CountsByName counts = exact_counts(workload, plans);
    CountsByName expected = counts_in_each_pass(generation);
    for (const auto& [key, count] : counts) {
      if (!depends_on_waiting(key)) expected.try_emplace(key, 0);
    }
    for (const auto& each : expected) {
      CAPTURE(each.first);
      CHECK(counts.at(each.first) == passes * each.second);
    }
    check_waits(counts, generation != Generation::aie);
    for (const ProfilePlan& plan : plans)
      check_estimates(recorded(workload, plan, Cycles{counts.at("window")}), counts);
  }
}

}  // namespace aieutil::testing
