#include "manners.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>

namespace aieutil::host_trace::detail {
namespace {

constexpr std::array signals_of_a_write{SIGPIPE, SIGXFSZ};

constinit std::atomic<std::uint64_t> standard_error{0};
__thread std::string* kept_complaint __attribute__((tls_model("initial-exec"))) = nullptr;

/// Its device and inode in one number; 0 if it is closed.
std::uint64_t identify_standard_error() {
  struct stat status {};
  return ::fstat(STDERR_FILENO, &status) == 0 ? std::uint64_t{status.st_dev} << 40 ^ status.st_ino : 0;
}

struct Launch {
  void* (*run)(void*);
  void* argument;
  sem_t begun;
};

void* begin_thread(void* erased) {
  Launch& launch = *static_cast<Launch*>(erased);
  const auto run = launch.run;
  void* const argument = launch.argument;
  ::sem_post(&launch.begun);
  return run(argument);
}

}  // namespace

Unnoticed::Unnoticed() : error_(errno) { ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_); }

Unnoticed::~Unnoticed() {
  ::pthread_setcancelstate(cancel_state_, nullptr);
  errno = error_;
}

QuietWrites::QuietWrites() {
  sigset_t blocked;
  ::sigemptyset(&blocked);
  for (const int signal : signals_of_a_write) ::sigaddset(&blocked, signal);
  ::pthread_sigmask(SIG_BLOCK, &blocked, &blocked_before_);
  ::sigpending(&pending_before_);
}

QuietWrites::~QuietWrites() {
  sigset_t ours;
  ::sigemptyset(&ours);
  for (const int signal : signals_of_a_write) {
    if (::sigismember(&pending_before_, signal) == 0) ::sigaddset(&ours, signal);
  }
  constexpr timespec at_once{};
  while (::sigtimedwait(&ours, nullptr, &at_once) > 0) {
  }
  ::pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
}

void wait_for(sem_t& semaphore) {
  while (::sem_wait(&semaphore) != 0) {
  }
}

std::optional<pthread_t> start_thread(void* (*run)(void*), void* argument) {
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread{};
  Launch launch{.run = run, .argument = argument, .begun = {}};
  ::sem_init(&launch.begun, 0, 0);
  const int error = ::pthread_create(&thread, nullptr, begin_thread, &launch);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error == 0) wait_for(launch.begun);
  ::sem_destroy(&launch.begun);
  errno = error;
  return error == 0 ? std::optional(thread) : std::nullopt;
}

void complain(const std::string& message) {
  if (kept_complaint != nullptr) {
    *kept_complaint = message;
    return;
  }
  if (identify_standard_error() != standard_error.load()) return;
  // Not through `stderr`, whose lock the application may hold.
  const std::string line = "aieutil host trace: " + message + '\n';
  const QuietWrites quiet;
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, line.data(), line.size());
}

void remember_standard_error() { standard_error.store(identify_standard_error()); }

void keep_complaints_in(std::string& place) { kept_complaint = &place; }

}  // namespace aieutil::host_trace::detail
