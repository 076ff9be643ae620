#pragma once

#include <algorithm>
#include <numeric>

#include "model/profile_setup.hpp"

namespace aieutil::profile {

/// Which event each counter of a unit has in each turn; turn 0 is as configured. The events queue in a ring. A turn
/// replaces those that have been counted longest, and the others keep their counters. Each round begins one turn
/// further on than the last, so that an application whose period is a round does not always show an event one phase.
class Rotation {
 public:
  explicit Rotation(const CountingUnit& unit)
      : counters_(unit.counters.size()),
        events_(unit.events.size()),
        replaced_(std::min(counters_, events_ - counters_)) {}

  /// A position in `CountingUnit::events`.
  [[nodiscard]] std::size_t slot(std::size_t counter, std::uint64_t turn) const {
    return replaced_ == 0 ? counter : ticket(counter, turn + turn / turns_in_round()) % events_;
  }
  /// Whether the counter was given another event, and zeroed, as the turn began.
  [[nodiscard]] bool is_switched(std::size_t counter, std::uint64_t turn) const {
    return turn != 0 && slot(counter, turn) != slot(counter, turn - 1);
  }
  /// After this many turns every event has been counted for equally long.
  [[nodiscard]] std::size_t turns_in_round() const {
    return replaced_ == 0 ? 1 : events_ / std::gcd(events_, replaced_);
  }

 private:
  /// Events are served in the order of their tickets, and ticket t goes to counter t modulo the number of counters.
  [[nodiscard]] std::uint64_t ticket(std::size_t counter, std::uint64_t turn) const {
    const std::uint64_t oldest = turn * replaced_;
    return oldest + (counter + counters_ - oldest % counters_) % counters_;
  }

  std::size_t counters_;
  std::size_t events_;
  std::size_t replaced_;
};

}  // namespace aieutil::profile
