#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <exception>
#include <optional>
#include <string>

namespace aieutil::host_trace::detail {

/// A thread with a table of descriptors of its own, on which all work with files is done. The application cannot close,
/// replace or inherit those descriptors, and they take none of its numbers. One thread at a time uses it.
class FileThread {
 public:
  FileThread();
  FileThread(const FileThread&) = delete;
  FileThread& operator=(const FileThread&) = delete;

  /// Descriptors do not outlast either call, so close them first. There may be no thread to be had.
  void start();
  void stop();
  [[nodiscard]] bool runs() const { return thread_.has_value(); }
  /// In the child of a fork, which does not have the thread.
  void forget() { thread_.reset(); }

  /// Returns when it is done. While there is no thread, the caller does the work.
  template <typename Work>
  void run(const Work& work) {
    run_task({.call = [](const void* erased) { (*static_cast<const Work*>(erased))(); }, .work = &work});
  }

 private:
  /// One without a call ends the thread.
  struct Task {
    void (*call)(const void* work) = nullptr;
    const void* work = nullptr;
  };

  void run_task(Task task);
  void serve();

  std::optional<pthread_t> thread_;
  sem_t asked_{};
  sem_t done_{};
  Task task_;
  std::exception_ptr failure_;
  std::string complaint_;
};

}  // namespace aieutil::host_trace::detail
