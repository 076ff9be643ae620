#pragma once

#include <array>
#include <optional>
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

  void add(std::size_t cause, const Sum& sum);
  /// Adds all of `other`, and leaves that empty.
  void take(LockWaits& other);
};

/// Follows a core's lock stalls, and tells from the traced ports what each waited for. It need only be shown the
/// bursts that continue a stall, and all others while it `is_attentive`.
class StallMatcher {
 public:
  StallMatcher(const UnitSetup& setup, const CoreSlots& slots);

  [[nodiscard]] bool is_attentive() const { return draining_ || (stall_ && is_long() && (last_mask_ & outputs_) != 0); }
  /// The first and last cycle of the stall that has not been seen to end.
  [[nodiscard]] std::optional<std::pair<std::uint64_t, std::uint64_t>> open_stall() const { return stall_; }

  /// Each returns the length of the wait that it ended, or 0, and files that wait in `waits` now or soon after.
  /// No stall begins before `earliest`.
  std::uint64_t look(const Burst& burst, std::uint64_t earliest, LockWaits& waits);
  /// A shortcut past `look`, for the leading bursts that only lengthen the open stall. Returns the first that does not.
  std::size_t follow(const Bursts& bursts, BurstRange range);
  /// Nothing is known after `last_seen`.
  std::uint64_t break_off(std::uint64_t last_seen, LockWaits& waits);
  /// Files the wait that is still undecided.
  void decide(LockWaits& waits);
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

  [[nodiscard]] bool is_long() const;
  void extend(SlotMask mask, std::uint64_t after, std::uint64_t last);
  std::uint64_t end_stall(bool cut, LockWaits& waits);
  std::uint64_t file_wait(bool cut, LockWaits& waits);
  void follow_output(const Burst& burst, LockWaits& waits);
  [[nodiscard]] Wait by_elimination() const;

  SlotMask lock_;
  SlotMask markers_;
  SlotMask outputs_ = 0;
  /// The slots of the ports, each of which watches another channel; and of those that ran in the open stall.
  SlotMask port_slots_ = 0;
  SlotMask ran_ = 0;
  std::array<Port, trace_slots> ports_;
  /// The cycle before the open stall's first burst.
  std::uint64_t stall_after_ = 0;
  /// What the core acquires and no traced port shows.
  std::vector<CoreLink> unwatched_;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> stall_;
  SlotMask last_mask_ = 0;
  std::optional<Draining> draining_;
};

}  // namespace aieutil::trace
