#pragma once

#include <array>
#include <optional>

#include "analysis/trace/summary/region_sorter.hpp"
#include "analysis/trace/summary/stall_matcher.hpp"

namespace aieutil::trace {

/// Divides a core's time as its stream is decoded. Every burst is counted. Only those that have a marker or belong to
/// a lock stall need a look.
class BudgetKeeper {
 public:
  /// `setup` must outlive the keeper.
  BudgetKeeper(const UnitSetup& setup, Module module, Allowance& allowance);

  /// False if the stream has neither markers nor lock stalls.
  [[nodiscard]] bool is_needed() const { return (markers_ | slots_.lock) != 0; }
  /// What it needs of the frames: the bursts for `look`, and the cycles for `counted`.
  [[nodiscard]] Watch watch() const;
  [[nodiscard]] CountedCycles& counted() { return counted_; }
  /// Due after the burst was counted. It may be any burst. Returns whether it needs the next too.
  [[gnu::always_inline]] bool look(const Burst& burst) {
    if (burst.count == 0) [[unlikely]]
      return true;
    if ((burst.mask & markers_) != 0) {
      stalls_.pass(burst, tail_.locks, [this](std::uint64_t waited) { end_wait(waited); });
      mark(burst.first_high(), burst.mask);
      if (burst.count > 1) [[unlikely]]
        mark_again(Burst(burst));
    } else if ((burst.continued & slots_.lock) != 0) {
      if (!stalls_.goes_on(burst)) stalls_.pass(burst, tail_.locks, [this](std::uint64_t waited) { end_wait(waited); });
      return stalls_.extend(burst, position_ + 1, tail_.locks);
    } else {
      stalls_.pass(burst, tail_.locks, [this](std::uint64_t waited) { end_wait(waited); });
    }
    return stalls_.is_draining();
  }

  /// Each takes the last cycle before or in what it names.
  void run_begins(std::uint64_t after);
  void gap(std::uint64_t last_seen, std::uint64_t last_lost);
  void run_ends(std::uint64_t last_event);

  /// Nothing unless the markers are a core's.
  [[nodiscard]] const RegionSorter* regions() const { return markers_ != 0 ? &regions_ : nullptr; }
  void fill(StreamReport& report) const;

 private:
  struct Parts {
    std::uint64_t region = 0, outside = 0, lost = 0;
    /// Stalls.
    std::uint64_t stream = 0, cascade = 0, memory = 0;
    LockWaits locks;

    /// Adds all of `other`, and leaves that empty.
    void take(Parts& other);
  };
  /// From one marker or loss to the next.
  struct Stretch {
    std::uint64_t length = 0;
    /// Without waits.
    std::uint64_t busy = 0;
    std::uint64_t vector = 0;
    std::uint64_t memory = 0;
  };
  struct GapSum {
    std::uint64_t count = 0, cycles = 0;
  };

  void end_wait(std::uint64_t cycles);
  Stretch end_stretch(std::uint64_t last);
  void mark(std::uint64_t cycle, SlotMask mask);
  void mark_again(const Burst& burst);
  void place_after_loss(const Stretch& stretch, bool inside);
  void begin_anew(std::uint64_t after);
  void commit();
  [[nodiscard]] std::optional<GapPattern> gap_pattern() const;

  /// Of the current stretch: vector instructions, and stalls for a stream, the cascade and memory.
  CountedCycles counted_{};
  CoreSlots slots_;
  SlotMask markers_;
  StallMatcher stalls_;
  RegionSorter regions_;

  /// The cycle before the run, and the one before the current stretch.
  std::uint64_t origin_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t waited_ = 0;
  bool has_begun_ = false;
  /// An event1 has followed the run's first event0.
  bool is_marked_ = false;
  bool inside_ = false;
  /// Set from a loss to the next marker: the busy cycles between that loss and later ones.
  std::optional<std::uint64_t> between_losses_;
  /// Since the last event1; it counts only if another follows.
  Parts tail_;
  Parts marked_runs_;
  Parts unmarked_runs_;
  /// Those that lie before or after a run's budget.
  LockWaits dropped_;
  /// By the number of bits in their length.
  std::array<GapSum, 65> gaps_{};
};

}  // namespace aieutil::trace
