#pragma once

#include <functional>
#include <map>
#include <queue>
#include <vector>

#include "analysis/timeline/timeline.hpp"

namespace aieutil::host_spans {

/// Spreads spans that may overlap over as few rows as will keep them apart, if they come in order of their begin.
/// One that comes late gets a row among the other late ones.
class Lanes {
 public:
  /// The lowest row that is free.
  [[nodiscard]] std::uint32_t place(timeline::Stretch stretch) {
    if (stretch.begin < now_) return place_late(stretch);
    now_ = stretch.begin;
    for (; !taken_.empty() && taken_.top().first <= stretch.begin; taken_.pop()) free_.push(taken_.top().second);
    if (free_.empty()) free_.push(count_++);
    const std::uint32_t lane = free_.top();
    free_.pop();
    taken_.emplace(stretch.end, lane);
    return lane;
  }

 private:
  template <typename Item>
  using LowestFirst = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

  /// The row that was free last before it.
  std::uint32_t place_late(timeline::Stretch stretch) {
    const auto busy = late_.upper_bound(stretch.begin);
    const std::uint32_t lane = busy == late_.begin() ? count_++ : late_.extract(std::prev(busy)).mapped();
    late_.emplace(stretch.end, lane);
    return lane;
  }

  timeline::Tick now_{INT64_MIN};
  std::uint32_t count_ = 0;
  /// By the end of their last span.
  std::multimap<timeline::Tick, std::uint32_t> late_;
  LowestFirst<std::pair<timeline::Tick, std::uint32_t>> taken_;
  LowestFirst<std::uint32_t> free_;
};

/// "name", "name 2", "name 3".
[[nodiscard]] inline std::string lane_name(std::string name, std::uint32_t lane) {
  return lane == 0 ? std::move(name) : name + " " + std::to_string(lane + 1);
}

}  // namespace aieutil::host_spans
