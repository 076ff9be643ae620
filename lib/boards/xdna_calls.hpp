#pragma once

#include <memory>

#include "boards/driver_calls.hpp"
#include "boards/xdna_node.hpp"

namespace aieutil::boards {

/// `node` must outlive it.
[[nodiscard]] std::unique_ptr<DriverCalls> xdna_calls(XdnaNode& node, const Geometry& geometry);

}  // namespace aieutil::boards
