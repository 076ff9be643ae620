// The life of a trace, as the rest of the library and the process's own events drive it.
#pragma once

#include <chrono>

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

}  // namespace aieutil::host_trace::detail
