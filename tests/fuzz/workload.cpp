// A workload file. What loads must run, and its saved state must read back.
#include <cstdlib>

#include "sim/simulator/simulator.hpp"
#include "support/fuzzing.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [](const SharedSource& source) {
    const auto simulator = sim::Simulator::load(source);
    try {
      simulator->run(Cycles{2'000});
      sim::Simulator::restore(simulator->save())->run_exactly(Cycles{2'000});
    } catch (const Error&) {
      std::abort();
    }
  });
}
