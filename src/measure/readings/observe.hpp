#pragma once

#include <optional>
#include <vector>

#include "measure/readings/snapshot.hpp"
#include "model/progress.hpp"

namespace aieutil::diagnosis {

/// Two snapshots. They are `first_wait` apart, unless kernels or data wait and nothing moves: then it watches the
/// ports too, and looks again and again until something moves, or until `long_stillness` has passed.
[[nodiscard]] std::vector<status::ArraySnapshot> observe(Device& device, const Design& design);

}  // namespace aieutil::diagnosis
