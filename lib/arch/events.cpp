#include "arch/events.hpp"

#include <algorithm>

#include "arch/event_tables.hpp"
#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil {
namespace {

constexpr auto logical_suffixes = std::to_array<std::string_view>({"_CORE", "_MEM", "_MEM_TILE", "_PL"});

/// AMD's driver names these events differently in its tables of numbers, which is where mlir-aie takes its names from.
struct OtherSpelling {
  std::string_view their_ending;
  std::string_view our_ending;
};
constexpr auto other_spellings = std::to_array<OtherSpelling>({{"GROUP_STALL", "GROUP_CORE_STALL"},
                                                               {"GROUP_PROGRAM_FLOW", "GROUP_CORE_PROGRAM_FLOW"},
                                                               {"SRS_OVERFLOW", "SRS_SATURATE"},
                                                               {"UPS_OVERFLOW", "UPS_SATURATE"},
                                                               {"_REL", "_RELEASED"},
                                                               {"_SLAVE_ERROR", "_SLAVE_TILE_ERROR"},
                                                               {"_STALLED_LOCK", "_STALLED_LOCK_ACQUIRE"}});

std::vector<EventTable> build_event_tables() {
  std::vector<EventTable> tables;
  for (const Generation generation : all_generations) {
    const auto rows = by_generation(generation, &event_tables::aie, &event_tables::aie_ml, &event_tables::aie2p,
                                    &event_tables::aie2ps);
    for (const Module module : all_modules) tables.emplace_back(module, rows(module));
  }
  return tables;
}

}  // namespace

EventTable::EventTable(Module module, std::vector<EventInfo> events)
    : module_(module),
      events_(std::move(events)),
      first_counter_(first_named("PERF_CNT")),
      first_combo_(first_named("COMBO_EVENT_")),
      first_broadcast_(first_named("BROADCAST_")),
      first_user_(first_named("USER_EVENT_")),
      first_port_(first_named("PORT_IDLE_")),
      error_group_(first_named("GROUP_ERRORS")) {
  for (const EventInfo& event : events_) {
    if (event.name.find("GROUP_") != std::string_view::npos) groups_.push_back(event.id);
  }
}

EventId EventTable::first_named(std::string_view prefix) const {
  const auto found =
      std::ranges::find_if(events_, [&](const EventInfo& event) { return event.name.starts_with(prefix); });
  return found == events_.end() ? event_none : found->id;
}

const EventInfo* EventTable::find(EventId id) const {
  const auto found = std::ranges::lower_bound(events_, id, {}, &EventInfo::id);
  return found == events_.end() || found->id != id ? nullptr : &*found;
}

const EventInfo* EventTable::find(std::string_view name) const {
  const std::string upper = to_upper(name);
  std::string_view bare = upper;
  // The events of an interface tile's first NoC module have the names that they have where there is only one.
  for (const std::string_view prefix : {"XAIE_EVENT_", "NOC0_"}) {
    if (bare.starts_with(prefix)) bare.remove_prefix(prefix.size());
  }
  const std::string_view suffix = logical_suffixes.at(static_cast<std::size_t>(module_));
  if (bare.ends_with(suffix)) bare.remove_suffix(suffix.size());
  auto found = std::ranges::find(events_, bare, &EventInfo::name);
  for (const auto& [theirs, ours] : other_spellings) {
    if (found != events_.end() || !bare.ends_with(theirs)) continue;
    found = std::ranges::find(events_, std::string(bare.substr(0, bare.size() - theirs.size())).append(ours),
                              &EventInfo::name);
  }
  return found == events_.end() ? nullptr : &*found;
}

const EventInfo* EventTable::find_logical(unsigned logical) const {
  return find_by(events_, logical, &EventInfo::logical);
}

EventId EventTable::id_of(std::string_view name) const {
  const EventInfo* event = find(name);
  if (event == nullptr) {
    throw Error("the {} module has no event {}; {}", aieutil::name_of(module_), quote(name),
                suggest(name, names_of(events_)));
  }
  return event->id;
}

std::string EventTable::name_of(EventId id) const {
  const EventInfo* event = find(id);
  return event == nullptr ? fmt::format("RESERVED_{}", id.value) : std::string(event->name);
}

std::optional<std::uint8_t> EventTable::as_broadcast(EventId id) const {
  if (first_broadcast_ == event_none || id < first_broadcast_ || id > broadcast(15)) return std::nullopt;
  return static_cast<std::uint8_t>(id.value - first_broadcast_.value);
}

std::optional<PortEvent> EventTable::as_port(EventId id) const {
  if (first_port_ == event_none || id < first_port_ || id > port(PortState::tlast, 7)) return std::nullopt;
  const int index = id.value - first_port_.value;
  return PortEvent{.state = static_cast<PortState>(index % 4), .selector = static_cast<std::uint8_t>(index / 4)};
}

std::optional<std::uint8_t> EventTable::group_index(EventId group) const {
  const auto found = std::ranges::find(groups_, group);
  if (found == groups_.end()) return std::nullopt;
  return static_cast<std::uint8_t>(found - groups_.begin());
}

bool EventTable::is_member(const EventInfo& event, EventId group) const {
  const bool second_error_group = module_ == Module::core && group == after(error_group_, 1);
  return event.group != 0 && event.group == (second_error_group ? error_group_ : group).value;
}

std::uint32_t EventTable::group_members(EventId group) const {
  std::uint32_t bits = 0;
  for (const EventInfo& event : events_) {
    if (is_member(event, group)) bits |= 1U << event.bit;
  }
  return bits;
}

const EventTable& events_of(Generation generation, Module module) {
  static const std::vector<EventTable> tables = build_event_tables();
  return tables.at(static_cast<std::size_t>(generation) * all_modules.size() + static_cast<std::size_t>(module));
}

}  // namespace aieutil
