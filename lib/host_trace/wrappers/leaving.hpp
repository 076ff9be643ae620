#pragma once

#include <atomic>

namespace aieutil::host_trace::detail {

struct LeavingHooks {
  void (*before)();
  void (*after_failure)();
};

/// Null while the rest of the library is not there.
extern std::atomic<const LeavingHooks*> leaving_hooks;

}  // namespace aieutil::host_trace::detail
