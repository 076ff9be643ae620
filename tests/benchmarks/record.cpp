// What a poll of a default `record` asks of a board's kernel. It is the difference between a short recording and a long
// one on the fake kernel, which objects to misuse as a test does.
#include <algorithm>
#include <ctime>

#include "boards/console.hpp"

namespace aieutil::testing {
namespace {

struct RecordingCost {
  double polls = 0;
  double calls = 0;
  double seconds = 0;
  unsigned node_opens = 0;
  unsigned descriptors = 0;
  std::size_t log_lines = 0;
};

RecordingCost cost_of_recording(const WorkloadBuilder& workload, std::string_view name, double duration) {
  FakeVersal board(release_2024_2, name);
  board.load(workload.load());
  board.graph_runs = false;
  const Console console(board.kernel);
  const std::size_t log_lines = board.kernel.log_records();
  const std::clock_t start = std::clock();
  console.ok(fmt::format("record -o ~/c --duration {}", duration));
  return {.polls = static_cast<double>(std::ranges::count(read_file(console.path_of("c/profile.txt")), '\n')),
          .calls = static_cast<double>(board.kernel.calls()),
          .seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC,
          .node_opens = board.node_opens,
          .descriptors = board.zocl_handouts,
          .log_lines = board.kernel.log_records() - log_lines};
}

void print_cost_of_poll(std::string_view title, const WorkloadBuilder& workload, std::string_view name) {
  const RecordingCost brief = cost_of_recording(workload, name, 0.02);
  const RecordingCost longer = cost_of_recording(workload, name, 0.22);
  const double polls = longer.polls - brief.polls;
  fmt::print("{}: a poll makes {:.1f} system calls, and takes {:.0f} us with the fake kernel's own time\n", title,
             (longer.calls - brief.calls) / polls, (longer.seconds - brief.seconds) / polls * 1e6);
  fmt::print("  {:.0f} polls: {} opening of zocl, {} descriptor, {} lines in the kernel log\n", longer.polls,
             longer.node_opens, longer.descriptors, longer.log_lines);
}

}  // namespace

TEST_CASE("the cost of a poll") {
  print_cost_of_poll("1 core", one_kernel("vek280"), "vek280");
  WorkloadBuilder full("vck190", 1);
  for (unsigned tile = 0; tile < 400; ++tile)
    full.kernel(fmt::format("k{}", tile), tile_at(tile / 8, 1 + tile % 8), 1000);
  print_cost_of_poll("400 cores", full, "vck190");
}

}  // namespace aieutil::testing
