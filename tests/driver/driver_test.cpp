#include "driver/driver.hpp"

#include <random>

#include "arch/packet_header.hpp"
#include "support/checks.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

/// Timers that run on by `step` at every read. Each column's is 300 cycles ahead of the one before.
class RunningTimers final : public RegisterAccess {
 public:
  RunningTimers(std::uint64_t start, std::uint64_t step) : now_(start), step_(step) {}

  std::uint32_t read(Tile tile, Offset offset) override {
    now_ += step_;
    return static_cast<std::uint32_t>((now_ + 300U * tile.column.value) >> (offset.value % 8 == 4 ? 32 : 0));
  }
  void write(Tile /*tile*/, Offset /*offset*/, std::uint32_t /*value*/) override { FAIL("nothing may be written"); }
  void mask_write(Tile tile, Offset offset, std::uint32_t /*mask*/, std::uint32_t value) override {
    write(tile, offset, value);
  }

  [[nodiscard]] std::uint64_t now() const { return now_; }

 private:
  std::uint64_t now_;
  std::uint64_t step_;
};

TEST_CASE("a timer is never torn, wherever the carry falls between the reads") {
  for (std::uint64_t before_carry = 0; before_carry < 60; ++before_carry) {
    const std::uint64_t start = (std::uint64_t{7} << 32) - before_carry;
    RunningTimers timers(start, 10);
    const Cycles read = Driver(timers, find_board("vek280")->geometry).read_timer({tile_at(0, 3), Module::core});
    CHECK(read.value > start);
    CHECK(read.value <= timers.now());
  }
}

TEST_CASE("timer offsets are measured without a write, and the time of the reads cancels out [case 10]") {
  RunningTimers timers(1000, 10);
  const std::vector<Unit> units{{tile_at(1, 3), Module::core}, {tile_at(4, 0), Module::interface}};
  const auto offsets =
      Driver(timers, find_board("vek280")->geometry).measure_timer_offsets({tile_at(0, 0), Module::interface}, units);
  CHECK(offsets.at(0).cycles == 300);
  CHECK(offsets.at(1).cycles == 1200);
  CHECK(offsets.at(1).uncertainty == Cycles{30});
}

TEST_CASE("a packet header is the word that silicon sent") {
  const PacketHeader header{.source = tile_at(1, 2), .label = {.id = 1, .type = 0}};
  CHECK(header.encode() == 0x00220001);
  CHECK(PacketHeader::decode(0x00220001)->source == tile_at(1, 2));
  CHECK_FALSE(PacketHeader::decode(0x00220003));
  CHECK_FALSE(PacketHeader::decode(0));
}

TEST_CASE("a descriptor reads back as it was written, in every kind of tile") {
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return static_cast<std::uint8_t>(random() % limit); };
  for (const Board& board : all_boards()) {
    for (const unsigned row : {0U, 1U, 3U}) {
      const Generation generation = board.geometry.generation;
      const TileKind kind = board.geometry.kind_of(tile_at(0, row));
      for (int round = 0; round < 50; ++round) {
        const std::uint8_t lock = below(16);
        const Descriptor descriptor{.byte_address = 16U * below(200),
                                    .words = 1U + below(200),
                                    .acquire = LockStep{.lock = lock, .value = -1},
                                    .release = LockStep{.lock = lock, .value = 1},
                                    .packet = PacketLabel{.id = below(32), .type = below(8)},
                                    .next = below(16)};
        CHECK(decode_descriptor(generation, kind, encode_descriptor(generation, kind, descriptor)) == descriptor);
      }
    }
  }
}

TEST_CASE("a wire ends at the facing port of the neighbour, if it has one") {
  const Geometry geometry = find_board("vek280")->geometry;
  CHECK(far_end(geometry, {tile_at(4, 3), master_port(PortKind::south, 2)}) ==
        TilePort{tile_at(4, 2), slave_port(PortKind::north, 2)});
  CHECK_FALSE(far_end(geometry, {tile_at(4, 0), master_port(PortKind::south, 2)}));
  CHECK_FALSE(far_end(geometry, {tile_at(37, 3), master_port(PortKind::east, 0)}));
}

std::string replay_command(const std::string& path) {
  return fmt::format("{} {}", shell_word(build_path("tests/driver_oracle")), shell_word(path));
}

TEST_CASE("every recorded call to AMD's driver is matched") {
  const auto path = data_path("driver-oracle/calls.jsonl");
  if (path) CHECK(Shell().run(replay_command(*path)).out == "324 passed, 0 failed\n");
}

TEST_CASE("the replay tells a wrong register value from a right one") {
  const auto line = [](std::string_view value) {
    return fmt::format(R"({{"device":"vek280","call":"XAie_PerfCounterSet","column":1,"row":3,"module":"core",)"
                       R"("args":{{"counter":1,"value":5}},"rc_value":0,"quirks":[],"ops":[{{"op":"write",)"
                       R"("address":"0x02331524","mask":"0xFFFFFFFF","value":"{}"}}]}})"
                       "\n",
                       value);
  };
  const Shell shell;
  const Outcome outcome = shell.run(replay_command(shell.write("calls.jsonl", line("0x5") + line("0x6"))));
  CHECK(outcome.status == 1);
  CHECK(outcome.out == Containing{"calls.jsonl:2: expected"});
  CHECK(outcome.out.ends_with("1 passed, 1 failed\n"));
}

}  // namespace
}  // namespace aieutil::testing
