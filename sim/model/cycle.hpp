#pragma once

#include <cstdint>

namespace aieutil::sim {

/// Cycles are numbered from 1, so that cycle n is the one that takes a free-running timer to n.
using CycleNumber = std::uint64_t;

constexpr CycleNumber never = UINT64_MAX;
/// Three months at 1250 MHz. Sums of times cannot overflow below it.
constexpr CycleNumber last_cycle = 10'000'000'000'000'000;

}  // namespace aieutil::sim
