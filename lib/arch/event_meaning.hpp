#pragma once

// What an event means. It goes by the name, which is alike in all generations and modules, and which is all that some
// files give.

#include <optional>
#include <string_view>

#include "arch/dma.hpp"
#include "arch/events.hpp"

namespace aieutil {

enum class EventKind : std::uint8_t {
  other,
  // A core's state. `any_stall` is the group of them, and `other_stall` comes from ECC.
  active,
  any_stall,
  lock_stall,
  memory_stall,
  stream_stall,
  cascade_stall,
  other_stall,
  // Its instructions. `event0()` and `event1()` frame a region.
  region_begin,
  region_end,
  call,
  call_return,
  vector,
  other_instruction,
  any_instruction,
  // The lock and watchpoint events, each kind with its group event.
  lock,
  watchpoint,
  error_group,
};

struct EventMeaning {
  EventKind kind = EventKind::other;
  /// It is high for one cycle each time something happens, so its count is no length of time.
  bool is_occurrence = false;
  std::optional<PortState> port;
  std::optional<DmaDirection> dma;
  /// Of a DMA event: `index` is not a channel, but one of a memory tile's two selectors.
  bool is_selected = false;
  /// Which channel, selector, lock or watchpoint. Nothing for a group.
  std::optional<unsigned> index;

  [[nodiscard]] bool is_stall() const { return kind >= EventKind::any_stall && kind <= EventKind::other_stall; }
  /// A stall in which the core waits for another stage.
  [[nodiscard]] bool is_wait() const {
    return kind == EventKind::lock_stall || kind == EventKind::stream_stall || kind == EventKind::cascade_stall;
  }
  [[nodiscard]] bool is_instruction() const {
    return kind >= EventKind::region_begin && kind <= EventKind::other_instruction;
  }
  /// It is high only while work is done. A stall or an idle port also lasts after the work has ended.
  [[nodiscard]] bool shows_work() const {
    return port == PortState::running || is_instruction() || kind == EventKind::any_instruction;
  }
  /// A count of 0 proves that no work was done. A count of 0 stalls would not prove that.
  [[nodiscard]] bool shows_rest() const {
    return port == PortState::running || port == PortState::idle || kind == EventKind::vector;
  }
  /// It counts nothing of interest until an address or a lock has been chosen.
  [[nodiscard]] bool needs_arming(Generation generation) const {
    return kind == EventKind::watchpoint || (kind == EventKind::lock && traits_of(generation).has_counting_locks);
  }
};

/// In any case. Also takes "NAME@rise" and "NAME until NAME", which do not mean what NAME does.
[[nodiscard]] EventMeaning meaning_of(std::string_view name);
/// The name of a kind that is one event, such as "LOCK_STALL".
[[nodiscard]] std::string_view event_of(EventKind kind);

}  // namespace aieutil
