#pragma once

#include <cstdint>

namespace aieutil::sim {

/// Cycles are numbered from 1, so that cycle n is the one that takes a free-running timer to n.
using CycleNumber = std::uint64_t;

constexpr CycleNumber never = UINT64_MAX;
/// Nine days at 1250 MHz. Below it no sum of times overflows, nor a time in nanoseconds at the slowest clock.
constexpr CycleNumber last_cycle = 1'000'000'000'000'000;

}  // namespace aieutil::sim
