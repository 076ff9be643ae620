#pragma once

#include <cerrno>
#include <cstdint>

namespace aieutil::boards {

/// What a system call gives back: a count or a descriptor, or else an error number.
struct SystemResult {
  std::int64_t value = 0;
  int error = 0;

  explicit operator bool() const { return error == 0; }
};

[[nodiscard]] constexpr SystemResult failure(int error) { return {.value = -1, .error = error}; }

/// From the C library's convention.
[[nodiscard]] inline SystemResult result_of(std::int64_t returned) {
  return returned < 0 ? failure(errno) : SystemResult{.value = returned};
}

}  // namespace aieutil::boards
