// What happens to a process, and what the trace does about each.

#include <pthread.h>

#include <aieutil/host_trace/control.hpp>
#include <atomic>
#include <cstdlib>
#include <cstring>

#include "../wrappers/leaving.hpp"
#include "manners.hpp"
#include "rings.hpp"
#include "run.hpp"
#include "session.hpp"
#include "users.hpp"

namespace aieutil::host_trace::detail {
namespace {

constinit std::atomic<unsigned> loaded_modules{0};
constexpr LeavingHooks hooks_of_session{.before = before_leaving, .after_failure = after_staying};

/// A parent often ends at once, and by a way that is not seen. It waits for no lock here, since a callback may be
/// waiting for one of its own.
void before_fork() {
  if (has_unwritten_events()) ask_for_writing(std::chrono::milliseconds(100));
}

void install_hooks() {
  const Unnoticed unnoticed;
  remember_standard_error();
  join_run();
  prepare_session();
  if (!begin_following_threads()) {
    complain(std::string("cannot follow threads: ") + std::strerror(errno) +
             "; events are written only by a forced flush and at exit");
  }
  count_as_user();
  ::pthread_atfork(before_fork, nullptr, begin_as_child);
  std::at_quick_exit(before_leaving);
  leaving_hooks.store(&hooks_of_session);
}

// Before the module's own constructors and after its destructors, so that those can trace.
__attribute__((constructor(200))) void on_load() { module_loaded(); }
__attribute__((destructor(200))) void on_unload() { module_unloaded(); }

}  // namespace

void hook_into_process() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  ::pthread_once(&once, install_hooks);
}

void module_loaded() {
  if (loaded_modules++ != 0) return;
  hook_into_process();
  const char* const path = ::secure_getenv(file::path_variable);
  if (path != nullptr && *path != '\0') start();
}

void module_unloaded() {
  if (--loaded_modules != 0) return;
  close_session();
  // The code that these lead to may be gone in a moment.
  leaving_hooks.store(nullptr);
  end_following_threads();
}

}  // namespace aieutil::host_trace::detail
