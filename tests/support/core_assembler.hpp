#pragma once

#include "array/core/assembler.hpp"

namespace aieutil::testing {
using scalar::assemble;
using scalar::CoreCode;
}  // namespace aieutil::testing
