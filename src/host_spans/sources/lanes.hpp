#pragma once

#include <functional>
#include <queue>
#include <vector>

#include "timeline/timeline.hpp"

namespace aieutil::host_spans {

/// Spreads spans that may overlap over as few rows as will keep them apart. They must come in order of their begin.
class Lanes {
 public:
  /// The lowest row that is free.
  [[nodiscard]] std::uint32_t place(timeline::Stretch stretch) {
    for (; !taken_.empty() && taken_.top().first <= stretch.begin; taken_.pop()) free_.push(taken_.top().second);
    if (free_.empty()) free_.push(static_cast<std::uint32_t>(taken_.size()));
    const std::uint32_t lane = free_.top();
    free_.pop();
    taken_.emplace(stretch.end, lane);
    return lane;
  }

 private:
  template <typename Item>
  using LowestFirst = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

  LowestFirst<std::pair<timeline::Tick, std::uint32_t>> taken_;
  LowestFirst<std::uint32_t> free_;
};

/// "name", "name 2", "name 3".
[[nodiscard]] inline std::string lane_name(std::string name, std::uint32_t lane) {
  return lane == 0 ? std::move(name) : name + " " + std::to_string(lane + 1);
}

}  // namespace aieutil::host_spans
