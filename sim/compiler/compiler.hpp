#pragma once

#include "sim/model/image.hpp"
#include "sim/workload/workload.hpp"

namespace aieutil::sim {

/// Makes of a workload what a real design is: buffers, locks, descriptors, routes and the compiler's metadata. What
/// does not fit the array is an error that names the field at fault.
[[nodiscard]] Binary compile(const Workload& workload);

}  // namespace aieutil::sim
