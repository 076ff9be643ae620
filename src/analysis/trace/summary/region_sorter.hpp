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

  void add(const Region& region, std::uint64_t times = 1);
  /// Regions may be missing before the next.
  void break_off();

  /// Longest total first.
  [[nodiscard]] std::vector<RegionGroup> groups(bool traces_vector) const;

 private:
  /// A figure for the work, and one for the vector instructions.
  using Both [[gnu::vector_size(16)]] = double;
  struct Group {
    Distribution lengths;
    double count = 0;
    Both sums{};
    /// The means, and one over them, each divided by the factor within which regions are alike.
    Both means{};
    Both inverse_means{};
    /// How often each group came next.
    std::array<std::uint64_t, most_groups> followers{};
  };
  /// A kernel's name for each group, or none.
  using Naming = std::vector<const std::string*>;

  [[nodiscard]] std::size_t group_for(Both figures);
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool fits(const Naming& naming) const;

  const CoreDesign* core_;
  std::vector<std::string> kernels_;
  Allowance* allowance_;
  std::vector<Group> groups_;
  std::optional<std::size_t> previous_;
  std::uint64_t breaks_ = 0;
};

}  // namespace aieutil::trace
