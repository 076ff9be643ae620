#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/simulator/simulator.hpp"

namespace aieutil::sim {

/// The kernel's resource manager, which also knows what AMD's driver has taken for errors and ECC scrubbing.
class Simulator::Reservations {
 public:
  explicit Reservations(const Geometry& geometry) : geometry_(geometry) {}

  [[nodiscard]] std::optional<Resource> reserve(Unit unit, ResourceKind kind);
  [[nodiscard]] std::optional<std::uint8_t> reserve_broadcast(std::span<const Unit> units);
  void free(Resource resource);

  static void fields(auto& self, auto& field) { field("held", self.held_); }

 private:
  [[nodiscard]] bool is_free(Resource resource) const;
  void require_unit(Unit unit) const;
  void hold(Resource resource);

  Geometry geometry_;
  /// In order.
  std::vector<Resource> held_;
};

}  // namespace aieutil::sim
