#pragma once

#include <map>
#include <string>

#include "arch/field.hpp"
#include "arch/geometry.hpp"

namespace aieutil::configure {

/// The registers that a configuration may write, named after AMD's register reference. A core tile has two modules, so
/// its names say which: "core TRACE_CONTROL0".
class RegisterNames {
 public:
  explicit RegisterNames(const Geometry& geometry);

  /// Empty for any other register.
  [[nodiscard]] std::string of(Tile tile, Offset offset) const;

 private:
  Geometry geometry_;
  std::map<TileKind, std::map<Offset, std::string>> names_;
};

}  // namespace aieutil::configure
