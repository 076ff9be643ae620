#pragma once

#include <array>
#include <vector>

#include "analysis/trace/summary/tally.hpp"

namespace aieutil::trace {

/// Sorts a core's regions into groups that are alike, and names the groups after the kernels that the core calls.
class RegionSorter {
 public:
  static constexpr std::size_t most_groups = 8;

  struct Region {
    std::uint64_t length = 0;
    /// Without its stalls, which depend on other tiles.
    std::uint64_t work = 0;
    std::uint64_t vector = 0;
  };

  /// `core` may be null, and must outlive the sorter.
  RegionSorter(const CoreDesign* core, Allowance& allowance);
  RegionSorter(const RegionSorter&) = delete;
  RegionSorter& operator=(const RegionSorter&) = delete;

  [[gnu::always_inline]] void add(const Region& region, std::uint64_t times = 1) {
    Recent& recent = recent_[(region.work + region.vector) % recent_.size()];
    if (recent.work != region.work || recent.vector != region.vector) [[unlikely]]
      recent = {.work = region.work, .vector = region.vector, .group = group_for(region.work, region.vector)};
    Group& group = *recent.group;
    group.lengths.add(Cycles{region.length}, times);
    group.count += times;
    group.work += region.work * times;
    group.vector += region.vector * times;
    if (previous_ != nullptr) ++previous_->followers[group.index];
    previous_ = &group;
  }
  /// Regions may be missing before the next.
  void break_off();

  /// Of all groups together.
  [[nodiscard]] Durations lengths() const;
  /// Longest total first.
  [[nodiscard]] std::vector<RegionGroup> groups(bool traces_vector) const;

 private:
  struct Group {
    std::size_t index = 0;
    Distribution lengths;
    std::uint64_t count = 0;
    std::uint64_t work = 0;
    std::uint64_t vector = 0;
    /// How often each group came next.
    std::array<std::uint64_t, most_groups> followers{};
  };
  /// A kernel's name for each group, or none.
  using Naming = std::vector<const std::string*>;

  /// A region with the very figures of a recent one joins its group, without a search.
  struct alignas(32) Recent {
    std::uint64_t work = UINT64_MAX;
    std::uint64_t vector = 0;
    Group* group = nullptr;
  };

  [[nodiscard]] Group* group_for(std::uint64_t work, std::uint64_t vector);
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool fits(const Naming& naming) const;

  const CoreDesign* core_;
  std::vector<std::string> kernels_;
  Allowance* allowance_;
  /// It has room for all from the start, so that they stay in place.
  std::vector<Group> groups_;
  std::array<Recent, 32> recent_;
  Group* previous_ = nullptr;
  std::uint64_t breaks_ = 0;
};

}  // namespace aieutil::trace
