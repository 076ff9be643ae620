// What a poll of a full VCK190 costs in register accesses, and how fast readings are analysed next to merely
// splitting them into lines.
#include <fmt/core.h>

#include <ctime>

#include "base/text_source.hpp"
#include "measure/profile/poller.hpp"
#include "support/counting_device.hpp"
#include "support/profile_rig.hpp"

using namespace aieutil;

namespace {

constexpr unsigned columns = 50;
constexpr unsigned core_rows = 8;

double cpu_seconds(auto&& action) {
  const std::clock_t start = std::clock();
  action();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

testing::WorkloadBuilder full_array(ProfilePlan& plan) {
  testing::WorkloadBuilder workload("vck190", 1);
  const auto add = [&](Unit unit, std::initializer_list<std::string_view> events) {
    plan.entries.push_back(testing::profile_entry(unit, events, slave_port(PortKind::south, 0), Generation::aie));
  };
  for (unsigned column = 0; column < columns; ++column) {
    add({tile_at(column, 0), Module::interface}, {"PORT_RUNNING_0", "PORT_STALLED_0"});
    for (unsigned row = 1; row <= core_rows; ++row) {
      workload.kernel(fmt::format("k{}_{}", column, row), tile_at(column, row), 1000);
      add({tile_at(column, row), Module::core}, {"ACTIVE", "GROUP_CORE_STALL", "INSTR_VECTOR", "INSTR_LOAD"});
      add({tile_at(column, row), Module::memory}, {"GROUP_MEMORY_CONFLICT", "GROUP_ERRORS"});
    }
  }
  return workload;
}

std::string xrt_file(unsigned polls) {
  std::string text =
      "Target device: edge\nHardware generation: 1\nClock frequency (MHz): 1250\n"
      "timestamp,column,row,start,end,reset,value,timer,payload,\n";
  for (std::uint64_t poll = 1; poll <= polls; ++poll) {
    for (unsigned tile = 0; tile < columns * core_rows; ++tile) {
      for (const unsigned event : {28U, 22U, 37U}) {
        text += fmt::format("{0},{1},{2},{3},{3},0,{4},{5},0,\n", poll, tile / core_rows, tile % core_rows, event,
                            poll * 20'000 * event, poll * 1'250'000);
      }
    }
  }
  return text;
}

void time_analysis(std::string_view what, std::string bytes) {
  const SharedSource source = memory_source("readings", std::move(bytes));
  const double splitting = cpu_seconds([&] {
    for (LineReader lines(source); lines.next();) {
    }
  });
  std::uint64_t samples = 0;
  const double analysing = cpu_seconds([&] { samples = profile::analyse({.source = source}, {}, {}).samples_taken; });
  fmt::print("{}: {}, {} samples in {:.0f} ms: {:.1f} million a second, {:.0f} times the cost of finding its lines\n",
             what, format_bytes(source->size()), format_count(samples), analysing * 1e3,
             static_cast<double>(samples) / analysing / 1e6, analysing / splitting);
}

}  // namespace

int main() {
  ProfilePlan plan;
  testing::ProfileRig rig(full_array(plan));
  fmt::print("set-up, applied to the simulator: {:.1f} ms\n", 1e3 * cpu_seconds([&] { rig.configure(plan); }));

  std::uint64_t counters = 0;
  for (const profile::CountingUnit& unit : rig.setup.units) counters += unit.counters.size();
  constexpr std::uint64_t tiles = columns * (core_rows + 1);
  testing::CountingDevice device(*rig.device);
  StringOutput log;
  profile::Poller poller(device, rig.setup, profile::WindowKind::polled, log);
  poller.poll();
  device.reads = device.writes = 0;
  poller.poll();
  const std::uint64_t reads = device.reads;
  fmt::print("one poll: {} reads for {} counters and {} timers of three reads (high, low, high); {} writes to rotate\n",
             reads, counters, tiles, device.writes);
  poller.finish();

  time_analysis("poll log", rig.log_polled(Cycles{1'250'000}, 2'000));
  time_analysis("XRT CSV", xrt_file(2'000));
  return reads == counters + 3 * tiles ? 0 : 1;
}
