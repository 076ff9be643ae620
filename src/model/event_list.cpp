#include "model/event_list.hpp"

#include "arch/event_meaning.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::plan {
namespace {

/// The memory, stream, cascade and lock stalls. With all its members the group is on whenever the core is active.
constexpr std::uint32_t core_stall_members = 0xF;

/// `s2mm1` or `master_north2`, in lower case.
std::optional<SwitchPort> parse_port(std::string_view text, Generation generation, TileKind kind) {
  const std::size_t digits = text.find_last_not_of("0123456789") + 1;
  const std::optional<std::uint64_t> number = parse_unsigned(text.substr(digits));
  if (!number || *number > UINT8_MAX) return std::nullopt;
  const auto index = static_cast<std::uint8_t>(*number);
  const std::vector<std::string_view> words = split(text.substr(0, digits), '_');
  if (const auto direction = enum_from_name<DmaDirection>(words.front()); direction && words.size() == 1) {
    if (index >= dma_of(generation, kind).channels) return std::nullopt;
    return port_of(generation, kind, {.direction = *direction, .number = index});
  }
  const std::optional<PortRole> role = enum_from_name<PortRole>(words.front());
  const std::optional<PortKind> side = enum_from_name<PortKind>(to_upper(words.back()));
  if (words.size() != 2 || !role || !side) return std::nullopt;
  const SwitchPort port{.role = *role, .kind = *side, .number = index};
  return switch_of(generation, kind).index_of(port) ? std::optional(port) : std::nullopt;
}

void qualify(ListedEvent& listed, const std::string& qualifier, Generation generation) {
  PlannedEvent& event = listed.event;
  const EventTable& table = events_of(generation, event.source);
  if ((qualifier == "rise" || qualifier == "fall") && listed.needs != Needs::port) {
    if (registers_of(generation, event.source).edge_detectors == 0)
      throw Error("the first generation detects no edges");
    event.edge = EdgeInput{.event = std::exchange(event.id, table.edge(0)), .rising = qualifier == "rise"};
  } else if (listed.needs == Needs::port) {
    event.port = parse_port(qualifier, generation, tile_kind_of(event.source));
    if (!event.port)
      throw Error("the tile has no port {}; write one as s2mm0, mm2s1 or master_north2", quote(qualifier));
    listed.needs = Needs::nothing;
  } else if (event.group_members) {
    const std::optional<std::uint64_t> members = parse_unsigned(qualifier);
    const std::uint32_t all = table.group_members(event.id);
    if (!members || *members == 0 || (*members & ~std::uint64_t{all}) != 0) {
      throw Error("expected a mask of members within {:#x}, found {}", all, quote(qualifier));
    }
    event.group_members = static_cast<std::uint32_t>(*members);
  } else {
    throw Error("expected @rise or @fall after {}, found {}", table.name_of(event.id), quote("@" + qualifier));
  }
}

ListedEvent describe_event(const EventInfo& info, Module module, const EventTable& table) {
  const EventMeaning meaning = meaning_of(info.name);
  ListedEvent listed{.event = {.source = module, .id = info.id}};
  listed.dma = meaning.dma;
  if (const std::optional<PortEvent> port = table.as_port(info.id)) {
    listed.needs = Needs::port;
    listed.position = port->selector;
  } else if (meaning.is_selected) {
    listed.needs = Needs::selection;
    listed.position = static_cast<std::uint8_t>(*meaning.index);
  } else if (meaning.kind == EventKind::any_stall) {
    listed.event.group_members = core_stall_members;
  } else if (table.group_members(info.id) != 0 && meaning.kind != EventKind::error_group) {
    // An error group is left as it is, because it also decides which errors reach the kernel.
    listed.event.group_members = table.group_members(info.id);
  }
  return listed;
}

}  // namespace

std::vector<std::string_view> split_event_list(std::string_view list) {
  std::vector<std::string_view> words;
  for (const std::string_view part : split(list, ',')) {
    for (const std::string_view word : split(part, '+')) {
      if (!word.empty()) words.push_back(word);
    }
  }
  return words;
}

std::optional<ListedEvent> parse_event(std::string_view word, Generation generation, std::span<const Module> modules) {
  const std::size_t mark = word.find('@');
  std::string name = to_upper(word.substr(0, mark));
  const std::size_t placeholder = name.find("_N_");
  if (placeholder != std::string::npos) name[placeholder + 1] = '0';
  for (const Module module : modules) {
    const EventTable& table = events_of(generation, module);
    const EventInfo* info = table.find(name);
    if (info == nullptr) continue;
    ListedEvent listed = describe_event(*info, module, table);
    if (placeholder != std::string::npos) {
      if (!listed.dma) return std::nullopt;
      listed.needs = Needs::channel_number;
    }
    if (mark != std::string_view::npos) qualify(listed, to_lower(word.substr(mark + 1)), generation);
    return listed;
  }
  return std::nullopt;
}

std::string watched_name(const PlannedEvent& event, Generation generation) {
  return events_of(generation, event.source).name_of(event.edge ? event.edge->event : event.id);
}

std::string written_name(const PlannedEvent& event, Generation generation) {
  return watched_name(event, generation) + (!event.edge ? "" : event.edge->rising ? "@rise" : "@fall");
}

void number_edges(std::span<ListedEvent> events, Generation generation) {
  unsigned detector = 0;
  for (ListedEvent& listed : events) {
    if (listed.event.edge) listed.event.id = events_of(generation, listed.event.source).edge(detector++ % 2);
  }
}

}  // namespace aieutil::plan
