// The life of a trace, as its settings, the rest of the library and the process's own events drive it.
#pragma once

#include <aieutil/host_trace/control.hpp>
#include <chrono>
#include <optional>

namespace aieutil::host_trace::detail {

/// The calling thread is about to record. In the child of a fork this makes the file, and it starts the library's
/// threads if they do not run.
void expect_events();

/// Once, before any of the others.
void prepare_session();
/// The process ends, or the library is unloaded: finishes the trace for good.
void close_session();
/// No thread that has used the library is left, so its own end too; they would keep the process alive.
void rest_if_alone();

/// Has the writing thread write all that was recorded. It waits only while that makes progress within `patience`, takes
/// no lock and is safe in a signal handler, as the next two are.
void ask_for_writing(std::chrono::milliseconds patience);
/// The process is about to end or be replaced without its exit handlers: marks the trace as finished.
void before_leaving();
/// It did not leave after all.
void after_staying();

/// In the child of a fork.
void begin_as_child();
/// In a child that was made without the handlers of `fork`, where no thread can be started safely: is counted as a
/// missing trace, and turns all channels off.
void give_up_in_unknown_child();

/// `config` with the environment's overrides; nothing, after a complaint, if a setting is wrong.
[[nodiscard]] std::optional<Config> effective_config(Config config);

/// Puts the library's hooks into the process, the first time that it is called.
void hook_into_process();

/// Each program and shared object that links the library calls these as it is loaded and unloaded. Where the dynamic
/// linker makes them share one copy, tracing ends with the last of them.
[[gnu::noinline]] void module_loaded();
[[gnu::noinline]] void module_unloaded();

}  // namespace aieutil::host_trace::detail
