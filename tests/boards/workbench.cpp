#include "boards/workbench.hpp"

namespace aieutil::testing {

Tile fir_tile(std::string_view board) {
  return find_board(board)->geometry.platform == Platform::versal ? tile_at(10, 3) : tile_at(1, 2);
}

WorkloadBuilder one_kernel(std::string_view board, std::uint64_t iterations) {
  WorkloadBuilder builder(board, iterations);
  if (find_board(board)->geometry.platform == Platform::versal) {
    builder.plio("in", 10).plio("out", 11).set("event_trace", true);
  } else {
    builder.gmio("in", 1).gmio("out", 2);
  }
  builder.kernel("fir", fir_tile(board), 500).edge("in", "fir", 256).edge("fir", "out", 256);
  return builder;
}

std::string numbered_uuid(unsigned number) { return fmt::format("a1b2c3d4-0000-4000-8000-{:012x}", number); }

std::unique_ptr<boards::BoardDevice> only_device(boards::Kernel& kernel) {
  auto devices = boards::discover(kernel);
  REQUIRE(devices.size() == 1);
  return std::move(devices.front());
}

}  // namespace aieutil::testing
