#pragma once

#include <cstddef>
#include <cstdint>

#include "base/error.hpp"
#include "base/source.hpp"

namespace aieutil::testing {

/// Hands a fuzzer's input to `read`. An `Error` is the right answer to bad input; anything else ends the run.
template <typename Read>
int fuzz_reader(const std::uint8_t* data, std::size_t size, Read&& read) {
  try {
    read(memory_source("input", std::string(data, data + size)));
  } catch (const Error&) {
  }
  return 0;
}

}  // namespace aieutil::testing
