#include "sim/model/period_finder.hpp"

namespace aieutil::sim {
namespace {

/// Taking a moment costs about as much as playing this many cycles.
constexpr std::uint64_t fewest_looks = 64;
/// A shorter jump gains less than its proof costs, and hides the longer period that it may be part of.
constexpr std::uint64_t fewest_repeats = 8;
/// Proofs that fail may cost this share of all work, so that a design without periods is played nearly as fast.
constexpr std::uint64_t work_per_wasted_step = 4;
constexpr std::uint64_t most_bundles_in_a_proof = 16'000'000;
/// A loop of so many rounds may stand for "forever". Shorter ones are work, however many of them follow each other.
constexpr std::uint64_t fewest_idle_repeats = 1 << 24;

}  // namespace

void PeriodFinder::forget() {
  searches_.clear();
  idle_periods_ = 0;
}

void PeriodFinder::look(CycleNumber limit) {
  if (is_endless()) return;
  // The outermost first, since it gains most. A jump leaves the moments of the loops within it behind.
  std::size_t level = searches_.size();
  std::uint64_t period = 0;
  while (level > 0 && (period = jump(level - 1, limit)) == 0) --level;
  if (level == searches_.size()) searches_.emplace_back();
  std::fill_n(searches_.begin(), level, Search{});
  Search& search = searches_[level];
  if (search.most_looks == 0) search.most_looks = level == 0 ? fewest_looks : 1;
  // A jump lands anywhere in the last period of its loop. Only what follows that is played in every round.
  if (++search.looks >= search.most_looks) search = {.due = array_.now + period, .most_looks = 2 * search.most_looks};
  for (Search& each : searches_) {
    if (!each.earlier && each.due <= array_.now) each.earlier = dataflow_.moment();
  }
}

std::uint64_t PeriodFinder::jump(std::size_t level, CycleNumber limit) {
  const std::optional<Dataflow::Moment>& earlier = searches_[level].earlier;
  // Until the loop within has been skipped once more, an outer search could only find that one.
  if (level > 0 && searches_[level].looks == 0) return 0;
  std::uint64_t& wasted = level == 0 ? wasted_on_inner_ : wasted_on_outer_;
  if (!earlier || wasted > array_.work / work_per_wasted_step || !dataflow_.may_repeat(*earlier)) return 0;
  Period period(earlier->now, array_.now);
  dataflow_.compare(*earlier, period);
  if (period.repeats() < fewest_repeats) return 0;
  scalar::Effort effort{.fewest_repeats = fewest_repeats, .bundles_left = most_bundles_in_a_proof};
  dataflow_.prove(*earlier, period, effort);
  const std::uint64_t proof_work = 1 + (most_bundles_in_a_proof - effort.bundles_left) / bundles_per_work;
  array_.work += proof_work;
  const bool is_idle = !period.is_running_out() && period.repeats() >= fewest_idle_repeats;
  if (is_idle && period.repeats() >= endless_periods) {
    idle_periods_ = endless_periods;
    return 0;
  }
  period.limit((limit - array_.now) / period.cycles());
  if (period.repeats() < fewest_repeats) {
    wasted += proof_work;
    return 0;
  }
  if (is_idle) idle_periods_ += period.repeats();
  dataflow_.skip(*earlier, period);
  // The cores go through their proofs again, and play the last period.
  array_.work += 3 * proof_work / 2;
  array_.now += period.repeats() * period.cycles();
  skipped_ += Cycles{period.repeats() * period.cycles()};
  return period.cycles();
}

}  // namespace aieutil::sim
