#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "plan/claims.hpp"

namespace aieutil::plan {

/// Where several selectors name the same tile, picks one by XRT's precedence and reports which were overridden.
class Settlement {
 public:
  Settlement(std::span<const Selector> selectors, Locator& locator, const Job& job);
  Settlement(const Settlement&) = delete;
  Settlement& operator=(const Settlement&) = delete;

  /// The claims that won, by unit. Units that ended up `off` are left out.
  [[nodiscard]] const std::map<Unit, std::vector<Claim>>& held() const { return held_; }

 private:
  void add_selector(const Selector& selector, Locator& locator);
  void add_claim(Claim claim);
  [[nodiscard]] bool clash(const Claim& earlier, const Claim& later) const;
  void record_loss(const Claim& loser, const Claim& winner);
  void report_losses() const;
  void pair_dma_sets();
  void pair_with_other_module(const Claim& claim);
  void note_ports_passed_over() const;

  Job job_;
  std::deque<Request> requests_;
  std::map<Unit, std::vector<Claim>> held_;
  /// By loser and winner.
  std::map<std::pair<const Selector*, const Selector*>, std::vector<Tile>> losses_;
};

}  // namespace aieutil::plan
