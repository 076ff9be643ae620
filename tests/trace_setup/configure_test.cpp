// All or nothing: two parts in any order, a device that fails, and a command that is killed.
#include <algorithm>

#include "measure/configure/configure.hpp"
#include "measure/profile/poller.hpp"
#include "render/plan/plan.hpp"
#include "rig.hpp"

namespace aieutil::testing {
namespace {

/// Between them they want every kind of shared setting: group masks, channel selectors, ports and counters.
Plan profile_plan(const Design& design) {
  Rig::Settings settings{"tile_based_aie_metrics=all:heat_map", "tile_based_aie_memory_metrics=all:dma_locks",
                         "tile_based_interface_tile_metrics=all:input_throughputs"};
  if (design.geometry.memory_rows > 0)
    settings.emplace_back("tile_based_memory_tile_metrics=all:input_channels_details");
  return plan_of(Purpose::profile, settings, design);
}

Plan trace_plan(const Design& design) {
  Rig::Settings settings = trace_everything(design.geometry);
  settings.front() = "tile_based_aie_tile_metrics=all:all_stalls_dma";
  settings.emplace_back("buffer_size=64K");
  return plan_of(Purpose::trace, settings, design);
}

/// How many of each thing could still be reserved in the chain's units.
std::vector<unsigned> free_resources(const Rig& rig, const Chain& chain) {
  const DeviceStep step(*rig.device);
  std::vector<unsigned> counts;
  for (const Unit unit : {chain.input, chain.first_core, chain.first_memory}) {
    for (const ResourceKind kind : {ResourceKind::counter, ResourceKind::user_event, ResourceKind::trace_unit,
                                    ResourceKind::port_selector, ResourceKind::broadcast}) {
      std::vector<Resource> taken;
      while (const std::optional<Resource> resource = rig.device->reserve(unit, kind)) taken.push_back(*resource);
      for (const Resource resource : taken) rig.device->free(resource);
      counts.push_back(static_cast<unsigned>(taken.size()));
    }
  }
  return counts;
}

struct ArrayState {
  ArrayState(const Rig& rig, const Chain& chain)
      : registers(rig.settings_registers()), resources(free_resources(rig, chain)) {}
  friend bool operator==(const ArrayState&, const ArrayState&) = default;

  std::vector<std::uint32_t> registers;
  std::vector<unsigned> resources;
};

/// No handler catches it, so nothing is cleaned up.
struct Killed {};

template <typename Failure>
void fail_at_write(Rig& rig, std::uint64_t number, const Failure& failure) {
  rig.watched.before_write = [&rig, failure, at = rig.watched.writes + number](Tile /*tile*/, Offset /*offset*/) {
    if (rig.watched.writes == at) throw Failure(failure);
  };
}

std::uint64_t writes_of(Rig& rig, const Plan& plan) {
  const std::uint64_t before = rig.watched.writes;
  REQUIRE(rig.install(plan));
  return rig.watched.writes - before;
}

/// A dozen or so of the numbers from 1 to `count`, with both ends.
std::vector<std::uint64_t> some_of(std::uint64_t count) {
  std::vector<std::uint64_t> numbers{count};
  for (std::uint64_t number = 1; number < count; number += count / 11) numbers.push_back(number);
  return numbers;
}

void check_that_tracing_works(Rig& rig, const Chain& chain) {
  REQUIRE(rig.install(trace_plan(rig.design)));
  rig.device->run();
  CHECK(rig.read().at(chain.first_memory).size() == 1);
  CHECK(rig.cycles_high(chain.first_memory, "INSTR_CALL") == chain.iterations);
}

}  // namespace

TEST_CASE("a profile and a trace go on and come off in any order, and leave the array as it was [case 16]") {
  for (const Board& board : all_boards()) {
    for (const unsigned order : {0U, 1U, 2U, 3U}) {
      INFO(board.name << " order " << order);
      const Chain chain(board);
      Rig rig(chain.workload(order == 0 || order == 3));
      const ArrayState before(rig, chain);
      std::array plans{profile_plan(rig.design), trace_plan(rig.design)};
      if (order % 2 == 1) std::ranges::reverse(plans);
      for (const Plan& plan : plans) REQUIRE(rig.install(plan));

      const bool trace_stays = order < 2;
      rig.take_off(trace_stays ? Purpose::profile : Purpose::trace);
      const std::uint64_t cycles = rig.device->run().cycles.value;
      if (trace_stays) {
        rig.read();
        CHECK(rig.cycles_high(chain.input, "PORT_RUNNING_0") ==
              chain.iterations * Chain::words * 4 / board.geometry.traits().stream_word_bytes);
        // The group was narrowed for both; with all its members it would be high in every cycle.
        CHECK(rig.cycles_high(chain.first_memory, "GROUP_CORE_STALL") <=
              cycles - chain.iterations * Chain::kernel_cycles);
      } else {
        CHECK(profile::disturbed_units(configure::load_ledger(rig.store).profile->setup, *rig.device).empty());
      }
      rig.take_off(trace_stays ? Purpose::trace : Purpose::profile);
      CHECK((ArrayState(rig, chain) == before));
      CHECK_FALSE(rig.store.load());
    }
  }
}

TEST_CASE("a trace is stopped by no event that a kernel raises or the profile set 'events' counts [case 13]") {
  const Chain chain("npu2");
  Rig rig(chain.workload(true));
  REQUIRE(rig.configure({"tile_based_aie_tile_metrics=all:functions"}));
  CHECK(events_of(Generation::aie2p, Module::core).name_of(*rig.unit(chain.first_core).host_event) == "USER_EVENT_2");
  rig.device->run();
  rig.read();
  // The kernels call event0() and event1() in every iteration.
  CHECK(rig.cycles_high(chain.first_core, "INSTR_RETURN") == chain.iterations);
  const DeviceStep step(*rig.device);
  CHECK(rig.device->reserve(chain.first_core, ResourceKind::user_event).value().index == 0);
}

TEST_CASE("a first-generation trace gets its keep-alive counters from a profile that holds them all") {
  const Chain chain("vck190");
  Rig rig(chain.workload(true));
  REQUIRE(rig.install(profile_plan(rig.design)));
  REQUIRE(rig.install(trace_plan(rig.design)));
  CHECK(rig.said == Containing{"the profile starts again with fewer"});
  CHECK(rig.unit(chain.first_memory).traced.slots.back().keep_alive);
}

TEST_CASE("a write that fails anywhere leaves what was in force") {
  for (const std::string_view board : {"vck190", "npu2"}) {
    const Chain chain(board);
    Rig counted(chain.workload(false));
    const Plan trace = trace_plan(counted.design);
    const Plan profile = plan_of(Purpose::profile, {"tile_based_interface_tile_metrics=all:packets"}, counted.design);
    REQUIRE(counted.install(profile));
    for (const std::uint64_t number : some_of(writes_of(counted, trace))) {
      INFO(board << " write " << number);
      Rig rig(chain.workload(false));
      REQUIRE(rig.install(profile));
      const ArrayState before(rig, chain);
      const std::optional<std::string> ledger = rig.store.load();
      fail_at_write(rig, number, Error("the bus is down"));
      CHECK(error_from([&] { rig.install(trace); }) == "the bus is down");
      CHECK((ArrayState(rig, chain) == before));
      CHECK((rig.store.load() == ledger));
      check_that_tracing_works(rig, chain);
    }
  }
}

TEST_CASE("a trace that a failed configure had begun to replace is taken off, and the error says so") {
  for (const std::string_view board : {"vck190", "npu2"}) {
    const Chain chain(board);
    Rig counted(chain.workload(false));
    const Plan trace = trace_plan(counted.design);
    REQUIRE(counted.install(trace));
    for (const std::uint64_t number : some_of(writes_of(counted, trace))) {
      INFO(board << " write " << number);
      Rig rig(chain.workload(false));
      const ArrayState before(rig, chain);
      REQUIRE(rig.install(trace));
      fail_at_write(rig, number, Error("the bus is down"));
      CHECK(error_from([&] { rig.install(trace); }) == Containing{"the earlier trace had already been ended"});
      CHECK((ArrayState(rig, chain) == before));
      CHECK_FALSE(rig.store.load());
      check_that_tracing_works(rig, chain);
    }
  }
}

TEST_CASE("whatever a killed configure leaves, the next command cleans up") {
  for (const std::string_view board : {"vck190", "npu2"}) {
    const Chain chain(board);
    Rig counted(chain.workload(false));
    const Plan both{.profile = profile_plan(counted.design).profile, .trace = trace_plan(counted.design).trace};
    REQUIRE(counted.install(both));
    for (const std::uint64_t number : some_of(writes_of(counted, both))) {
      INFO(board << " write " << number);
      Rig rig(chain.workload(false));
      const ArrayState before(rig, chain);
      REQUIRE(rig.install(both));
      fail_at_write(rig, number, Killed{});
      CHECK_THROWS_AS(rig.install(both), Killed);
      const configure::Ledger left = configure::load_ledger(rig.store);
      CHECK((!left.profile && !left.trace));

      if (number % 2 == 0) check_that_tracing_works(rig, chain);
      rig.take_off();
      CHECK((ArrayState(rig, chain) == before));
    }
  }
}

TEST_CASE("a buffer is not given back while a transfer into it cannot be ended [case 16]") {
  const Chain chain("vek280");
  Rig rig(chain.workload(false));
  REQUIRE(rig.configure({"tile_based_aie_tile_metrics={2,1}:execution"}));
  const trace_setup::TraceStream stream = rig.setup.streams.at(0);
  {
    // With its trace port closed, the unit cannot send the packet that ends the transfer.
    const DeviceStep step(*rig.device);
    rig.device->write(chain.first_core.tile, Offset{0x3F15C}, 0);
  }
  CHECK(error_from([&] { rig.take_off(); }) == Containing{"its buffer is kept until the design is loaded again"});
  rig.take_off();
  check_that_tracing_works(rig, chain);
  for (const trace_setup::TraceStream& other : rig.setup.streams) CHECK(other.sink != stream.sink);
  rig.take_off();
  CHECK(rig.device->open_buffer(stream.buffer)->size() == stream.bytes);
  CHECK(configure::load_ledger(rig.store).pinned.size() == 1);
}

TEST_CASE("a dry run lists the very writes that are then made, each with its register's name") {
  for (const Board& board : all_boards()) {
    INFO(board.name);
    Rig rig(Chain(board).workload(false));
    const Plan both{.profile = profile_plan(rig.design).profile, .trace = trace_plan(rig.design).trace};
    const configure::Options options{.may_route = true, .sync_timers = true};
    Diagnostics diagnostics;
    const configure::Staged staged = configure::rehearse(both, rig.design, options, &rig.watched, {}, diagnostics);
    CHECK(rig.watched.writes == 0);

    const configure::RegisterNames names(board.geometry);
    std::vector<std::pair<Tile, Offset>> listed;
    for (const Changes& changes : staged.changes) {
      for (const RegisterWrite& write : changes.writes) listed.emplace_back(write.tile, write.offset);
    }
    CHECK(std::ranges::none_of(listed, [&](const auto& write) { return names.of(write.first, write.second).empty(); }));
    std::vector<std::pair<Tile, Offset>> made;
    rig.watched.before_write = [&](Tile tile, Offset offset) { made.emplace_back(tile, offset); };
    REQUIRE(rig.install(both, options));
    CHECK((made == listed));
  }
}

TEST_CASE("registers have the names of AMD's reference") {
  const configure::RegisterNames names(find_board("vek280")->geometry);
  CHECK(names.of(tile_at(2, 3), Offset{0x340D0}) == "core TRACE_CONTROL0");
  CHECK(names.of(tile_at(2, 3), Offset{0x11008}) == "memory PERFORMANCE_CONTROL1");
  CHECK(names.of(tile_at(2, 1), Offset{0x940A4}) == "EVENT_BROADCAST_B_BLOCK_WEST_CLR");
  CHECK(names.of(tile_at(2, 0), Offset{0x1D20C}) == "DMA_S2MM_1_START_QUEUE");
  CHECK(names.of(tile_at(2, 0), Offset{0x3F010}) == "switch master SOUTH 2");
}

TEST_CASE("the set-up tells each unit's buffer, and the units that could not be had") {
  const Chain chain("vek280");
  Rig rig(chain.workload(false));
  {
    const DeviceStep step(*rig.device);
    REQUIRE(rig.device->reserve(chain.first_core, ResourceKind::trace_unit));
  }
  const Plan plan = plan_of(Purpose::trace, {"tile_based_aie_tile_metrics=all:functions"}, rig.design);
  REQUIRE(rig.install(plan));
  CHECK((rig.setup.missing_from(*plan.trace) == std::vector{chain.first_core}));
  std::size_t units = 0;
  for (const auto& stream : rig.setup.streams)
    units += rig.setup.units_with(&trace_setup::StreamUnit::sink, stream.sink).size();
  CHECK(units == 3);
  CHECK(rig.setup.timer_spread() == 0);
}

}  // namespace aieutil::testing
