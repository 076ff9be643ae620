#pragma once

#include <cstdint>
#include <vector>

#include "aieutil/xaie.h"
#include "base/json_field.hpp"

namespace aieutil::oracle {

struct CallResult {
  AieRC code = XAIE_OK;
  std::vector<std::uint64_t> out;
};

/// Makes the call that one line of an oracle file describes, through the C header.
[[nodiscard]] CallResult make_call(XAie_DevInst* device, const JsonField& line);

/// A JSON number, or a string that holds one.
[[nodiscard]] std::uint64_t number_in(const JsonField& field);

}  // namespace aieutil::oracle
