#pragma once

#include "base/json.hpp"

namespace aieutil {

/// JSON as xbutil's writer makes it: every value a string, and "" for null and for an empty list or object.
void write_as_xbutil(const Json& json, Output& output);

}  // namespace aieutil
