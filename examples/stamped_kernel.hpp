#pragma once

#include <stdint.h>

// Without an AI Engine's cycle counter, stamps take this one.
#if !defined(__chess__) && !defined(__AIENGINE__)
uint64_t host_cycles();
#define AIEUTIL_STAMP_CYCLES() host_cycles()
#endif

#include <aieutil/kernel_stamps.hpp>

constexpr unsigned block_samples = 256;

/// Scales a block of samples and sums them up in place. `stamps` is a buffer that AIEUTIL_STAMP_OPEN has prepared.
void scale_and_integrate(int32_t* samples, int32_t gain, void* stamps);
