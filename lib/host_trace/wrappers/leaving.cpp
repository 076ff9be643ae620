// The calls that end or replace a process without its exit handlers. With the linker's --wrap, which the CMake target
// passes, the application's calls come here first, so that its last events are written.
//
// This is an object of its own, so a program that does not trace takes nothing else from the library.
#include "leaving.hpp"

#include <alloca.h>
#include <unistd.h>

#include <cstdarg>
#include <cstddef>

extern "C" {
[[noreturn]] void __real__exit(int status);
int __real_daemon(int keep_folder, int keep_descriptors);
int __real_execv(const char* path, char* const* arguments);
int __real_execvp(const char* name, char* const* arguments);
int __real_execve(const char* path, char* const* arguments, char* const* variables);
int __real_execvpe(const char* name, char* const* arguments, char* const* variables);
int __real_fexecve(int descriptor, char* const* arguments, char* const* variables);
}

namespace aieutil::host_trace::detail {
namespace {

template <typename... Parameters, typename... Arguments>
int leave_by(int (*call)(Parameters...), Arguments... arguments) {
  const LeavingHooks* const hooks = leaving_hooks.load();
  if (hooks != nullptr) hooks->before();
  const int result = call(arguments...);
  if (hooks != nullptr) hooks->after_failure();
  return result;
}

[[noreturn]] void leave_with(int status) {
  if (const LeavingHooks* const hooks = leaving_hooks.load()) hooks->before();
  __real__exit(status);
}

enum class Variables : bool { own, follow_arguments };

/// For execl and its kin. The list is built on the stack, as the child of a `vfork` must not allocate.
int leave_by_list(decltype(__real_execve)* call, const char* path, const char* first, std::va_list rest,
                  Variables variables) {
  std::va_list counted;
  va_copy(counted, rest);
  std::size_t count = 1;
  for (const char* argument = first; argument != nullptr; argument = va_arg(counted, const char*)) ++count;
  va_end(counted);
  auto** const arguments = static_cast<char**>(alloca(count * sizeof(char*)));
  arguments[0] = const_cast<char*>(first);
  for (std::size_t index = 1; index < count; ++index) arguments[index] = va_arg(rest, char*);
  return leave_by(call, path, arguments, variables == Variables::own ? environ : va_arg(rest, char**));
}

}  // namespace

// Weak, so that an application may wrap any of them itself.
#define AIEUTIL_WRAPPER extern "C" __attribute__((weak, visibility("hidden")))

AIEUTIL_WRAPPER void __wrap__exit(int status) { leave_with(status); }
AIEUTIL_WRAPPER void __wrap__Exit(int status) { leave_with(status); }

AIEUTIL_WRAPPER int __wrap_daemon(int keep_folder, int keep_descriptors) {
  return leave_by(__real_daemon, keep_folder, keep_descriptors);
}

AIEUTIL_WRAPPER int __wrap_execve(const char* path, char* const* arguments, char* const* variables) {
  return leave_by(__real_execve, path, arguments, variables);
}

AIEUTIL_WRAPPER int __wrap_execvpe(const char* name, char* const* arguments, char* const* variables) {
  return leave_by(__real_execvpe, name, arguments, variables);
}

AIEUTIL_WRAPPER int __wrap_fexecve(int descriptor, char* const* arguments, char* const* variables) {
  return leave_by(__real_fexecve, descriptor, arguments, variables);
}

AIEUTIL_WRAPPER int __wrap_execv(const char* path, char* const* arguments) {
  return leave_by(__real_execv, path, arguments);
}

AIEUTIL_WRAPPER int __wrap_execvp(const char* name, char* const* arguments) {
  return leave_by(__real_execvp, name, arguments);
}

#define AIEUTIL_LIST_WRAPPER(wrapper, call, variables)                    \
  AIEUTIL_WRAPPER int wrapper(const char* path, const char* first, ...) { \
    std::va_list rest;                                                    \
    va_start(rest, first);                                                \
    const int result = leave_by_list(call, path, first, rest, variables); \
    va_end(rest);                                                         \
    return result;                                                        \
  }

AIEUTIL_LIST_WRAPPER(__wrap_execl, __real_execve, Variables::own)
AIEUTIL_LIST_WRAPPER(__wrap_execlp, __real_execvpe, Variables::own)
AIEUTIL_LIST_WRAPPER(__wrap_execle, __real_execve, Variables::follow_arguments)

}  // namespace aieutil::host_trace::detail
