// Tile-cycles a second on a busy VCK190 with heat_map on, the cost of quiet spans, and memory against cycles.
#include <fmt/core.h>
#include <sys/resource.h>

#include <ctime>

#include "base/json.hpp"
#include "base/json_field.hpp"
#include "driver/driver.hpp"
#include "sim/simulator/simulator.hpp"
#include "sim/workload/bundled.hpp"

using namespace aieutil;

namespace {

constexpr unsigned columns = 50;
constexpr unsigned core_rows = 8;
constexpr double target_tile_cycles = 50e6;

/// The first three of the set's events: ECC scrubbing has the fourth counter.
void count_heat_map(sim::Simulator& simulator) {
  const DeviceStep step(simulator);
  Driver driver(simulator, *simulator.info().geometry);
  for (unsigned tile = 0; tile < columns * core_rows; ++tile) {
    const Unit core{tile_at(tile / core_rows, 1 + tile % core_rows), Module::core};
    for (const char* name : {"ACTIVE", "GROUP_CORE_STALL", "INSTR_VECTOR"}) {
      const EventId event = driver.events(core).id_of(name);
      driver.set_counter_events(core, simulator.reserve(core, ResourceKind::counter)->index, event, event);
    }
  }
}

/// vck190-full, with its iterations and every kernel's cycles multiplied.
std::unique_ptr<sim::Simulator> full_array(double iteration_factor, double cycle_factor) {
  Json workload = parse_json(sim::find_bundled("vck190-full")->text, "vck190-full").json();
  const auto scale = [](Json& number, double factor) {
    number = static_cast<std::uint64_t>(number.get<double>() * factor);
  };
  for (Json& kernel : workload["kernels"]) scale(kernel["cycles"], cycle_factor);
  scale(workload["iterations"], iteration_factor);
  return sim::Simulator::load(memory_source("vck190-full", dump_json(workload)));
}

/// Gives the tile-cycles a second.
double time_run(std::string_view what, double iteration_factor, double cycle_factor) {
  const auto simulator = full_array(iteration_factor, cycle_factor);
  count_heat_map(*simulator);
  const std::clock_t start = std::clock();
  const Cycles cycles = simulator->run().cycles;
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const double rate = columns * core_rows * static_cast<double>(cycles.value) / seconds;
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:<28}{:>15} cycles in {:6.3f} s: {:>10} million tile-cycles a second; peak memory {}\n", what,
             format_count(cycles.value), seconds, format_count(static_cast<std::uint64_t>(rate / 1e6)),
             format_bytes(static_cast<std::uint64_t>(usage.ru_maxrss) * 1024));
  return rate;
}

}  // namespace

int main() {
  const double rate = time_run("vck190-full", 1, 1);
  time_run("10 times the iterations", 10, 1);
  time_run("kernels of about 100 cycles", 4, 0.025);
  time_run("kernels of 40 million", 1, 10'000);
  fmt::print("vck190-full runs at {:.0f} times the target of 50 million\n", rate / target_tile_cycles);
  return rate >= target_tile_cycles ? 0 : 1;
}
