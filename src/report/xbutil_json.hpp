#pragma once

#include <string>

#include "base/json.hpp"

namespace aieutil {

/// JSON as xbutil's writer makes it: every value a string, and "" for null and for an empty list or object.
[[nodiscard]] std::string dump_as_xbutil(const Json& json);

}  // namespace aieutil
