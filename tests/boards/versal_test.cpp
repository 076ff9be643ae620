#include "arch/module_registers.hpp"
#include "boards/workbench.hpp"

namespace aieutil::testing {
namespace {

const Tile versal_core = fir_tile("vek280");
constexpr Offset trace_slots_register{0x340E0};

struct LoadedVersal {
  explicit LoadedVersal(VersalRelease release = release_2023_2) : board(release) {
    board.load(one_kernel("vek280").load());
    device = only_device(board.kernel);
  }

  std::uint32_t on_silicon(Tile tile, Offset offset) {
    const DeviceStep step(board.partition().silicon());
    return board.partition().silicon().read(tile, offset);
  }

  FakeVersal board;
  std::unique_ptr<boards::BoardDevice> device;
};

}  // namespace

TEST_CASE("a Versal board tells its shape, clock and design from sysfs, without taking the partition") {
  LoadedVersal versal;
  const DeviceInfo info = versal.device->info();
  CHECK(info.id == "0000:00:00.0");
  CHECK(info.name == "xilinx_vek280_base");
  CHECK(info.geometry == Geometry{.generation = Generation::aie_ml, .columns = 38, .rows = 11, .memory_rows = 2});
  CHECK(versal.device->clock()->rate.value == 1250);
  const LoadedDesign design = *versal.device->loaded_design();
  CHECK(design.partition == Partition{ArrayColumn{0}, 38});
  CHECK(design.metadata == Containing{"driver_config"});
  CHECK_FALSE(versal.device->is_gated(versal_core));
  CHECK(versal.device->is_gated(tile_at(30, 9)));
  CHECK(versal.board.zocl_handouts == 0);
}

TEST_CASE("a kernel without hardware_info gets its shape from the loaded design") {
  FakeVersal board(release_2022_1, "vck190");
  const auto device = only_device(board.kernel);
  CHECK(device->info().geometry == std::nullopt);
  board.load(one_kernel("vck190").load());
  CHECK(device->info().geometry == Geometry{.generation = Generation::aie, .columns = 50, .rows = 9});
}

TEST_CASE("each release gives the partition by its own route, and registers work through it") {
  for (const VersalRelease release : {release_2022_1, release_2023_2, release_2024_2, release_2025_2}) {
    CAPTURE(release.kernel);
    LoadedVersal versal(release);
    const DeviceStep step(*versal.device);
    const DeviceStep nested(*versal.device);
    versal.device->write(versal_core, trace_slots_register, 0x11223344);
    versal.device->mask_write(versal_core, trace_slots_register, 0x0000FF00, 0x7F7F557F);
    versal.device->mask_write(versal_core, trace_slots_register, 0, 0);  // To the kernel, a mask of 0 means all bits.
    CHECK(versal.on_silicon(versal_core, trace_slots_register) == 0x11225544);
    CHECK(versal.device->read(versal_core, trace_slots_register) == 0x11225544);
    CHECK(versal.board.zocl_handouts == (release.has_partition_list ? 0 : 1));
  }
}

TEST_CASE("a user who may not open /dev/aie0 gets the partition from zocl") {
  LoadedVersal versal(release_2025_2);
  versal.board.kernel.deny("/dev/aie0", EACCES);
  const DeviceStep step(*versal.device);
  CHECK(versal.board.zocl_handouts == 1);
}

TEST_CASE("a zocl whose numbering is unknown is sent nothing") {
  LoadedVersal versal({.zocl_minor = 8, .kernel = "5.4.0"});
  CHECK(error_from([&] { DeviceStep{*versal.device}; }) == Containing{"zocl 2.8 are not known"});
  CHECK_FALSE(versal.device->readiness().can(boards::Ability::counters));
  CHECK(versal.device->readiness().can(boards::Ability::errors));
}

TEST_CASE("what stands in the way of a step is named with its remedy, in the error and beforehand") {
  FakeVersal board;
  std::string expected = "no AI Engine design is loaded; start the application first";
  SUBCASE("no design") {}
  SUBCASE("no permission") {
    board.load(one_kernel("vek280").load());
    board.kernel.deny("/dev/dri/renderD128", EACCES);
    expected = "cannot open /dev/dri/renderD128: Permission denied; run as root";
  }
  const auto device = only_device(board.kernel);
  CHECK(error_from([&] { DeviceStep{*device}; }) == Containing{expected});
  const boards::Readiness readiness = device->readiness();
  REQUIRE(readiness.obstacle_to(boards::Ability::trace) != nullptr);
  CHECK(boards::Blocked(*readiness.obstacle_to(boards::Ability::trace)).what() == Containing{expected});
}

TEST_CASE("gated tiles, protected registers and addresses outside a tile are refused by name") {
  LoadedVersal versal;
  Device& device = *versal.device;
  CHECK(error_from([&] { (void)device.read(versal_core, trace_slots_register); }) == Containing{"outside a step"});
  const DeviceStep step(device);
  CHECK(error_from([&] { (void)device.read(tile_at(30, 9), trace_slots_register); }) ==
        Containing{"(30,9), which may be clock-gated"});
  CHECK(error_from([&] { device.write(versal_core, Offset{0x34510}, 0); }) == Containing{"protected by the kernel"});
  CHECK(error_from([&] { device.write(versal_core, Offset{0x1340E0}, 0); }) == Containing{"beyond tile (10,3)"});
  CHECK(error_from([&] { device.write(tile_at(38, 3), trace_slots_register, 0); }) ==
        Containing{"not in the loaded partition"});
}

TEST_CASE("tile memory can be read at any offset and length") {
  LoadedVersal versal;
  {
    const DeviceStep step(versal.board.partition().silicon());
    versal.board.partition().silicon().write(versal_core, Offset{0x7000}, 0x64636261);
    versal.board.partition().silicon().write(versal_core, Offset{0x7004}, 0x68676665);
  }
  const DeviceStep step(*versal.device);
  std::string bytes(5, '?');
  versal.device->read_memory(versal_core, Offset{0x7001}, bytes);
  CHECK(bytes == "bcdef");
}

TEST_CASE("reservations pass over the compiler's and the application's, and outlive the command") {
  LoadedVersal versal;
  FakePartition& partition = versal.board.partition();
  const Unit unit{versal_core, Module::core};
  partition.static_reservations = {{unit, ResourceKind::counter, 0}};
  partition.reservations = {{unit, ResourceKind::counter, 2}};
  {
    const DeviceStep step(*versal.device);
    CHECK(versal.device->reserve(unit, ResourceKind::counter)->index == 1);
    CHECK(versal.device->reserve(unit, ResourceKind::counter)->index == 3);
    CHECK(versal.device->reserve(unit, ResourceKind::counter) == std::nullopt);
  }
  const auto later = only_device(versal.board.kernel);
  const DeviceStep step(*later);
  later->free({unit, ResourceKind::counter, 1});
  later->free({unit, ResourceKind::counter, 1});
  CHECK(partition.reservations ==
        std::set<Resource>{{unit, ResourceKind::counter, 2}, {unit, ResourceKind::counter, 3}});
}

TEST_CASE("a broadcast channel is one that is free in every unit") {
  LoadedVersal versal;
  const std::array units{Unit{versal_core, Module::memory}, Unit{tile_at(10, 1), Module::memory_tile},
                         Unit{tile_at(10, 0), Module::interface}};
  for (std::uint8_t channel = 0; channel < 15; ++channel) {
    versal.board.partition().static_reservations.insert({units.at(channel % 3), ResourceKind::broadcast, channel});
  }
  const DeviceStep step(*versal.device);
  CHECK(versal.device->reserve_broadcast(units) == 15);
  CHECK(versal.board.partition().reservations.size() == 3);
  CHECK(versal.device->reserve_broadcast(units) == std::nullopt);
}

TEST_CASE("a buffer is zeroed, bounded, kept for later commands and given back by them") {
  LoadedVersal versal;
  BufferId buffer;
  {
    const DeviceStep step(*versal.device);
    buffer = versal.device->create_buffer(6000);
    versal.device->write_descriptor(tile_at(14, 0), 4, {.byte_address = 2000, .words = 1000}, buffer);
    // The kernel would take this one: 2000 + 1001 is less than the buffer's size.
    CHECK(error_from([&] {
            versal.device->write_descriptor(tile_at(14, 0), 4, {.byte_address = 2000, .words = 1001}, buffer);
          }) == Containing{"would pass the end"});
    CHECK(versal.on_silicon(tile_at(14, 0), Offset{0x1D080}) == 1000);
  }
  const auto later = only_device(versal.board.kernel);
  CHECK(later->open_buffer(buffer)->read_all(6000, "a buffer") == std::string(6000, '\0'));
  CHECK(versal.board.partition().attachments() == 1);
  later->release_buffer(buffer);
  CHECK(versal.board.partition().attachments() == 0);
  CHECK_FALSE(versal.board.kernel.holder_runs());
  CHECK(error_from([&] { (void)later->open_buffer(buffer); }) == Containing{"the trace is lost"});
}

TEST_CASE("clearing the ledger gives back a buffer that a killed command left, with or without a design") {
  LoadedVersal versal;
  {
    const DeviceStep step(*versal.device);
    (void)versal.device->create_buffer(4096);
    versal.device->ledger_store().save(std::nullopt);
    CHECK(versal.board.kernel.holder_runs());  // The command that made it may yet use it.
  }
  versal.device->let_go();
  SUBCASE("same design") {}
  SUBCASE("reloaded") { versal.board.load(one_kernel("vek280").load()); }
  SUBCASE("unloaded") { versal.board.reset(); }
  const auto later = only_device(versal.board.kernel);
  later->ledger_store().lock();
  later->ledger_store().save("text");
  CHECK(later->ledger_store().load() == "text");
  later->ledger_store().save(std::nullopt);
  CHECK(later->ledger_store().load() == std::nullopt);
  CHECK_FALSE(versal.board.kernel.holder_runs());
  if (later->loaded_design()) CHECK(versal.board.partition().attachments() == 0);
}

TEST_CASE("a buffer that cannot be mapped or allocated names the limit and the remedy [case 38]") {
  LoadedVersal versal;
  versal.board.kernel.facts.locked_memory_limit = 8 << 20;
  versal.board.kernel.map_error = EAGAIN;
  const DeviceStep step(*versal.device);
  const std::string message = error_from([&] { (void)versal.device->create_buffer(64 << 20); });
  CHECK(message == Containing{"cannot map a trace buffer of 64 MiB"});
  CHECK(message == Containing{"the locked-memory limit is 8 MiB: raise it with 'ulimit -l'"});
  CHECK(error_from([&] { (void)versal.device->create_buffer(1 << 30); }) == Containing{"cma="});
  CHECK_FALSE(versal.board.kernel.holder_runs());
}

TEST_CASE("after a reload, even of the same xclbin, every step says that the design is gone") {
  LoadedVersal versal;
  const std::string identity = versal.device->loaded_design()->identity;
  { const DeviceStep first(*versal.device); }
  versal.device->let_go();
  versal.board.load(one_kernel("vek280").load());
  CHECK(versal.device->loaded_design()->identity != identity);
  CHECK_THROWS_AS(DeviceStep{*versal.device}, DesignGone);
  versal.board.reset();
  CHECK_THROWS_AS(DeviceStep{*versal.device}, DesignGone);
  CHECK(versal.board.zocl_handouts == 1);
}

TEST_CASE("a design is not loaded until zocl has named it") {
  FakeVersal board;
  const auto device = only_device(board.kernel);
  CHECK_FALSE(device->loaded_design().has_value());
  board.begin_load(one_kernel("vek280").load());
  CHECK_FALSE(device->loaded_design().has_value());
}

TEST_CASE("a partition that vanishes at any point of a look gives the old design or none, never an error") {
  LoadedVersal versal;
  const std::string metadata = versal.device->loaded_design()->metadata;
  for (std::size_t call = 0;; ++call) {
    const auto device = only_device(versal.board.kernel);
    versal.board.kernel.before_call(call, [&] { return versal.board.reset(), 0; });
    const std::optional<LoadedDesign> design = device->loaded_design();
    if (design) CHECK(design->metadata == metadata);
    if (versal.board.kernel.interrupted_call().empty()) break;
    versal.board.load(one_kernel("vek280").load());
  }
}

TEST_CASE("a reload at any point of a step's start never leaves the step on the new design") {
  FakeVersal board;
  for (std::size_t call = 0;; ++call) {
    board.load(one_kernel("vek280").load());
    const auto device = only_device(board.kernel);
    { const DeviceStep step(*device); }
    device->let_go();
    const unsigned refused = board.refused_loads;
    board.kernel.before_call(call, [&] { return board.load(one_kernel("vek280").load()), 0; });
    try {
      const DeviceStep step(*device);
      device->write(versal_core, trace_slots_register, 0x01010101);
    } catch (const DesignGone&) {
      CHECK_FALSE(board.kernel.interrupted_call().empty());
    }
    if (board.kernel.interrupted_call().empty()) break;
    CHECK(board.partition().changed_registers().empty() == (board.refused_loads == refused));
  }
}

}  // namespace aieutil::testing
