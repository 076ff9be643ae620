#include "model/event_kinds.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace aieutil::profile {
namespace {

std::optional<unsigned> digit_after(std::string_view event, std::string_view prefix) {
  if (!event.starts_with(prefix)) return std::nullopt;
  const std::optional<std::uint64_t> digit = parse_unsigned(event.substr(prefix.size(), 1));
  return digit ? std::optional(static_cast<unsigned>(*digit)) : std::nullopt;
}

}  // namespace

std::optional<ArmedBy> armed_by(Generation generation, std::string_view event) {
  if (event == "GROUP_WATCHPOINT") return ArmedBy{.kind = Arming::watchpoint};
  if (const auto index = digit_after(event, "WATCHPOINT_")) return ArmedBy{.kind = Arming::watchpoint, .index = index};
  // The first generation has events for every lock.
  if (generation == Generation::aie) return std::nullopt;
  if (event == "GROUP_LOCK") return ArmedBy{.kind = Arming::lock};
  for (const std::string_view prefix : {"LOCK_SEL", "LOCK_"}) {
    if (const auto index = digit_after(event, prefix)) return ArmedBy{.kind = Arming::lock, .index = index};
  }
  return std::nullopt;
}

std::optional<PortState> port_state_of(std::string_view event) {
  constexpr std::string_view prefix = "PORT_";
  constexpr std::size_t selector_length = 2;
  if (!event.starts_with(prefix) || event.size() < prefix.size() + selector_length) return std::nullopt;
  return enum_from_name<PortState>(
      to_lower(event.substr(prefix.size(), event.size() - prefix.size() - selector_length)));
}

bool shows_work(std::string_view event) {
  return port_state_of(event) == PortState::running || event.starts_with("INSTR_") ||
         event == "GROUP_CORE_PROGRAM_FLOW";
}

bool shows_rest(std::string_view event) {
  return port_state_of(event) == PortState::running || port_state_of(event) == PortState::idle ||
         event == "INSTR_VECTOR";
}

bool is_occurrence(std::string_view event) {
  constexpr auto signs = std::to_array<std::string_view>(
      {"TLAST", "_FINISHED_", "_START_", "INSTR_EVENT_", "INSTR_CALL", "INSTR_RETURN", "USER_EVENT_", "WATCHPOINT",
       "EDGE_DETECTION", "@", "GROUP_LOCK", "LOCK_SEL", "GROUP_ERRORS"});
  return std::ranges::any_of(signs, [&](std::string_view sign) { return event.find(sign) != std::string_view::npos; });
}

}  // namespace aieutil::profile
