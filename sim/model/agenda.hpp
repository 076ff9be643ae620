#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

#include "sim/model/cycle.hpp"

namespace aieutil::sim {

/// The next cycle in which each of a fixed number of things has something to do. It is a tree of minima, so a new time
/// replaces the old one and memory does not grow.
class Agenda {
 public:
  explicit Agenda(std::size_t things = 1) : leaves_(std::bit_ceil(things)), tree_(2 * leaves_, never) {}

  [[nodiscard]] CycleNumber earliest() const { return tree_[1]; }

  void set(std::size_t thing, CycleNumber due) {
    for (std::size_t node = leaves_ + thing; node > 0 && tree_[node] != due; node /= 2) {
      tree_[node] = due;
      due = std::min(due, tree_[node ^ 1]);
    }
  }

  [[nodiscard]] CycleNumber at(std::size_t thing) const { return tree_[leaves_ + thing]; }

  /// The first of the things that are due at `earliest`.
  [[nodiscard]] std::size_t first() const {
    std::size_t node = 1;
    while (node < leaves_) node = 2 * node + (tree_[2 * node] == tree_[node] ? 0 : 1);
    return node - leaves_;
  }

  /// Takes that one off the agenda.
  std::size_t take() {
    const std::size_t thing = first();
    set(thing, never);
    return thing;
  }

 private:
  std::size_t leaves_;
  std::vector<CycleNumber> tree_;
};

}  // namespace aieutil::sim
