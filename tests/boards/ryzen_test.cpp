#include <cstdlib>

#include "arch/dma.hpp"
#include "arch/module_registers.hpp"
#include "boards/workbench.hpp"

namespace aieutil::testing {
namespace {

using boards::Ability;

const Tile npu_core = fir_tile("npu1");
constexpr Offset npu_slots_register{0x340E0};

}  // namespace

TEST_CASE("every amdxdna tells the NPU's shape, clocks and contexts") {
  for (const XdnaRelease release : {mainline_6_14, mainline_with_errors, staging_1_8}) {
    FakeRyzen laptop(release, one_kernel("npu1").load());
    const auto device = only_device(laptop.kernel);
    CHECK(device->info().id == "0000:c5:00.1");
    CHECK(device->info().name == "RyzenAI-npu1");
    CHECK(device->info().geometry == find_board("npu1")->geometry);
    CHECK(device->clock()->rate.value == 1024);
    CHECK(device->loaded_design()->partition == laptop.contexts.front().partition);
    const boards::Readiness readiness = device->readiness();
    CHECK(readiness.firmware_version == "1.0.0.63");
    REQUIRE(readiness.contexts.size() == 1);
    CHECK(readiness.contexts.front().pid == 4242);
    CHECK(readiness.contexts.front().completions == 119);
    CHECK(readiness.can(Ability::tile_status));
    CHECK_FALSE(readiness.can(Ability::counters));
    CHECK_FALSE(readiness.can(Ability::trace));
  }
}

TEST_CASE("without tile access, the array status serves core, DMA and lock registers") {
  for (const std::string_view board : {"npu1", "npu2"}) {
    FakeRyzen laptop(mainline_6_14, one_kernel(board).load());
    laptop.silicon().run_exactly(Cycles{3000});
    const Generation generation = find_board(board)->geometry.generation;
    const DmaRegisters& dma = dma_of(generation, TileKind::core);
    std::vector<Offset> offsets{core_registers_of(generation).status,
                                core_registers_of(generation).program_counter,
                                dma.status({DmaDirection::s2mm, 0}).offset,
                                dma.status({DmaDirection::mm2s, 0}).offset,
                                registers_of(generation, Module::core).event_status(1),
                                registers_of(generation, Module::memory).event_status(0)};
    for (unsigned lock = 0; lock < 16; ++lock) offsets.push_back(dma.lock_value(lock).offset);
    const auto device = only_device(laptop.kernel);
    const DeviceStep step(*device);
    const DeviceStep direct(laptop.silicon());
    for (const Offset offset : offsets)
      CHECK(device->read(npu_core, offset) == laptop.silicon().read(npu_core, offset));
    CHECK(CoreRegisters::enabled.is_set(device->read(npu_core, core_registers_of(generation).status)));
  }
}

TEST_CASE("a driver that lacks register access says what is missing and the way that works [case 18]") {
  XdnaRelease release = staging_1_8;
  std::string_view board = "npu2";
  std::string missing = "firmware needs protocol 6.24";
  SUBCASE("the firmware answers EOPNOTSUPP") {}
  SUBCASE("mainline") {
    release = mainline_with_errors;
    missing = "amdxdna 0.2 has no tile read and write";
  }
  SUBCASE("Phoenix") {
    board = "npu1";
    missing = "Phoenix";
  }
  FakeRyzen laptop(release, one_kernel(board).load());
  laptop.tile_error = EOPNOTSUPP;
  const auto device = only_device(laptop.kernel);
  CHECK(device->readiness().obstacle_to(Ability::counters)->problem == Containing{missing});
  const DeviceStep step(*device);
  for (const std::string& message : {error_from([&] { (void)device->read(npu_core, npu_slots_register); }),
                                     error_from([&] { device->write(npu_core, npu_slots_register, 1); }),
                                     error_from([&] { (void)device->reserve({npu_core}, ResourceKind::counter); })}) {
    CHECK(message == Containing{missing});
    CHECK(message == Containing{"configure --dry-run -f transaction -o FILE"});
  }
  CHECK(error_from([&] { (void)device->create_buffer(4096); }) == Containing{"examine -i FILE"});
}

TEST_CASE("AMD's driver on Strix reads and writes a context's registers and memory") {
  FakeRyzen laptop(staging_1_8, one_kernel("npu2").load());
  laptop.contexts.front().partition = {ArrayColumn{1}, 4};  // Requests count columns from here.
  const auto device = only_device(laptop.kernel);
  CHECK(device->readiness().can(Ability::counters));
  const DeviceStep step(*device);
  const DeviceStep direct(laptop.silicon());
  device->write(npu_core, npu_slots_register, 0x11223344);
  device->mask_write(npu_core, npu_slots_register, 0xFF, 0x55);
  CHECK(laptop.silicon().read(npu_core, npu_slots_register) == 0x11223355);
  laptop.silicon().write(npu_core, Offset{0x7040}, 0x64636261);
  std::string bytes(0x44, '?');
  device->read_memory(npu_core, Offset{0x7000}, bytes);
  CHECK(bytes == std::string(0x40, '\0') + "abcd");
  CHECK(device->is_gated(tile_at(0, 2)));
  CHECK(error_from([&] { (void)device->read(tile_at(0, 2), npu_slots_register); }) == Containing{"not in the columns"});
  CHECK(error_from([&] { (void)device->read(npu_core, Offset{0x100000}); }) == Containing{"no address"});
}

TEST_CASE("each refusal of amdxdna's tile access has its own remedy") {
  FakeRyzen laptop(staging_1_8, one_kernel("npu2").load());
  std::string expected;
  SUBCASE("not root") {
    laptop.kernel.facts.is_root = false;
    expected = "lets only root write registers; run as root";
  }
  SUBCASE("another user's context") {
    laptop.kernel.facts.is_root = laptop.same_user = false;
    expected = "process 4242 belongs to another user; run as root";
  }
  SUBCASE("silent firmware") {
    laptop.tile_error = ETIME;
    expected = "amdxdna must be reloaded";
  }
  SUBCASE("several processes") {
    laptop.contexts.push_back({.pid = 5000, .id = 1, .partition = laptop.contexts.front().partition});
    expected = "set AIEUTIL_NPU_PID";
  }
  const auto device = only_device(laptop.kernel);
  CHECK_FALSE(device->readiness().can(Ability::counters));
  const DeviceStep step(*device);
  CHECK(error_from([&] { device->write(npu_core, npu_slots_register, 1); }) == Containing{expected});
}

TEST_CASE("AIEUTIL_NPU_PID chooses among several processes") {
  FakeRyzen laptop(staging_1_8, one_kernel("npu2").load());
  laptop.contexts.push_back({.pid = 5000, .id = 3, .partition = {ArrayColumn{4}, 2}});
  ::setenv("AIEUTIL_NPU_PID", "5000", 1);
  const auto device = only_device(laptop.kernel);
  CHECK(device->loaded_design()->partition == Partition{ArrayColumn{4}, 2});
  CHECK(device->readiness().can(Ability::counters));
  ::setenv("AIEUTIL_NPU_PID", "6000", 1);
  CHECK(error_from([&] { DeviceStep{*only_device(laptop.kernel)}; }) == Containing{"AIEUTIL_NPU_PID is '6000'"});
  ::unsetenv("AIEUTIL_NPU_PID");
}

TEST_CASE("a context that ends between calls is a design that has gone") {
  FakeRyzen laptop(staging_1_8, one_kernel("npu2").load());
  const auto device = only_device(laptop.kernel);
  {
    const DeviceStep step(*device);
    (void)device->read(npu_core, npu_slots_register);
    laptop.contexts.clear();
    CHECK_THROWS_AS((void)device->read(npu_core, npu_slots_register), DesignGone);
  }
  CHECK_THROWS_AS((void)device->jobs(), DesignGone);
  CHECK_FALSE(device->loaded_design().has_value());
  CHECK(error_from([&] { DeviceStep{*only_device(laptop.kernel)}; }) == Containing{"no application is using the NPU"});
}

TEST_CASE("a locked-memory limit too low for an NPU application is named with its value and remedy [case 38]") {
  FakeRyzen laptop(mainline_6_14, one_kernel("npu1").load());
  laptop.kernel.facts.is_root = false;
  laptop.kernel.facts.locked_memory_limit = 8 << 20;
  std::string told;
  for (const boards::Obstacle& obstacle : only_device(laptop.kernel)->readiness().obstacles) {
    told += boards::Blocked(obstacle).what();
  }
  CHECK(told == Containing{"the locked-memory limit is 8 MiB"});
  CHECK(told == Containing{"memlock unlimited"});
}

}  // namespace aieutil::testing
