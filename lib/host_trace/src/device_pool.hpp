#pragma once

#include <aieutil/host_trace/control.hpp>

namespace aieutil::host_trace::detail {

void set_device_wait(DeviceWait wait);
[[nodiscard]] std::uint64_t lost_device_spans();
/// Of this trace: those that are open or not yet collected, and would be lost if it ended now.
[[nodiscard]] std::uint64_t unfinished_device_spans();
/// For a new trace: forgets the losses, and frees the spans that were never collected, whose clock may be gone by now.
void forget_device_spans();
/// In the child of a fork: all spans are the parent's.
void release_all_device_spans();

}  // namespace aieutil::host_trace::detail
