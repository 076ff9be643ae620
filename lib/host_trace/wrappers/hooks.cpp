// An object of its own: the wrappers link only with --wrap, and the rest of the library also links without it.
#include "leaving.hpp"

namespace aieutil::host_trace::detail {

constinit std::atomic<const LeavingHooks*> leaving_hooks{nullptr};

}  // namespace aieutil::host_trace::detail
