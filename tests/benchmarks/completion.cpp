// How long a Tab takes with a full VCK190 on the simulator, beside starting a program that does nothing.
// Fails at 20 ms.
#include <fmt/core.h>

#include <cstdlib>
#include <tuple>

#include "support/files.hpp"
#include "support/process_cost.hpp"

using namespace aieutil::testing;

int main() {
  constexpr std::size_t runs = 51;
  constexpr double limit_seconds = 0.020;
  const ScratchFolder folder;
  ::setenv("AIEUTIL_STATE_DIR", folder.path().c_str(), 1);
  const std::string program = build_path("aieutil");
  std::ignore = median_cost(1, {program, "sim", "load", "vck190-full"});

  const double floor = median_cost(runs, {"true"}).wall_seconds;
  bool is_quick = true;
  for (const char* line : {"aieutil examine -r error ", "aieutil examine -d ", "aieutil sim inject 24,4 ",
                           "aieutil configure profile --set graph_based_aie_metrics=full:"}) {
    const double seconds = median_cost(runs, {program, "__complete", "bash", line, ""}).wall_seconds;
    fmt::print("{:<64}{:5.1f} ms, {:.1f} times true's {:.1f} ms\n", line, 1e3 * seconds, seconds / floor, 1e3 * floor);
    is_quick = is_quick && seconds < limit_seconds;
  }
  return is_quick ? 0 : 1;
}
