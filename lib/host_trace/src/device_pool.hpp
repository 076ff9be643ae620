#pragma once

#include <aieutil/host_trace/control.hpp>

namespace aieutil::host_trace::detail {

void set_device_wait(DeviceWait wait);
[[nodiscard]] std::uint64_t lost_device_spans();
void forget_lost_device_spans();
/// Counts the spans that were ended but not collected as lost, and frees them: their clock may be gone by now.
void abandon_device_spans();

}  // namespace aieutil::host_trace::detail
