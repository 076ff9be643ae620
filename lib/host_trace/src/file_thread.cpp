#include "file_thread.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

#include "manners.hpp"

namespace aieutil::host_trace::detail {
namespace {

__thread bool is_file_thread __attribute__((tls_model("initial-exec"))) = false;

/// Before Linux 5.9 this fails and the table stays shared, which `OpenFile` allows for.
void leave_shared_descriptors() {
  // Older headers lack these, which are the same on x86-64 and aarch64.
  constexpr long close_range_call = 436;
  constexpr unsigned close_range_unshare = 2;
  ::syscall(close_range_call, 0U, ~0U, close_range_unshare);
}

}  // namespace

FileThread::FileThread() {
  ::sem_init(&asked_, 0, 0);
  ::sem_init(&done_, 0, 0);
}

void FileThread::start() {
  constexpr auto body = [](void* self) -> void* {
    static_cast<FileThread*>(self)->serve();
    return nullptr;
  };
  if (!thread_) thread_ = start_thread(body, this);
}

void FileThread::stop() {
  if (!thread_) return;
  task_ = {};
  ::sem_post(&asked_);
  ::pthread_join(*thread_, nullptr);
  thread_.reset();
}

void FileThread::run_task(Task task) {
  if (is_file_thread) return task.call(task.work);
  if (!thread_) {
    const QuietWrites quiet;
    return task.call(task.work);
  }
  task_ = task;
  ::sem_post(&asked_);
  wait_for(done_);
  if (!complaint_.empty()) complain(std::exchange(complaint_, {}));
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void FileThread::serve() {
  ::pthread_setname_np(::pthread_self(), "aieutil-file");
  is_file_thread = true;
  keep_complaints_in(complaint_);
  leave_shared_descriptors();
  for (wait_for(asked_); task_.call != nullptr; wait_for(asked_)) {
    try {
      task_.call(task_.work);
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    ::sem_post(&done_);
  }
}

}  // namespace aieutil::host_trace::detail
