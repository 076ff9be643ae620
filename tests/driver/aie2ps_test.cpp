// AIE2PS against numbers that were read from AMD's driver (aie-codegen), XRT's register list and the Linux driver.
#include "driver/driver.hpp"
#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

/// Reads 0, and keeps each write as "offset=value".
class WriteLog final : public RegisterAccess {
 public:
  std::uint32_t read(Tile /*tile*/, Offset /*offset*/) override { return 0; }
  void write(Tile /*tile*/, Offset offset, std::uint32_t value) override {
    text_ += fmt::format("{:X}={:X} ", offset.value, value);
  }
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override {
    write(tile, offset, value & mask);
  }
  std::string take() { return std::exchange(text_, ""); }

 private:
  std::string text_;
};

}  // namespace

TEST_CASE("AIE2PS: an interface tile's events have AMD's numbers and groups") {
  const EventTable& events = events_of(Generation::aie2ps, Module::interface);
  REQUIRE(events.all().size() == 235);
  CHECK(events.all().back().id == EventId{234});
  const auto numbers =
      std::to_array<std::pair<std::string_view, unsigned>>({{"XAIE_EVENT_NOC0_DMA_S2MM_0_START_TASK_PL", 14},
                                                            {"NOC1_DMA_MM2S_1_MEMORY_STARVATION", 62},
                                                            {"NOC0_GROUP_LOCK", 63},
                                                            {"NOC1_LOCK_5_EQUAL_TO_VALUE", 112},
                                                            {"AXI_MM_BYTE_STROBE_ERROR", 121},
                                                            {"DMA_MM2S_ERROR", 124},
                                                            {"NOC1_LOCK_ERROR", 127},
                                                            {"PORT_RUNNING_0", 134},
                                                            {"BROADCAST_A_15", 181},
                                                            {"USER_EVENT_1", 183},
                                                            {"UC_CORE_AXIS_MASTER_RUNNING", 210},
                                                            {"UC_CORE_STREAM_PUT", 234}});
  for (const auto& row : numbers) CHECK_MESSAGE(events.id_of(row.first).value == row.second, row.first);

  const ModuleRegisters& layout = registers_of(Generation::aie2ps, Module::interface);
  const auto enable_of = [&](std::string_view group) {
    return layout.group_enable(*events.group_index(events.id_of(group))).value;
  };
  CHECK(enable_of("GROUP_LOCK") == 0x3450C);
  CHECK(enable_of("GROUP_ERRORS") == 0x34514);
  CHECK(enable_of("UC_GROUP_CORE_PROGRAM_FLOW") == 0x3452C);
  CHECK(events.group_members(events.error_group()) == 0xFFFF);
  CHECK(events.find("NOC1_DMA_MM2S_ERROR")->bit == 11);
  CHECK(events.group_members(events.id_of("NOC1_GROUP_DMA_ACTIVITY")) == 0xFFFFFF);
}

TEST_CASE("AIE2PS: the driver writes the registers that moved, and events of 8 bits") {
  WriteLog log;
  Driver driver(log, find_board("vek385")->geometry);
  const Tile edge = tile_at(0, 0);
  driver.set_counter_threshold({tile_at(0, 3), Module::core}, 1, 7);
  CHECK(log.take() == "37584=7 ");
  driver.set_counter_reset_event({edge, Module::interface}, 1, EventId{183});
  CHECK(log.take() == "31008=B700 ");

  // S2MM is behind SOUTH 1 and 3, MM2S behind SOUTH 3 and 7.
  for (const DmaDirection direction : dma_directions) {
    driver.connect_interface_dma(edge, {direction, 0});
    driver.connect_interface_dma(edge, {direction, 1});
  }
  CHECK(log.take() == "2108=4 2108=40 2104=400 2104=4000 ");

  driver.write_descriptor(edge, 1, {.byte_address = 0x12'0000'1000, .words = 64});
  CHECK(log.take() == "9030=40 9034=1000 9038=12 903C=0 9040=0 9044=0 9048=0 904C=2000000 9050=0 ");
  driver.queue_descriptor(edge, {DmaDirection::s2mm, 1}, 1);
  CHECK(log.take() == "930C=1 ");
}

TEST_CASE("a board is found by its part and its code name, and never by a name that is only near") {
  const auto names =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"VCK5000", "vck190"},
                                                                    {"xcvc1902-vsva2197-2MP-e-S", "vck190"},
                                                                    {"VE2802", "vek280"},
                                                                    {"xcve2302", "ve2302"},
                                                                    {"xc2ve3858-ssva2112-2MP-e-S", "vek385"},
                                                                    {"xcve3858", "vek385"},
                                                                    {"Phoenix", "npu1"},
                                                                    {"Strix Halo", "npu2"}});
  for (const auto& row : names) CHECK_MESSAGE(find_board(row.first) == find_board(row.second), row.first);
  for (const std::string& name : board_names()) CHECK_MESSAGE(find_board(name) != nullptr, name);
  for (const char* name : {"", "xc", "vek386", "xcve2202", "npu3"}) CHECK_MESSAGE(find_board(name) == nullptr, name);
}

}  // namespace aieutil::testing
