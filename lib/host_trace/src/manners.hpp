// Guards that keep the library from disturbing the application: its errno, signals, threads and standard error.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <csignal>
#include <optional>
#include <string>

namespace aieutil::host_trace::detail {

/// While it lives the thread is not cancelled, and afterwards `errno` is what it was.
class Unnoticed {
 public:
  Unnoticed();
  Unnoticed(const Unnoticed&) = delete;
  Unnoticed& operator=(const Unnoticed&) = delete;
  ~Unnoticed();

 private:
  int error_;
  int cancel_state_ = PTHREAD_CANCEL_ENABLE;
};

/// While it lives, a write of this thread that fails raises no SIGPIPE or SIGXFSZ.
class QuietWrites {
 public:
  QuietWrites();
  QuietWrites(const QuietWrites&) = delete;
  QuietWrites& operator=(const QuietWrites&) = delete;
  ~QuietWrites();

 private:
  sigset_t blocked_before_{};
  sigset_t pending_before_{};
};

/// However many signals interrupt it.
void wait_for(sem_t& semaphore);

/// A thread that takes none of the application's signals. Nothing, with `errno` set, if there can be none. It returns
/// once the thread runs: a thread allocates as it starts, and not every allocator survives a fork in the midst of that.
[[nodiscard]] std::optional<pthread_t> start_thread(void* (*run)(void*), void* argument);

/// A line on the standard error. The library never throws at its caller, and never fails in silence.
void complain(const std::string& message);
/// Complaints go only to what descriptor 2 is at this call: a program that closes it may open its own data there.
void remember_standard_error();
/// For a thread that has no standard error: its complaint is put there, for another to make.
void keep_complaints_in(std::string& place);

}  // namespace aieutil::host_trace::detail
