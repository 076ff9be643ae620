// The life of a trace: its start, its writing thread, forks and its end.
#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <optional>
#include <utility>

#include "device_pool.hpp"
#include "settings.hpp"
#include "writer.hpp"

namespace aieutil::host_trace {
namespace detail {

constinit std::atomic<std::uint8_t> level_limits[channel_count]{};

namespace {

constinit std::atomic<bool> running{false};
constinit std::atomic<std::uint32_t> flush_period_ms{0};
/// True inside a sink or a callback, where taking the lock again would never end.
thread_local bool holds_lock = false;

struct Session {
  /// Held through a start or a stop, which must let go of `mutex` while the thread ends.
  std::mutex life_mutex;
  std::mutex mutex;
  Config config;
  std::unique_ptr<Writer> writer;
  std::optional<pthread_t> thread;
  std::shared_ptr<Sink> sink_for_next_start;
  Callbacks callbacks;
  Statistics final_statistics;
  std::vector<std::pair<Callbacks, std::unique_ptr<Writer>>> inherited;
};

/// Never destroyed: other threads and other destructors may still trace while the program ends.
Session& session() {
  static Session& only = *new Session;
  return only;
}

template <typename Action>
void locked(Action&& action) {
  if (holds_lock) return;
  const std::lock_guard lock(session().mutex);
  holds_lock = true;
  action(session());
  holds_lock = false;
}

void drain(Session& state) {
  if (state.writer) state.writer->drain(state.callbacks);
}

void set_limits(std::uint32_t mask, unsigned limit) {
  for (unsigned channel = 0; channel < channel_count; ++channel) {
    if ((mask & channel_mask(channel)) != 0) level_limits[channel].store(static_cast<std::uint8_t>(limit));
  }
}

void* write_until_stopped(void* /*unused*/) {
  ::pthread_setname_np(::pthread_self(), "aieutil-trace");
  while (running.load()) {
    wait_for_wake(flush_period_ms.load());
    locked(drain);
  }
  return nullptr;
}

/// The thread takes none of the program's signals.
void start_thread(Session& state) {
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const int error = ::pthread_create(&state.thread.emplace(), nullptr, write_until_stopped, nullptr);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error == 0) return;
  state.thread.reset();
  complain(std::string("cannot start a thread: ") + std::strerror(error) +
           "; events are written only by a forced flush and at exit");
}

void end_trace() {
  running.store(false);
  set_limits(all_channels, 0);
  wake_writer();
  if (const std::optional<pthread_t> thread = std::exchange(session().thread, std::nullopt))
    ::pthread_join(*thread, nullptr);
  locked([](Session& state) {
    if (!state.writer) return;
    abandon_device_spans();
    drain(state);
    state.writer->outputs().finish();
    state.final_statistics = state.writer->statistics();
    state.writer.reset();
  });
}

void begin_trace(Session& state, std::unique_ptr<Writer> writer) {
  discard_rings();
  abandon_device_spans();
  forget_lost_device_spans();
  state.writer = std::move(writer);
  state.writer->outputs().set_max_file_bytes(state.config.max_file_bytes);
  running.store(true);
  start_thread(state);
}

void before_fork() {
  if (holds_lock) return;
  session().life_mutex.lock();
  session().mutex.lock();
}

void after_fork() {
  if (holds_lock) return;
  session().mutex.unlock();
  session().life_mutex.unlock();
}

/// The child gets a file of its own, when it has something to write. The parent's sink and callbacks stay the parent's:
/// they are not even destroyed here, since a destructor might write out a copy of what they hold.
void after_fork_in_child() {
  if (holds_lock) return;
  Session& state = session();
  release_all_rings();
  state.thread.reset();
  state.inherited.emplace_back(std::exchange(state.callbacks, {}), std::move(state.writer));
  if (Writer* const parents = state.inherited.back().second.get()) {
    parents->outputs().close_files();
    const std::string& path = state.config.path;
    begin_trace(state,
                std::make_unique<Writer>(path.empty() || path.find("%p") != std::string::npos ? path : path + "-%p"));
  }
  after_fork();
}

bool apply(Session& state, const Config& config) {
  if (!configure_rings(config)) {
    complain(std::string("cannot reserve address space for the buffers: ") + std::strerror(errno));
    return false;
  }
  state.config = config;
  flush_period_ms.store(config.flush_ms);
  set_device_wait(config.device_wait);
  if (state.writer) {
    state.writer->outputs().set_max_file_bytes(config.max_file_bytes);
    wake_writer();
  } else {
    auto writer = std::make_unique<Writer>(config.path);
    if (!writer->outputs().open()) return false;
    writer->outputs().bind(std::move(state.sink_for_next_start));
    begin_trace(state, std::move(writer));
  }
  set_limits(~config.channels, 0);
  set_limits(config.channels, config.level + 1);
  return true;
}

/// Early, so that the program's own constructors can trace, and so that `stop` runs after its destructors.
__attribute__((constructor(200))) void start_if_asked() {
  std::atexit(stop);
  ::pthread_atfork(before_fork, after_fork, after_fork_in_child);
  const char* const path = ::secure_getenv(file::path_variable);
  if (path != nullptr && *path != '\0') start();
}

}  // namespace

// The kernel log's clock stands still during a suspend, as this one does.
void boot_mark(Site& site, const char* name) noexcept {
  if (!running.load(std::memory_order_relaxed)) return;
  const std::uint64_t uptime = monotonic_ns();
  record(label_of(EventKind::boot_mark, Channel(0), site, name), &uptime, {});
}

}  // namespace detail

bool start(const Config& config) {
  const std::optional<Config> effective = detail::holds_lock ? std::nullopt : detail::effective_config(config);
  if (!effective) return false;
  const std::lock_guard life(detail::session().life_mutex);
  if (detail::running.load() && detail::session().config.path != effective->path) detail::end_trace();
  bool started = false;
  detail::locked([&](detail::Session& state) { started = detail::apply(state, *effective); });
  return started;
}

void stop() {
  if (detail::holds_lock) return;
  const std::lock_guard life(detail::session().life_mutex);
  detail::end_trace();
  detail::locked([](detail::Session& state) { state.callbacks.clear(); });
}

void enable(std::uint32_t mask, unsigned level) {
  if (detail::running.load()) detail::set_limits(mask, std::min(level, highest_level) + 1);
}

void disable(std::uint32_t mask) { detail::set_limits(mask, 0); }

void flush(bool force) { force ? detail::locked(detail::drain) : detail::wake_writer(); }

void bind_output(std::shared_ptr<Sink> sink) {
  detail::locked([&](detail::Session& state) {
    detail::drain(state);
    state.writer ? state.writer->outputs().bind(std::move(sink)) : state.sink_for_next_start.swap(sink);
  });
}

void register_callback(std::function<void(const Batch&)> callback) {
  detail::locked([&](detail::Session& state) { state.callbacks.push_back(std::move(callback)); });
}

Statistics statistics() {
  const detail::Session& state = detail::session();
  std::unique_lock lock(detail::session().mutex, std::defer_lock);
  if (!detail::holds_lock) lock.lock();
  return state.writer ? state.writer->statistics() : state.final_statistics;
}

}  // namespace aieutil::host_trace
