#include "analysis/trace/summary/region_sorter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/lists.hpp"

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

double real(std::uint64_t number) { return static_cast<double>(number); }

double factor_between(double one, double other) {
  return (std::max(one, other) + negligible_cycles) / (std::min(one, other) + negligible_cycles);
}

}  // namespace

RegionSorter::RegionSorter(const CoreDesign* core, Allowance& allowance) : core_(core), allowance_(&allowance) {
  if (core != nullptr) kernels_ = core->kernels();
}

RegionSorter::Group* RegionSorter::group_for(std::uint64_t work, std::uint64_t vector) {
  if (kernels_.size() == 1 && !groups_.empty()) return groups_.data();
  std::size_t nearest = 0;
  double least = HUGE_VAL;
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    const Group& group = groups_[index];
    const double distance =
        std::max(factor_between(real(work), real(group.work) / real(group.count)) / alike_work,
                 factor_between(real(vector), real(group.vector) / real(group.count)) / alike_vector);
    if (distance >= least) continue;
    least = distance;
    nearest = index;
  }
  if (least <= 1 || groups_.size() == most_groups) return &groups_[nearest];
  groups_.reserve(most_groups);
  groups_.push_back({.index = groups_.size(), .lengths = Distribution(*allowance_)});
  return &groups_.back();
}

Durations RegionSorter::lengths() const {
  return Distribution::durations_of(transformed(groups_, [](const Group& group) { return &group.lengths; }));
}

void RegionSorter::break_off() {
  if (previous_ != nullptr) ++breaks_;
  previous_ = nullptr;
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
  for (std::size_t index = 0; index < groups_.size(); ++index)
    regions += naming[index] ? real(groups_[index].count) : 0;
  const double all_weights = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    const double expected = regions * weights[index] / all_weights;
    const double slack = 1.5 + expected / 5 + std::min(static_cast<double>(breaks_), expected / 2);
    if (naming[index] != nullptr && !(std::abs(real(groups_[index].count) - expected) <= slack)) return false;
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
    for (const std::size_t index : std::span(by_count).first(count)) sum += real(groups_[index].count);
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
      group.vector_percent = 100 * real(groups_[index].vector) / static_cast<double>(group.durations.total.value);
    list.push_back(std::move(group));
  }
  std::ranges::stable_sort(list, std::greater{}, [](const RegionGroup& group) { return group.durations.total; });
  return list;
}

}  // namespace aieutil::trace
