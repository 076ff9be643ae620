#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arch/geometry.hpp"

namespace aieutil {

/// The number that goes into registers. It means something only with a generation and a module.
using EventId = Strong<struct EventIdTag, std::uint8_t>;
constexpr EventId event_none{0};
constexpr EventId event_true{1};

/// Numbered as the Linux drivers number them.
enum class ErrorCategory : std::uint8_t {
  saturation,
  floating_point,
  stream,
  access,
  bus,
  instruction,
  ecc,
  lock,
  dma,
  memory_parity,
  unknown
};
constexpr auto enum_names(ErrorCategory /*tag*/) {
  return std::to_array<std::string_view>({"saturation", "floating_point", "stream_switch", "access", "bus",
                                          "instruction", "ecc", "lock", "dma", "memory_parity", "unknown"});
}

struct EventInfo {
  EventId id;
  std::string_view name;
  /// Its value in `XAie_Events`.
  std::uint16_t logical = 0;
  /// The number of the group event that it feeds, or 0; and its bit in that group's enable register.
  std::uint8_t group = 0;
  std::uint8_t bit = 0;
  /// Set for the errors that AMD's driver treats as fatal and that therefore reach the kernel.
  std::optional<ErrorCategory> category;
  /// Exists only in interface tiles that have a DMA.
  bool needs_dma = false;
};

/// In the order of a port selector's four events.
enum class PortState : std::uint8_t { idle, running, stalled, tlast };
constexpr auto enum_names(PortState /*tag*/) {
  return std::to_array<std::string_view>({"idle", "running", "stalled", "tlast"});
}

struct PortEvent {
  PortState state;
  std::uint8_t selector;
};

/// The events of one module of one generation.
class EventTable {
 public:
  EventTable(Module module, std::vector<EventInfo> events);

  /// In order of id. Empty for the first generation's memory tile, which does not exist.
  [[nodiscard]] std::span<const EventInfo> all() const { return events_; }
  /// Null for a reserved number.
  [[nodiscard]] const EventInfo* find(EventId id) const;
  /// In any case, with or without AMD's "XAIE_EVENT_" prefix and this module's suffix, or as mlir-aie spells it. Null
  /// if unknown.
  [[nodiscard]] const EventInfo* find(std::string_view name) const;
  [[nodiscard]] const EventInfo* find_logical(unsigned logical) const;
  /// For names that the program itself spells out; throws `Error` if the module has no such event.
  [[nodiscard]] EventId id_of(std::string_view name) const;
  /// "RESERVED_54" for a number without a name.
  [[nodiscard]] std::string name_of(EventId id) const;

  /// The events that come in numbered rows. The caller keeps to the module's counts (see `ModuleRegisters`).
  [[nodiscard]] EventId counter(unsigned index) const { return after(first_counter_, index); }
  [[nodiscard]] EventId combo(unsigned index) const { return after(first_combo_, index); }
  [[nodiscard]] EventId edge(unsigned index) const { return after(first_combo_, 4 + index); }
  [[nodiscard]] EventId broadcast(unsigned channel) const { return after(first_broadcast_, channel); }
  [[nodiscard]] EventId user(unsigned index) const { return after(first_user_, index); }
  [[nodiscard]] EventId port(PortState state, unsigned selector) const {
    return after(first_port_, 4 * selector + static_cast<unsigned>(state));
  }
  [[nodiscard]] std::optional<std::uint8_t> as_broadcast(EventId id) const;
  [[nodiscard]] std::optional<PortEvent> as_port(EventId id) const;

  /// The module's group events. The position of one here is that of its enable register.
  [[nodiscard]] std::span<const EventId> groups() const { return groups_; }
  [[nodiscard]] std::optional<std::uint8_t> group_index(EventId group) const;
  /// The core's two error groups have the same members.
  [[nodiscard]] bool is_member(const EventInfo& event, EventId group) const;
  /// The enable bits of all members, which is the register's value after reset.
  [[nodiscard]] std::uint32_t group_members(EventId group) const;
  /// The group that AMD's driver routes to the error interrupt.
  [[nodiscard]] EventId error_group() const { return error_group_; }
  [[nodiscard]] bool is_error(const EventInfo& event) const { return event.group == error_group_.value; }

 private:
  static EventId after(EventId first, unsigned index) {
    return EventId{static_cast<std::uint8_t>(first.value + index)};
  }
  [[nodiscard]] EventId first_named(std::string_view prefix) const;

  Module module_;
  std::vector<EventInfo> events_;
  std::vector<EventId> groups_;
  EventId first_counter_, first_combo_, first_broadcast_, first_user_, first_port_, error_group_;
};

[[nodiscard]] const EventTable& events_of(Generation generation, Module module);

}  // namespace aieutil
