#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>

namespace aieutil::testing {

using FuzzTarget = int (*)(const std::uint8_t* data, std::size_t size);

/// By the names of their files.
[[nodiscard]] inline std::map<std::string_view, FuzzTarget>& fuzz_targets() {
  static std::map<std::string_view, FuzzTarget> targets;
  return targets;
}

}  // namespace aieutil::testing
