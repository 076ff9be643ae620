#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "analysis/trace/trace_report.hpp"

namespace aieutil::trace {

/// The slots of the core's events that a budget draws on; 0 for those that are not traced.
struct CoreSlots {
  SlotMask opens = 0, closes = 0, vector = 0, lock = 0, memory = 0, stream = 0, cascade = 0;
  /// Every PORT_RUNNING.
  SlotMask ports = 0;

  CoreSlots(const UnitSetup& setup, Module module);
  [[nodiscard]] SlotMask markers() const { return opens | closes; }
};

/// Lock stalls, by what they waited for.
struct LockWaits {
  struct Sum {
    std::uint64_t cycles = 0;
    std::uint64_t count = 0;
    /// The cycles of those waits in which the port ran, and the same with the short pauses between its words.
    std::uint64_t running = 0;
    std::uint64_t flowing = 0;
  };
  /// Before these come the ports, by slot. No traced port explains an unmatched stall; a cut one lost its end.
  static constexpr std::size_t unmatched = trace_slots;
  static constexpr std::size_t cut = trace_slots + 1;

  std::array<Sum, trace_slots + 2> sums{};
  /// Bit n: sum n is not empty.
  std::uint32_t causes = 0;

  void add(std::size_t cause, const Sum& sum) {
    Sum& total = sums[cause];
    total.cycles += sum.cycles;
    total.count += sum.count;
    total.running += sum.running;
    total.flowing += sum.flowing;
    causes |= 1U << cause;
  }
  /// Adds all of `other`, and leaves that empty.
  void take(LockWaits& other) {
    for_each_slot(std::exchange(other.causes, 0), [&](unsigned cause) {
      add(cause, other.sums[cause]);
      other.sums[cause] = {};
    });
  }
};

/// Follows a core's lock stalls, and tells from the traced ports what each waited for. It need only be shown the
/// bursts that continue a stall, and those that it asks for.
class StallMatcher {
 public:
  StallMatcher(const UnitSetup& setup, const CoreSlots& slots);

  /// An output still runs after a stall, so the next burst is needed.
  [[nodiscard]] bool is_draining() const { return draining_.has_value(); }
  /// The latest stall has not been seen to end.
  [[nodiscard]] bool is_open() const { return is_open_; }
  /// Its cycles.
  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] std::uint64_t last() const { return last_; }

  [[nodiscard]] bool goes_on(const Burst& burst) const { return last_ == burst.after && is_open_; }
  /// For a burst that is no part of the open stall, and so ends it. If that was a wait, calls `waited(cycles)`, and
  /// files it in `waits` now or soon after.
  template <typename Waited>
  [[gnu::always_inline]] void pass(const Burst& burst, LockWaits& waits, Waited waited) {
    if (std::exchange(is_open_, false) && is_long()) waited(file_wait(false, waits));
    if (draining_) [[unlikely]]
      follow_output(burst.continued, burst.after, burst.last_high(), waits);
  }
  /// For a burst of a stall. If none is open it begins one, but not before `earliest`. Returns whether the next burst
  /// is needed.
  [[gnu::always_inline]] bool extend(const Burst& burst, std::uint64_t earliest, LockWaits& waits) {
    if (!is_open_) {
      is_open_ = true;
      first_ = std::max(burst.after, earliest);
      stall_after_ = burst.after;
      ran_ = 0;
    } else if (draining_) [[unlikely]] {
      follow_output(burst.continued, burst.after, burst.last_high(), waits);
    }
    last_ = burst.last_high();
    if ((burst.mask & port_slots_) == 0) return false;
    note_ports(burst.mask & port_slots_, burst.after);
    return (burst.mask & outputs_) != 0;
  }
  /// Nothing is known after `last_seen`.
  std::uint64_t break_off(std::uint64_t last_seen, LockWaits& waits);
  /// Files the wait that is still undecided.
  void decide(LockWaits& waits) {
    if (draining_) waits.add(draining_->slot, draining_->wait);
    draining_.reset();
  }
  /// Drops it, because it lies before the budget's beginning.
  void forget() { draining_.reset(); }

  /// Gives the sums their names and paces. `run` is the time that was seen of the run that they are part of.
  [[nodiscard]] std::vector<Wait> named(const LockWaits& waits, std::span<const EventFigures> events, Cycles run) const;

 private:
  struct Port {
    CoreLink link;
    /// Within the stall: bit n says that it ran n cycles before `last_high`.
    std::uint32_t history = 0;
    std::uint64_t last_high = 0;
    LockWaits::Sum moved;
  };
  /// A wait that ended while an output ran. It was for that output if the port stops soon.
  struct Draining {
    unsigned slot = 0;
    LockWaits::Sum wait;
    std::uint64_t stall_end = 0;
    std::uint64_t last_high = 0;
  };

  /// Taking or releasing a free lock stalls a core for a cycle or two. A stall this short is no wait, and is too short
  /// to hold the end of a transfer and its lag.
  static constexpr std::uint64_t longest_lock_cost = 10;

  [[nodiscard]] bool is_long() const { return last_ + 1 - first_ > longest_lock_cost; }
  /// For those that ran in the stall's latest burst, which came `after` that cycle.
  void note_ports(SlotMask ports, std::uint64_t after);
  std::uint64_t file_wait(bool cut, LockWaits& waits);
  void follow_output(SlotMask continued, std::uint64_t after, std::uint64_t last, LockWaits& waits);
  [[nodiscard]] Wait by_elimination() const;

  SlotMask outputs_ = 0;
  /// The slots of the ports, each of which watches another channel; and of those that ran in the open stall.
  SlotMask port_slots_ = 0;
  SlotMask ran_ = 0;
  std::array<Port, trace_slots> ports_;
  /// The cycle before the open stall's first burst.
  std::uint64_t stall_after_ = 0;
  /// What the core acquires and no traced port shows.
  std::vector<CoreLink> unwatched_;
  bool is_open_ = false;
  std::uint64_t first_ = 0;
  std::uint64_t last_ = 0;
  std::optional<Draining> draining_;
};

}  // namespace aieutil::trace
