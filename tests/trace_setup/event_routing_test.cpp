#include "measure/staging/event_routing.hpp"

#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

struct BareEvents {
  static constexpr Unit core{tile_at(10, 3), Module::core};
  static constexpr Unit memory{tile_at(10, 3), Module::memory};
  static constexpr Unit memory_tile{tile_at(10, 1), Module::memory_tile};

  Geometry geometry = find_board("vek280")->geometry;
  Staging staging{geometry};
  Driver driver{staging, geometry};
  EventRouter router{staging};

  [[nodiscard]] PlannedEvent event(Unit unit, std::string_view name) const {
    return {.source = unit.module, .id = driver.events(unit).id_of(name)};
  }
  [[nodiscard]] PlannedEvent task_start(std::uint8_t channel) const {
    PlannedEvent start = event(memory_tile, "DMA_S2MM_SEL0_START_TASK");
    start.channel = DmaChannel{DmaDirection::s2mm, channel};
    return start;
  }
  [[nodiscard]] std::string name(Unit unit, const RoutedEvent& routed) const {
    return routed.id ? driver.events(unit).name_of(*routed.id) : routed.reason;
  }
  [[nodiscard]] std::uint32_t selections() { return staging.read(memory_tile.tile, Offset{0xA06A0}); }
  void undo(const Holdings& holdings) {
    for (const RegisterWrite& write : holdings.undo)
      staging.mask_write(write.tile, write.offset, write.mask, write.value);
  }
};

}  // namespace

TEST_CASE_FIXTURE(BareEvents, "a port takes one selector for all its events, and never one that is in use") {
  driver.select_port(core.tile, 0, master_port(PortKind::north, 0));
  PlannedEvent running = event(core, "PORT_RUNNING_0");
  PlannedEvent stalled = event(core, "PORT_STALLED_5");
  running.port = stalled.port = master_port(PortKind::dma, 1);

  CHECK(name(core, router.route(core, running)) == "PORT_RUNNING_1");
  CHECK(name(core, router.route(core, stalled)) == "PORT_STALLED_1");
  CHECK(staging.read(core.tile, Offset{0x3FF00}) == 0x222D);
  CHECK(router.route(core, event(core, "PORT_IDLE_7")).reason == Containing{"no port is selected"});
}

TEST_CASE_FIXTURE(BareEvents, "a memory tile watches two channels in a direction, and says so of a third") {
  CHECK(name(memory_tile, router.route(memory_tile, task_start(0))) == "DMA_S2MM_SEL0_START_TASK");
  CHECK(name(memory_tile, router.route(memory_tile, task_start(4))) == "DMA_S2MM_SEL1_START_TASK");
  CHECK(selections() == 0x0400);
  CHECK(router.route(memory_tile, task_start(2)).reason == Containing{"watches channels 0 and 4"});
}

TEST_CASE_FIXTURE(BareEvents, "a channel selector that a counter refers to is not changed") {
  const EventId counted = event(memory_tile, "DMA_S2MM_SEL0_FINISHED_BD").id;
  driver.set_counter_events(memory_tile, 0, counted, counted);
  CHECK(name(memory_tile, router.route(memory_tile, task_start(3))) == "DMA_S2MM_SEL1_START_TASK");
  CHECK(selections() == 0x0300);
}

TEST_CASE_FIXTURE(BareEvents, "a shared selector lasts until the second configuration is taken off, in either order") {
  REQUIRE(router.route(memory_tile, task_start(3)).id);
  Holdings leaving = staging.finish().holdings;
  CHECK(name(memory_tile, EventRouter(staging).route(memory_tile, task_start(3))) == "DMA_S2MM_SEL0_START_TASK");
  Holdings staying = staging.finish().holdings;
  SUBCASE("the first leaves first") {}
  SUBCASE("the second leaves first") { std::swap(leaving, staying); }

  hand_over_shared_settings(staging, geometry, leaving, staying);
  undo(leaving);
  CHECK(selections() == 3);
  undo(staying);
  CHECK(selections() == 0);
}

TEST_CASE_FIXTURE(BareEvents, "a group is narrowed once, and an error group never") {
  PlannedEvent stalls = event(core, "GROUP_CORE_STALL");
  stalls.group_members = 0xF;
  CHECK(router.route(core, stalls).id == stalls.id);
  CHECK(staging.read(core.tile, Offset{0x34508}) == 0xF);
  stalls.group_members = 0x3;
  CHECK(router.route(core, stalls).reason == Containing{"other members"});

  PlannedEvent errors = event(core, "GROUP_ERRORS_0");
  errors.group_members = 1;
  CHECK(router.route(core, errors).reason == Containing{"only the kernel"});
}

TEST_CASE_FIXTURE(BareEvents, "edge detectors are set as XRT sets them, and a third is refused") {
  const EventId level = event(memory, "DMA_S2MM_0_STREAM_STARVATION").id;
  PlannedEvent edge = event(memory, "EDGE_DETECTION_EVENT_0");
  edge.edge = EdgeInput{.event = level, .rising = true};
  CHECK(name(memory, router.route(memory, edge)) == "EDGE_DETECTION_EVENT_0");
  edge.edge->rising = false;
  CHECK(name(memory, router.route(memory, edge)) == "EDGE_DETECTION_EVENT_1");
  CHECK(staging.read(memory.tile, Offset{0x14408}) == (1U << 26 | unsigned{level.value} << 16 | 1U << 9 | level.value));
  edge.edge->event = event_true;
  CHECK(router.route(memory, edge).reason == Containing{"no free edge detector"});
}

TEST_CASE_FIXTURE(BareEvents, "a core event reaches the memory module by a channel that cannot leave the tile") {
  CHECK(name(memory, router.route(memory, event(core, "LOCK_STALL"))) == "BROADCAST_1");
  CHECK(name(memory, router.route(memory, event(core, "LOCK_STALL"))) == "BROADCAST_1");
  CHECK(staging.read(core.tile, Offset{0x34014}) == 26);
  for (const std::uint32_t blocks : {0x34058U, 0x34068U, 0x34078U, 0x14088U}) {
    CHECK(staging.read(core.tile, Offset{blocks}) == 1U << 1);
  }
  CHECK(staging.read(core.tile, Offset{0x34088}) == 0);
}

TEST_CASE_FIXTURE(BareEvents, "user events and channels that the application relies on are passed over") {
  driver.broadcast(core, 15, driver.events(core).user(2));
  driver.set_trace_start(memory, driver.events(memory).broadcast(1));
  CHECK(name(core, router.take_user_event(core)) == "USER_EVENT_3");
  CHECK(name(core, router.take_user_event(core)) == "USER_EVENT_0");
  CHECK(name(memory, router.route(memory, event(core, "ACTIVE"))) == "BROADCAST_2");
}

}  // namespace aieutil::testing
