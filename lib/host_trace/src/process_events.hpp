#pragma once

namespace aieutil::host_trace::detail {

/// Puts the library's hooks into the process, the first time that it is called.
void hook_into_process();

/// Each program and shared object that links the library calls these as it is loaded and unloaded. Where the dynamic
/// linker makes them share one copy, tracing ends with the last of them.
[[gnu::noinline]] void module_loaded();
[[gnu::noinline]] void module_unloaded();

}  // namespace aieutil::host_trace::detail
