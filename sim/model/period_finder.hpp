#pragma once

#include <optional>
#include <vector>

#include "sim/model/dataflow.hpp"

namespace aieutil::sim {

/// Notices that a design's cores and channels repeat themselves, and jumps over the repetitions. The state after a
/// jump is exactly what playing them would have left.
///
/// It holds an earlier moment against each later one, and takes a new one after twice as many as the last time, so it
/// finds any period within a few of its lengths. A moment just after a jump is held against the later ones in
/// the same way, which finds the loop around a loop.
class PeriodFinder {
 public:
  PeriodFinder(TileArray& array, Dataflow& dataflow) : array_(array), dataflow_(dataflow) {}

  /// Call it after each cycle in which the dataflow did something. No jump goes beyond `limit`.
  void look(CycleNumber limit);
  /// Call it when anything from outside has changed the dataflow.
  void forget();

  /// It goes round and round, and no task will ever finish.
  [[nodiscard]] bool is_endless() const { return idle_periods_ >= endless_periods; }
  [[nodiscard]] Cycles skipped() const { return skipped_; }

 private:
  /// More than any loop with a 32-bit count makes.
  static constexpr std::uint64_t endless_periods = std::uint64_t{1} << 34;

  struct Search {
    std::optional<Dataflow::Moment> earlier;
    /// When that is taken.
    CycleNumber due = never;
    std::uint64_t looks = 0;
    std::uint64_t most_looks = 0;
  };

  /// Gives the cycles of the period that it jumped by, or 0.
  [[nodiscard]] std::uint64_t jump(std::size_t level, CycleNumber limit);
  [[nodiscard]] bool search(std::size_t level, CycleNumber limit);
  [[nodiscard]] bool jump(const Dataflow::Moment& earlier, CycleNumber limit);

  TileArray& array_;
  Dataflow& dataflow_;
  /// The first takes its moments from any cycle, and each further one from the landings of the one before.
  std::vector<Search> searches_;
  /// Periods were skipped in which nothing ran out but loops of cores.
  std::uint64_t idle_periods_ = 0;
  /// Work for proofs that led to nothing. Those of outer loops are long, and must not crowd out the others.
  std::uint64_t wasted_on_inner_ = 0;
  std::uint64_t wasted_on_outer_ = 0;
  Cycles skipped_;
};

}  // namespace aieutil::sim
