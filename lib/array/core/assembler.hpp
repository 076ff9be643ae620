#pragma once

// A tiny assembler, for programs that stand in for a core's own. A line holds one of:
//
//   LABEL:
//   NAME KEY=VALUE...                     An operation of array/core/encodings_*.cpp, in a bundle of its own.
//   acquire ID VALUE, release ID VALUE    48 to 63 are the core's own locks.
//   repeat N ... end, forever ... end     N may be @OFFSET, a word of data memory. At most eight deep.
//   call NAME
//   kernel NAME [marks] [stream] [cascade]    A function that only does what is listed.
//   nops N, mark 0|1, branch_on_data, done
//
// The program ends with `done`; kernels are placed after it. The short forms use r2, r3, p6 and the kept registers.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "arch/geometry.hpp"

namespace aieutil::scalar {

struct CoreCode {
  std::vector<std::uint32_t> words;
  std::map<std::string, std::uint32_t> labels;  ///< Kernels too.
};

/// Lines end at a line break or a semicolon.
[[nodiscard]] CoreCode assemble(Generation generation, std::string_view text);

}  // namespace aieutil::scalar
