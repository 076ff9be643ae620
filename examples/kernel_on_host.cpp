// Runs the stamped kernel on the host, where a cycle is a nanosecond, and writes its stamp buffer to the output.
//
//   ./kernel_on_host > stamps.bin && aieutil examine -i stamps.bin --names stamp_names.txt --clock 1000
#include <array>
#include <chrono>
#include <cstdio>

#include "stamped_kernel.hpp"

uint64_t host_cycles() {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<uint64_t>(now.count());
}

int main() {
  alignas(16) std::array<char, 1024> stamps{};
  AIEUTIL_STAMP_OPEN(stamps.data(), stamps.size());
  for (int block = 0; block < 10; ++block) {
    std::array<int32_t, block_samples> samples{};
    samples.fill(block);
    scale_and_integrate(samples.data(), 3, stamps.data());
  }
  return std::fwrite(stamps.data(), stamps.size(), 1, stdout) == 1 ? 0 : 1;
}
