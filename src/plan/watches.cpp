#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "arch/event_meaning.hpp"
#include "base/text.hpp"
#include "model/event_list.hpp"
#include "plan/entries.hpp"

namespace aieutil::plan {
namespace {

enum class Watchable : std::uint8_t { watchpoints, locks };
constexpr auto enum_names(Watchable /*tag*/) { return std::to_array<std::string_view>({"watchpoints", "locks"}); }

/// A selected lock has four events. On the first generation every lock has two, of which the first is its acquire.
constexpr unsigned events_per_selected_lock = 4;
constexpr unsigned events_per_fixed_lock = 2;

std::uint32_t lowest_bits(std::size_t count) { return static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1); }

class WatchPlanner {
 public:
  WatchPlanner(ProfilePlan& profile, const Job& job)
      : profile_(profile), generation_(job.design.geometry.generation), job_(job) {
    for (const PlanEntry& entry : profile.entries) {
      for (const PlannedEvent& event : entry.events) {
        if (const std::optional<Watchable> kind = watchable(event)) counted_.emplace(entry.unit, *kind);
      }
    }
  }

  void add(const WatchRequest& request, Locator& locator) {
    const TileKind tiles = tile_kind_of(request.module);
    const Watchable kind = request.locks.empty() ? Watchable::watchpoints : Watchable::locks;
    bool is_used = false;
    if (tiles != TileKind::memory || job_.design.geometry.memory_rows != 0) {
      std::optional<Found> found = locator.find(request.place, request.written, tiles, Purpose::profile);
      if (!fits_module(request) || !found) return;
      found->tiles.insert(found->tiles.end(), found->dma_tiles.begin(), found->dma_tiles.end());
      for (const Tile tile : found->tiles) {
        if (!counted_.contains({{tile, request.module}, kind})) continue;
        MemoryWatch& watch = watch_on({tile, request.module}, request.written.at);
        if (kind == Watchable::locks) watch.locks = request.locks;
        if (kind == Watchable::watchpoints) watch.watchpoints = request.watchpoints;
        is_used = true;
      }
    }
    if (is_used) return;
    const std::string_view example = tiles == TileKind::memory  ? "memory_stats"
                                     : kind == Watchable::locks ? "dma_locks"
                                                                : "GROUP_WATCHPOINT";
    job_.diagnostics.warning(request.written.at, fmt::format("{} has no effect: nothing counts {} there, as {} would",
                                                             quote(request.written.text), name_of(kind), example));
  }

  void finish() {
    for (PlanEntry& entry : profile_.entries) {
      for (PlannedEvent& event : entry.events) {
        const std::optional<Watchable> kind = watchable(event);
        if (kind == Watchable::watchpoints) fit_to_watchpoints(entry, event);
        if (kind == Watchable::locks) fit_to_locks(entry, event);
      }
    }
    for (auto& [unit, watch] : watches_) {
      if (!traits_of(generation_).has_counting_locks) watch.locks.clear();
      if (!watch.locks.empty() || !watch.watchpoints.empty()) profile_.watches.push_back(std::move(watch));
    }
  }

 private:
  [[nodiscard]] std::optional<Watchable> watchable(const PlannedEvent& event) const {
    if (event.source != Module::memory && event.source != Module::memory_tile) return std::nullopt;
    const EventKind kind = meaning_of(plan::watched_name(event, generation_)).kind;
    if (kind == EventKind::watchpoint) return Watchable::watchpoints;
    return kind == EventKind::lock ? std::optional(Watchable::locks) : std::nullopt;
  }

  MemoryWatch& watch_on(Unit unit, const Location& origin) {
    return watches_.try_emplace(unit, MemoryWatch{.unit = unit, .origin = origin}).first->second;
  }

  [[nodiscard]] bool fits_module(const WatchRequest& request) const {
    const auto refuse = [&](const std::string& problem) {
      job_.diagnostics.error(request.written.at, fmt::format("in {}: {}", quote(request.written.text), problem));
      return false;
    };
    const ModuleRegisters& registers = registers_of(generation_, request.module);
    const DmaRegisters& dma = dma_of(generation_, tile_kind_of(request.module));
    const std::uint32_t memory_bytes = job_.design.geometry.data_memory_bytes(tile_kind_of(request.module));
    if (request.watchpoints.size() > registers.watchpoints) {
      return refuse(fmt::format("the module has only {} watchpoints", registers.watchpoints));
    }
    if (dma.lock_selectors != 0 && request.locks.size() > dma.lock_selectors) {
      return refuse(fmt::format("the module can watch only {} locks at a time", dma.lock_selectors));
    }
    for (const std::uint8_t lock : request.locks) {
      if (lock >= dma.locks) return refuse(fmt::format("the module has locks 0 to {}", dma.locks - 1));
    }
    const std::uint32_t line_bytes = 1U << registers.watchpoint_fields.address_shift;
    for (const Watchpoint& watchpoint : request.watchpoints) {
      const std::uint32_t address = watchpoint.byte_address;
      if (address >= memory_bytes) return refuse(fmt::format("the module's addresses end at {:#x}", memory_bytes - 1));
      if (address % line_bytes == 0) continue;
      job_.diagnostics.note(request.written.at, fmt::format("the watchpoint at {:#x} covers the {} bytes from {:#x}",
                                                            address, line_bytes, address - address % line_bytes));
    }
    return true;
  }

  static std::string key_for(Module module, Watchable kind) {
    return fmt::format("tile_based_{}_{}", module == Module::memory ? "aie_memory" : "memory_tile", name_of(kind));
  }

  void note_unarmed(const PlanEntry& entry, Watchable kind) const {
    job_.diagnostics.note(entry.origin, fmt::format("{} will read 'not armed' where {} chooses none", name_of(kind),
                                                    key_for(entry.unit.module, kind)));
  }

  /// Narrows a group event, unless that would leave it no member.
  static void keep_members(PlannedEvent& event, std::uint32_t members) {
    if ((event.group_members.value_or(0) & members) != 0) *event.group_members &= members;
  }

  void fit_to_watchpoints(const PlanEntry& entry, PlannedEvent& event) {
    const std::size_t armed = watch_on(entry.unit, entry.origin).watchpoints.size();
    if (armed == 0) note_unarmed(entry, Watchable::watchpoints);
    keep_members(event, lowest_bits(armed));
  }

  void fit_to_locks(const PlanEntry& entry, PlannedEvent& event) {
    std::vector<std::uint8_t>& locks = watch_on(entry.unit, entry.origin).locks;
    if (!traits_of(generation_).has_counting_locks) {
      std::uint32_t members = 0;
      for (const std::uint8_t lock : locks)
        members |= lowest_bits(events_per_fixed_lock) << events_per_fixed_lock * lock;
      return keep_members(event, members);
    }
    if (locks.empty() && entry.metric_set == "dma_locks") {
      locks = {0, 1, 2, 3, 4, 5, 6, 7};
      job_.diagnostics.note(entry.origin, fmt::format("dma_locks counts locks 0 to 7 where {} chooses no others",
                                                      key_for(Module::memory, Watchable::locks)));
    }
    if (locks.empty()) note_unarmed(entry, Watchable::locks);
    // A selector that is left alone watches lock 0.
    keep_members(event, lowest_bits(events_per_selected_lock * locks.size()));
  }

  ProfilePlan& profile_;
  Generation generation_;
  const Job& job_;
  std::set<std::pair<Unit, Watchable>> counted_;
  std::map<Unit, MemoryWatch> watches_;
};

}  // namespace

void add_watches(ProfilePlan& profile, std::span<const WatchRequest> requests, Locator& locator, const Job& job) {
  std::vector<WatchRequest> ranked(requests.begin(), requests.end());
  std::ranges::stable_sort(ranked, {}, [](const WatchRequest& request) { return request.place.scope; });
  WatchPlanner planner(profile, job);
  for (const WatchRequest& request : ranked) planner.add(request, locator);
  planner.finish();
}

}  // namespace aieutil::plan
