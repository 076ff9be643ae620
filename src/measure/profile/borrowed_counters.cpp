#include <algorithm>

#include "measure/profile/counter_stager.hpp"

namespace aieutil::profile {
namespace {

/// The row has nine broadcast channels that AMD's driver leaves free. Three are kept for a trace and a timer sync.
constexpr unsigned most_loans_through_a_tile = 6;

class CounterLoans {
 public:
  CounterLoans(Partition partition, CounterStager& stager, ProfileSetup& setup)
      : partition_(partition), stager_(stager), setup_(setup) {}

  /// Moves the unit's last event to another tile. False if it has no need, or if there is no way.
  bool relieve(Unit unit) {
    const CountingUnit& own = stager_.counting(unit);
    if (!own.rotates() || !stager_.driver.events(unit).as_port(own.events.back())) return false;
    const int origin = unit.tile.column.value;
    for (int distance = 1; distance < partition_.width; ++distance) {
      for (const int column : {origin - distance, origin + distance}) {
        if (!is_within_reach(origin, column)) continue;
        const Unit lender = interface_at(static_cast<unsigned>(column));
        if (const std::optional<std::uint8_t> counter = stager_.staging.take(lender, ResourceKind::counter))
          return move_last_event(unit, lender, *counter);
      }
    }
    return false;
  }

 private:
  [[nodiscard]] bool is_within_reach(int origin, int column) {
    if (column < partition_.first.value || column >= partition_.first.value + partition_.width) return false;
    for (int passed = std::min(origin, column); passed <= std::max(origin, column); ++passed) {
      if (loans_through_[passed] == most_loans_through_a_tile) return false;
    }
    return true;
  }

  bool move_last_event(Unit unit, Unit lender, std::uint8_t counter) {
    CountingUnit& own = stager_.counting(unit);
    const Broadcast carried = stager_.router.broadcast(unit, own.events.back(), std::array{lender});
    if (carried.events.empty()) return false;
    const EventId arriving = carried.events.at(lender);
    const ModuleRegisters& layout = stager_.driver.layout(unit);
    const unsigned channel = *stager_.driver.events(lender).as_broadcast(arriving);
    stager_.expect(unit, {layout.broadcast(channel), bits(0, layout.event_bits)});
    stager_.start_counter(lender, counter, {.start = arriving, .stop = arriving});

    own.events.pop_back();
    CountingUnit& lending = stager_.counting(lender);
    for (PlacedEntry& entry : setup_.entries) {
      for (Placement& placement : entry.placements) {
        if (entry.plan.unit != unit || placement.lender || placement.slot != own.events.size()) continue;
        placement = {.slot = lending.events.size(), .lender = lender.tile};
      }
    }
    lending.events.push_back(arriving);
    lending.counters.push_back(counter);
    const auto [west, east] = std::minmax(unit.tile.column.value, lender.tile.column.value);
    for (int passed = west; passed <= east; ++passed) ++loans_through_[passed];
    return true;
  }

  Partition partition_;
  CounterStager& stager_;
  ProfileSetup& setup_;
  /// By column.
  std::map<int, unsigned> loans_through_;
};

}  // namespace

void borrow_counters(Partition partition, CounterStager& stager, ProfileSetup& setup) {
  std::vector<Unit> short_of_counters;
  for (const auto& [unit, counting] : stager.units) {
    if (unit.module == Module::interface && counting.rotates()) short_of_counters.push_back(unit);
  }
  CounterLoans loans(partition, stager, setup);
  // One loan for each tile in a round, so that a shortage falls on all alike.
  while (!short_of_counters.empty()) std::erase_if(short_of_counters, [&](Unit unit) { return !loans.relieve(unit); });
}

}  // namespace aieutil::profile
