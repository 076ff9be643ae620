#pragma once

#include "base/json_fwd.hpp"

namespace aieutil {

/// JSON as xbutil's writer makes it: every value a string, and "" for null and for an empty list or object.
void write_as_xbutil(Json json, Output& output);

}  // namespace aieutil
