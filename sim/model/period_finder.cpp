#include "sim/model/period_finder.hpp"

namespace aieutil::sim {
namespace {

/// Taking a moment costs about as much as playing this many cycles.
constexpr std::uint64_t fewest_looks = 64;
/// A shorter jump gains less than its proof costs, and hides the longer period that it may be part of.
constexpr std::uint64_t fewest_repeats = 8;
/// Proofs that fail may cost this share of all work, so that a design without periods is played nearly as fast.
constexpr std::uint64_t work_per_wasted_step = 32;
constexpr std::uint64_t longest_proof = 2'000'000;

}  // namespace

void PeriodFinder::forget() {
  searches_.clear();
  idle_periods_ = 0;
}

void PeriodFinder::look(CycleNumber limit) {
  for (std::size_t level = 0; !is_endless() && search(level, limit); ++level) searches_[level] = {};
}

bool PeriodFinder::search(std::size_t level, CycleNumber limit) {
  if (level == searches_.size()) searches_.emplace_back();
  Search& search = searches_[level];
  if (search.earlier && jump(*search.earlier, limit)) return true;
  if (search.most_looks == 0) search.most_looks = level == 0 ? fewest_looks : 1;
  if (++search.looks < search.most_looks) return false;
  search = {.earlier = dataflow_.moment(), .most_looks = 2 * search.most_looks};
  return false;
}

bool PeriodFinder::jump(const Dataflow::Moment& earlier, CycleNumber limit) {
  if (!dataflow_.may_repeat(earlier)) return false;
  Period period(earlier.now, array_.now);
  dataflow_.compare(earlier, period);
  const std::uint64_t steps = period.repeats() < fewest_repeats ? UINT64_MAX : dataflow_.core_steps_since(earlier);
  if (steps > longest_proof || wasted_ > array_.work / work_per_wasted_step) return false;
  const std::uint64_t proven = dataflow_.prove(earlier, period, fewest_repeats);
  array_.work += proven;
  if (!period.is_running_out() && period.repeats() >= endless_periods) {
    idle_periods_ = endless_periods;
    return false;
  }
  period.limit((limit - array_.now) / period.cycles());
  if (period.repeats() < fewest_repeats) {
    wasted_ += proven + 1;
    return false;
  }
  if (!period.is_running_out()) idle_periods_ += period.repeats();
  dataflow_.skip(earlier, period);
  array_.now += period.repeats() * period.cycles();
  skipped_ += Cycles{period.repeats() * period.cycles()};
  return true;
}

}  // namespace aieutil::sim
