// The simulator's saved state, behind its checksum. The input is a list of changes to a sound state, so that it gets
// past the first fields: two bytes of position, then the new byte.
#include "base/error.hpp"
#include "support/workloads.hpp"

using namespace aieutil;

namespace {

std::string sound_state() {
  testing::WorkloadBuilder builder("npu1", 9);
  builder.gmio("in", 1).buffer("stage", tile_at(1, 1)).kernel("k", tile_at(1, 2), 50, {{"timestamps", 1}});
  builder.edge("in", "stage", 8).edge("stage", "k", 8, {{"via", "stream"}}).fault(150, tile_at(1, 2), "FP_INVALID");
  const auto simulator = builder.set("event_trace", true).load();
  simulator->run(Cycles{100});
  return simulator->save();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string sound = sound_state();
  std::string state = sound;
  for (std::size_t at = 0; at + 3 <= size; at += 3) {
    state[(data[at] + 256U * data[at + 1]) % state.size()] = static_cast<char>(data[at + 2]);
  }
  try {
    const auto simulator = sim::Simulator::restore(state);
    simulator->run_exactly(Cycles{300});
    static_cast<void>(simulator->error_log());
    static_cast<void>(simulator->save());
  } catch (const Error&) {
  }
  return 0;
}
