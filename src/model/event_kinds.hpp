#pragma once

// What an event's name says about it. Names are alike in all generations and modules, and numbers are not.

#include <optional>
#include <string_view>

#include "arch/events.hpp"

namespace aieutil::profile {

/// What must be chosen before an event counts anything of interest.
enum class Arming : std::uint8_t { watchpoint, lock };

struct ArmedBy {
  Arming kind = Arming::watchpoint;
  /// The watchpoint or lock selector; nothing for their group.
  std::optional<unsigned> index;
};

[[nodiscard]] std::optional<ArmedBy> armed_by(Generation generation, std::string_view event);
[[nodiscard]] std::optional<PortState> port_state_of(std::string_view event);
/// True for an event that is high only while work is done. A stall or an idle port also lasts after the work has ended.
[[nodiscard]] bool shows_work(std::string_view event);
/// True for an event from which it can be told that no work is done. An absence of stalls does not tell that.
[[nodiscard]] bool shows_rest(std::string_view event);
/// True for an event that is high for one cycle each time something happens, so that its count is no length of time.
[[nodiscard]] bool is_occurrence(std::string_view event);

}  // namespace aieutil::profile
