#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "driver/device_facts.hpp"

namespace aieutil {

/// A resource manager for a device whose kernel has none. It never gives out what is `always_taken`.
class Reservations {
 public:
  /// These two are as in `Device`.
  [[nodiscard]] std::optional<Resource> reserve(const Geometry& geometry, Unit unit, ResourceKind kind);
  [[nodiscard]] std::optional<std::uint8_t> reserve_broadcast(const Geometry& geometry, std::span<const Unit> units);
  /// False if it was not reserved.
  bool free(Resource resource) { return std::erase(held_, resource) != 0; }

  static void saved(auto& self, auto& archive) { archive(self.held_); }

 private:
  [[nodiscard]] bool is_free(const Geometry& geometry, Resource resource) const;
  void hold(Resource resource) { held_.insert(std::lower_bound(held_.begin(), held_.end(), resource), resource); }

  /// In order.
  std::vector<Resource> held_;
};

}  // namespace aieutil
