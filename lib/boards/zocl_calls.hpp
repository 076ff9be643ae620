#pragma once

#include <memory>

#include "boards/driver_calls.hpp"
#include "boards/drm.hpp"
#include "boards/versal_sysfs.hpp"

namespace aieutil::boards {

/// `sysfs` must outlive it.
[[nodiscard]] std::unique_ptr<DriverCalls> zocl_calls(const VersalSysfs& sysfs, DriverVersion version,
                                                      SectionFinder find_section);

}  // namespace aieutil::boards
