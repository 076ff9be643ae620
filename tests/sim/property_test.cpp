#include <random>

#include "sim/probe.hpp"

namespace aieutil::testing {
namespace {

constexpr std::uint32_t seeds = 48;

/// A random workload with counters and trace on its first kernel and on both of its ports.
class Watched {
 public:
  explicit Watched(std::uint32_t seed) : workload(random_workload(seed)), probe(workload.builder.load()) {
    Driver& driver = probe.driver();
    driver.select_port(workload.input, 0, workload.input_port);
    driver.select_port(workload.output, 0, workload.output_port);
    driver.select_port(workload.first_kernel, 0, master_port(PortKind::dma, 0));
    probe.open_trace_streams(1 << 17);
    watch({workload.input, Module::interface}, {"PORT_RUNNING_0", "PORT_STALLED_0"});
    watch({workload.output, Module::interface}, {"PORT_RUNNING_0", "PORT_TLAST_0"});
    watch({workload.first_kernel, Module::core}, {"GROUP_CORE_STALL", "INSTR_CALL", "PORT_IDLE_0"});
    watch({workload.first_kernel, Module::memory}, {"GROUP_DMA_ACTIVITY", "GROUP_LOCK"});
  }

  struct Watch {
    Unit unit;
    /// By trace slot.
    std::vector<CounterAt> counters;
  };

  /// Stops the trace, and gives all that a tool can see.
  std::vector<std::uint32_t> readings() {
    std::vector<std::uint32_t> words;
    for (const Watch& watched : watches) probe.stop_trace(watched.unit);
    for (const Watch& watched : watches) {
      const std::vector<std::uint32_t> payload = probe.payload(watched.unit);
      words.insert(words.end(), payload.begin(), payload.end());
      for (const CounterAt counter : watched.counters) words.push_back(probe[counter]);
      for (unsigned word = 0; word < 4; ++word) {
        words.push_back(
            probe.simulator().read(watched.unit.tile, probe.driver().layout(watched.unit).event_status(word)));
      }
    }
    return words;
  }

  RandomWorkload workload;
  Probe probe;
  std::vector<Watch> watches;

 private:
  void watch(Unit unit, const std::vector<std::string_view>& events) {
    Watch& watched = watches.emplace_back(Watch{unit});
    for (const std::string_view event : events) watched.counters.push_back(probe.count(unit, event));
    probe.start_trace(unit, events);
  }
};

std::uint64_t cycles_high(const trace::RecordedRun& run, std::size_t slot) {
  std::uint64_t cycles = 0;
  for (const trace::SlotRecord& record : run.records) {
    if ((record.mask >> slot & 1) != 0) cycles += (record.end - record.begin).value;
  }
  return cycles;
}

}  // namespace

TEST_CASE("on random workloads, words in equal words out, and a counter equals the trace of its event") {
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Watched watched(seed);
    Probe& probe = watched.probe;
    const sim::RunResult result = probe.simulator().run();
    REQUIRE(result.state == sim::RunState::finished);
    CHECK(probe[watched.watches[0].counters[0]] == watched.workload.words);
    CHECK(probe[watched.watches[1].counters[0]] == watched.workload.words);
    for (const Watched::Watch& watch : watched.watches) {
      probe.stop_trace(watch.unit);
      const trace::RecordedRun run = probe.runs(watch.unit).at(0);
      REQUIRE(run.gaps.empty());
      CHECK(run.last_cycle.value == result.cycles.value);
      for (std::size_t slot = 0; slot < watch.counters.size(); ++slot) {
        CHECK(cycles_high(run, slot) == probe[watch.counters[slot]]);
      }
    }
  }
}

TEST_CASE("on random workloads, a port's running, stalled and idle cycles are all that have elapsed") {
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const RandomWorkload workload = random_workload(seed);
    Probe probe(workload.builder.load());
    const Unit core{workload.first_kernel, Module::core};
    const std::array ports{master_port(PortKind::dma, 0), slave_port(PortKind::dma, 0), master_port(PortKind::core, 0)};
    probe.driver().select_port(core.tile, 5, ports.at(seed % ports.size()));
    const CounterAt running = probe.count(core, "PORT_RUNNING_5");
    const CounterAt stalled = probe.count(core, "PORT_STALLED_5");
    const CounterAt idle = probe.count(core, "PORT_IDLE_5");
    for (std::uint64_t step = 1 + seed; step < 100'000; step *= 3) {
      probe.simulator().run_exactly(Cycles{step});
      CHECK(probe[running] + probe[stalled] + probe[idle] == probe.simulator().elapsed().value);
    }
    CHECK(probe[running] % workload.words == 0);
  }
}

TEST_CASE("on random workloads, results repeat exactly, however the run is divided and saved in between") {
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Watched whole(seed);
    const Cycles length = whole.probe.simulator().run().cycles + Cycles{50};
    whole.probe.simulator().run_exactly(Cycles{50});

    Watched divided(seed);
    sim::Simulator& simulator = divided.probe.simulator();
    std::mt19937 random(seed);
    for (unsigned part = 0; part < 12; ++part) {
      simulator.run_exactly(Cycles{random() % (length.value / 12 + 1)});
      if (part % 3 == 0) simulator.adopt(simulator.save());
    }
    simulator.run_exactly(length - simulator.elapsed());
    CHECK((divided.readings() == whole.readings()));
  }
}

TEST_CASE("the saved state does not grow with the cycles run") {
  WorkloadBuilder builder("npu1", 1'000'000);
  Probe probe(builder.gmio("in", 1).kernel("k", tile_at(1, 2), 100).edge("in", "k", 16).load());
  probe.start_trace(core_at(1, 2), {"INSTR_CALL", "INSTR_RETURN"});
  probe.simulator().run(Cycles{20'000});
  const std::size_t early = probe.simulator().save().size();
  probe.simulator().run(Cycles{1'000'000});
  // Numbers take more bytes as they grow.
  CHECK(probe.simulator().save().size() < early + 50);
}

}  // namespace aieutil::testing
