#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "array/compiled_design.hpp"

namespace aieutil::boards {

/// A transaction of format 0.1: what Ryzen AI's firmware does for an application, in a partition of `columns`.
/// Throws `Error` for another array, and for an operation that such a transaction cannot carry.
[[nodiscard]] std::string transaction_bytes(const Geometry& geometry, std::uint8_t columns,
                                            std::span<const compiled::Operation> operations);

}  // namespace aieutil::boards
