// The tables of what generations and events mean.
#include "arch/event_meaning.hpp"
#include "base/spread.hpp"
#include "support/checks.hpp"

namespace aieutil::testing {

TEST_CASE("the meaning of every event agrees with its place in the table of numbers") {
  for (const Generation generation : all_generations) {
    for (const Module module : all_modules) {
      const EventTable& events = events_of(generation, module);
      for (const EventInfo& event : events.all()) {
        CAPTURE(event.name);
        const EventMeaning meaning = meaning_of(event.name);
        const std::optional<PortEvent> port = events.as_port(event.id);
        CHECK(meaning.port == (port ? std::optional(port->state) : std::nullopt));
        if (meaning.is_selected) CHECK(module == Module::memory_tile);
        if (meaning.is_stall()) CHECK(module == Module::core);
        if (event.id == events.error_group()) CHECK(meaning.kind == EventKind::error_group);
      }
    }
  }
}

TEST_CASE("an event means what its whole name says, in any case") {
  CHECK(meaning_of("lock_stall").kind == EventKind::lock_stall);
  CHECK(meaning_of("LOCK_ERROR").kind == EventKind::other);
  CHECK(meaning_of("LOCK_12_ACQ").index == 12U);
  CHECK(meaning_of("DMA_MM2S_SEL1_FINISHED_BD").dma == DmaDirection::mm2s);
  CHECK(meaning_of("DMA_MM2S_SEL1_FINISHED_BD").index == 1U);
  CHECK(meaning_of("DMA_S2MM_0_START_TASK").is_occurrence);
  CHECK(!meaning_of("DMA_S2MM_0_STREAM_STARVATION").is_occurrence);
  // Its count is one of edges, not of words.
  CHECK(!meaning_of("PORT_RUNNING_0@rise").port);
  CHECK(meaning_of("PORT_RUNNING_0@rise").is_occurrence);
  CHECK(event_of(EventKind::cascade_stall) == "CASCADE_STALL");
}

TEST_CASE("a number of AMD's names one family") {
  CHECK(find_family(3)->generation == Generation::aie_ml);
  CHECK(find_family(3)->platform == Platform::ryzen_ai);
  CHECK(find_family(8) == find_family(4));
  CHECK(find_family(0) == nullptr);
  CHECK(find_family(40) == nullptr);
}

TEST_CASE("percentiles are by nearest rank") {
  const Spread spread = spread_of(std::to_array<Counted>({{1, 100}, {5, 98}, {7, 1}, {9, 1}}));
  CHECK(std::array{spread.min, spread.median, spread.p99, spread.max} == std::to_array<std::uint64_t>({1, 1, 5, 9}));
}

}  // namespace aieutil::testing
