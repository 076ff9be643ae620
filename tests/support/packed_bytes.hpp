#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace aieutil::testing {

/// Each number in `width` bytes, lowest first.
[[nodiscard]] inline std::string packed(unsigned width, std::initializer_list<std::uint64_t> numbers) {
  std::string bytes;
  for (const std::uint64_t number : numbers) {
    for (unsigned byte = 0; byte < width; ++byte) bytes += static_cast<char>(number >> (8 * byte));
  }
  return bytes;
}

}  // namespace aieutil::testing
