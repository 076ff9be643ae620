#include "analysis/trace/summary/region_sorter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace aieutil::trace {
namespace {

/// Regions are alike while their work and their vector instructions are within these factors of a group's means.
constexpr double alike_work = 1.5;
constexpr double alike_vector = 1.25;
/// Added to both sides, so that a few cycles never set short regions apart.
constexpr double negligible_cycles = 16;
/// Every order of the kernels is tried.
constexpr std::size_t most_kernels_told_apart = 6;
/// The named groups must hold this part of all regions.
constexpr double least_named_part = 0.9;

}  // namespace

RegionSorter::RegionSorter(const CoreDesign* core, Allowance& allowance) : core_(core), allowance_(&allowance) {
  if (core != nullptr) kernels_ = core->kernels();
}

[[gnu::always_inline]] inline std::size_t RegionSorter::group_for(Both figures) {
  if (kernels_.size() == 1 && !groups_.empty()) return 0;
  const Both raised = figures + negligible_cycles;
  const Both inverse = 1 / raised;
  const Group* nearest = nullptr;
  double least = HUGE_VAL;
  for (const Group& group : groups_) {
    // The factor between two numbers is the greater of their two quotients.
    const Both above = raised * group.inverse_means;
    const Both below = inverse * group.means;
    const Both factors = above > below ? above : below;
    const double distance = std::max(factors[0], factors[1]);
    if (distance >= least) continue;
    least = distance;
    nearest = &group;
  }
  if (least <= 1 || groups_.size() == most_groups) return static_cast<std::size_t>(nearest - groups_.data());
  groups_.push_back({.lengths = Distribution(*allowance_)});
  return groups_.size() - 1;
}

void RegionSorter::add(const Region& region, std::uint64_t times) {
  // Signed numbers convert more quickly.
  const auto real = [](std::uint64_t number) { return static_cast<double>(static_cast<std::int64_t>(number)); };
  const Both figures{real(region.work), real(region.vector)};
  const std::size_t index = group_for(figures);
  Group& group = groups_[index];
  group.lengths.add(Cycles{region.length}, times);
  group.count += real(times);
  group.sums += figures * real(times);
  const Both alike{alike_work, alike_vector};
  const Both raised_sums = group.sums + negligible_cycles * group.count;
  group.means = raised_sums / (group.count * alike);
  group.inverse_means = group.count / (raised_sums * alike);
  if (previous_) ++groups_[*previous_].followers[index];
  previous_ = index;
}

void RegionSorter::break_off() {
  if (previous_) ++breaks_;
  previous_.reset();
}

/// The groups must be as frequent as their kernels' calls, and follow each other as those do.
bool RegionSorter::fits(const Naming& naming) const {
  std::vector<double> weights(groups_.size());
  std::optional<std::size_t> before;
  for (const KernelCall& call : core_->calls) {
    const auto named =
        std::ranges::find_if(naming, [&](const std::string* name) { return name && *name == call.name; });
    if (named == naming.end()) continue;
    const auto index = static_cast<std::size_t>(named - naming.begin());
    if (!call.weight || (before && before != index && groups_[*before].followers.at(index) == 0)) return false;
    weights[index] += *call.weight;
    before = index;
  }
  double regions = 0;
  for (std::size_t index = 0; index < groups_.size(); ++index) regions += naming[index] ? groups_[index].count : 0;
  const double all_weights = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    const double expected = regions * weights[index] / all_weights;
    const double slack = 1.5 + expected / 5 + std::min(static_cast<double>(breaks_), expected / 2);
    if (naming[index] != nullptr && !(std::abs(groups_[index].count - expected) <= slack)) return false;
  }
  return true;
}

/// A kernel need not mark a region, so any of them may stand behind a group. A group is named only if all the namings
/// that fit agree on it.
std::vector<std::string> RegionSorter::names() const {
  std::vector<std::string> agreed(groups_.size());
  if (kernels_.size() == 1) std::ranges::fill(agreed, kernels_.front());
  if (kernels_.size() > most_kernels_told_apart) return agreed;
  std::vector<std::size_t> by_count(groups_.size());
  std::iota(by_count.begin(), by_count.end(), 0);
  std::ranges::stable_sort(by_count, std::greater{}, [&](std::size_t index) { return groups_[index].count; });
  const auto regions_in_first = [&](std::size_t count) {
    double sum = 0;
    for (const std::size_t index : std::span(by_count).first(count)) sum += groups_[index].count;
    return sum;
  };
  bool found = false;
  for (std::size_t named = std::min(groups_.size(), kernels_.size()); named >= 2 && !found; --named) {
    if (regions_in_first(named) < least_named_part * regions_in_first(groups_.size())) break;
    std::vector<std::size_t> order(kernels_.size());
    std::iota(order.begin(), order.end(), 0);
    for (bool more = true; more; more = std::next_permutation(order.begin(), order.end())) {
      Naming naming(groups_.size());
      for (std::size_t rank = 0; rank < named; ++rank) naming[by_count[rank]] = &kernels_[order[rank]];
      if (!fits(naming)) continue;
      for (const std::size_t index : std::span(by_count).first(named)) {
        agreed[index] = !found || agreed[index] == *naming[index] ? *naming[index] : "";
      }
      found = true;
    }
  }
  return agreed;
}

std::vector<RegionGroup> RegionSorter::groups(bool traces_vector) const {
  const std::vector<std::string> kernel_names = names();
  std::vector<RegionGroup> list;
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    RegionGroup group{.name = kernel_names[index], .durations = groups_[index].lengths.durations()};
    if (traces_vector)
      group.vector_percent = 100 * groups_[index].sums[1] / static_cast<double>(group.durations.total.value);
    list.push_back(std::move(group));
  }
  std::ranges::stable_sort(list, std::greater{}, [](const RegionGroup& group) { return group.durations.total; });
  return list;
}

}  // namespace aieutil::trace
