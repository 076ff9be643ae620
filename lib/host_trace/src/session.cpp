#include "session.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <thread>
#include <utility>

#include "device_pool.hpp"
#include "manners.hpp"
#include "users.hpp"
#include "writer.hpp"

namespace aieutil::host_trace {
namespace detail {

constinit std::atomic<std::uint8_t> level_limits[channel_count]{};

namespace {

/// A writer that gets no further for this long is stuck, and an `_exit` or exec does not wait for it.
constexpr std::chrono::seconds patience_of_leaver(2);

/// What the child of a fork needs. It is replaced whole and never changed, so a fork at any moment finds it in order.
struct Heritage {
  Config config;
  Destination destination;
};

/// The tracing of one process.
struct Session {
  const pid_t process_id = ::getpid();
  /// Kept, but never used or destroyed: its locks may be held, and a sink's destructor might write out a copy.
  Session* parents = nullptr;

  /// Held through a start or a stop, which must let go of `mutex` while the writing thread ends.
  std::mutex life_mutex;
  std::optional<pthread_t> thread;
  /// The library's threads have been started, so a thread that arrives has nothing to do.
  std::atomic<bool> attended{false};
  /// The writing thread runs and is to go on.
  std::atomic<bool> writing{false};

  std::mutex mutex;
  FileThread file_thread;
  /// In a child, null until its first event.
  std::unique_ptr<Writer> writer;
  std::shared_ptr<Sink> sink_for_next_start;
  Callbacks callbacks;
  Statistics final_statistics;

  /// Requests to the writing thread, and the threads that are between `before_leaving` and `after_staying`.
  std::atomic<std::uint64_t> asked{0};
  std::atomic<std::uint64_t> answered{0};
  std::atomic<unsigned> leavers{0};
};

/// Never destroyed: other threads and other destructors may still trace while the program ends.
constinit std::atomic<Session*> current_session{nullptr};
constinit std::atomic<const Heritage*> heritage{nullptr};
constinit std::atomic<bool> running{false};
constinit std::atomic<std::uint32_t> flush_period_ms{0};
/// True in a sink, a callback, or a signal handler that interrupted the library: taking a lock might never end.
__thread bool inside __attribute__((tls_model("initial-exec"))) = false;

/// Null in the child of a `vfork`, whose memory is its parent's, and of a `_Fork`.
Session* own_session() {
  Session* const session = current_session.load();
  return session != nullptr && session->process_id == ::getpid() ? session : nullptr;
}

template <typename Action>
void without_exceptions(Action&& action) {
  try {
    action();
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  }
}

/// Every way in from the application that takes a lock.
template <typename Action>
void enter(std::mutex Session::*mutex, Action&& action) {
  Session* const session = inside ? nullptr : own_session();
  if (session == nullptr) return;
  const Unnoticed unnoticed;
  inside = true;
  without_exceptions([&] {
    const std::lock_guard lock(session->*mutex);
    action(*session);
  });
  inside = false;
}

void drain(Session& session) {
  if (session.writer) session.writer->drain(session.callbacks);
}

void set_limits(std::uint32_t mask, unsigned limit) {
  for (unsigned channel = 0; channel < channel_count; ++channel) {
    if ((mask & channel_mask(channel)) != 0) level_limits[channel].store(static_cast<std::uint8_t>(limit));
  }
}

/// While a thread leaves, the trace stays finished, whatever others still record.
void write_once(Session& session) {
  const std::uint64_t asked = session.asked.load();
  const std::lock_guard lock(session.mutex);
  if (!session.writing.load()) return;
  if (session.leavers.load() == 0) {
    session.writer->outputs().unseal();
    drain(session);
  } else if (asked != session.answered.load()) {
    session.writer->seal(session.callbacks);
  }
  session.answered.store(asked);
}

void* write_until_stopped(void* erased) {
  Session& session = *static_cast<Session*>(erased);
  ::pthread_setname_np(::pthread_self(), "aieutil-trace");
  never_count_as_user();
  inside = true;
  while (session.writing.load()) {
    wait_for_wake(flush_period_ms.load());
    without_exceptions([&] { write_once(session); });
  }
  return nullptr;
}

/// Both locks are held. A child whose file cannot be made keeps the writer, which counts its events as lost.
bool open_writer(Session& session, const Config& config, Destination destination) {
  if (may_start_threads()) session.file_thread.start();
  session.writer = std::make_unique<Writer>(session.file_thread);
  Outputs& outputs = session.writer->outputs();
  outputs.set_max_file_bytes(config.max_file_bytes);
  if (!outputs.open(std::move(destination))) return false;
  outputs.bind(std::move(session.sink_for_next_start));
  return true;
}

/// Both locks are held, and tracing runs.
void attend(Session& session) {
  if (session.attended.load()) return;
  if (!session.writer) open_writer(session, heritage.load()->config, heritage.load()->destination);
  if (may_start_threads() && !session.file_thread.runs()) {
    session.writer->outputs().close_files();
    session.file_thread.start();
  }
  session.writer->outputs().unseal();
  if (!may_start_threads()) return;
  session.attended.store(true);
  session.writing.store(true);
  session.thread = start_thread(write_until_stopped, &session);
  if (session.thread) return;
  session.writing.store(false);
  complain(std::string("cannot start a thread: ") + std::strerror(errno) +
           "; events are written only by a forced flush and at exit");
}

/// `life_mutex` is held. Marks the trace as finished, does `last` to its outputs, and ends the library's threads.
void seal_and_end_threads(Session& session, void (Outputs::*last)()) {
  {
    const std::lock_guard lock(session.mutex);
    session.attended.store(false);
    session.writing.store(false);
    if (session.writer) {
      without_exceptions([&] { session.writer->seal(session.callbacks); });
      (session.writer->outputs().*last)();
      session.final_statistics = session.writer->statistics();
    }
    session.file_thread.stop();
  }
  wake_writer();
  if (const std::optional<pthread_t> thread = std::exchange(session.thread, std::nullopt))
    ::pthread_join(*thread, nullptr);
}

/// `life_mutex` is held.
void finish_trace(Session& session) {
  set_limits(all_channels, 0);
  if (running.exchange(false)) seal_and_end_threads(session, &Outputs::release);
}

void replace_heritage(const Heritage* next) { delete heritage.exchange(next); }

void end_trace(Session& session) {
  finish_trace(session);
  const std::lock_guard lock(session.mutex);
  session.writer.reset();
  replace_heritage(nullptr);
}

std::string working_folder() {
  std::error_code error;
  const std::string folder = std::filesystem::current_path(error).string();
  return error || folder.ends_with('/') ? folder : folder + '/';
}

/// Both locks are held.
bool begin_trace(Session& session, const Config& config) {
  discard_rings();
  forget_device_spans();
  if (!open_writer(session, config, {.folder = working_folder(), .pattern = config.path})) {
    session.writer->outputs().release();
    session.writer.reset();
    session.file_thread.stop();
    return false;
  }
  replace_heritage(new Heritage{config, session.writer->outputs().destination_of_children()});
  running.store(true);
  return true;
}

/// `life_mutex` is held.
bool apply(Session& session, const Config& config) {
  if (running.load() && heritage.load()->config.path != config.path) end_trace(session);
  const std::lock_guard lock(session.mutex);
  if (!configure_rings(config)) {
    complain(std::string("cannot map memory for the buffers: ") + std::strerror(errno));
    return false;
  }
  count_as_user();
  if (!running.load() && !begin_trace(session, config)) return false;
  replace_heritage(new Heritage{config, heritage.load()->destination});
  flush_period_ms.store(config.flush_ms);
  set_device_wait(config.device_wait);
  if (session.writing.load()) wake_writer();
  attend(session);
  session.writer->outputs().set_max_file_bytes(config.max_file_bytes);
  set_limits(~config.channels, 0);
  set_limits(config.channels, config.level + 1);
  return true;
}

}  // namespace

void prepare_session() { current_session.store(new Session); }

// A thread that arrives counts itself and then looks at `attended`; the last to end clears `attended` and then looks at
// the count. So one of the two sees the other.
void expect_events() {
  count_as_user();
  if (!running.load() || current_session.load()->attended.load()) return;
  enter(&Session::life_mutex, [](Session& session) {
    const std::lock_guard lock(session.mutex);
    if (running.load()) attend(session);
  });
}

void rest_if_alone() {
  enter(&Session::life_mutex, [](Session& session) {
    if (!running.load()) return;
    const bool was_attended = session.attended.exchange(false);
    if (!has_users()) return seal_and_end_threads(session, &Outputs::close_files);
    session.attended.store(was_attended);
  });
}

// It frees nothing of its own, because `exit` may come from a signal handler that has interrupted `malloc`.
void close_session() {
  enter(&Session::life_mutex, [](Session& session) {
    finish_trace(session);
    empty_all_rings();
  });
}

void ask_for_writing(std::chrono::milliseconds patience) {
  using Clock = std::chrono::steady_clock;
  Session* const session = inside ? nullptr : own_session();
  if (session == nullptr) return;
  const Unnoticed unnoticed;
  const std::uint64_t request = ++session->asked;
  wake_writer();
  std::uint64_t blocks = blocks_written();
  Clock::time_point deadline = Clock::now() + patience;
  while (session->writing.load() && session->answered.load() < request && Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    if (const std::uint64_t now = blocks_written(); std::exchange(blocks, now) != now)
      deadline = Clock::now() + patience;
  }
}

void before_leaving() {
  Session* const session = own_session();
  if (session == nullptr) return;
  ++session->leavers;
  ask_for_writing(patience_of_leaver);
}

void after_staying() {
  Session* const session = own_session();
  // The child that `daemon` makes returns through here, and was never leaving.
  if (session == nullptr || session->leavers.load() == 0) return;
  --session->leavers;
  ask_for_writing(patience_of_leaver);
}

// The child starts no thread and makes no file until it records: most children only go on to an exec.
void begin_as_child() {
  const Unnoticed unnoticed;
  Session* const parents = current_session.load();
  if (std::exchange(inside, false)) {
    parents->writing.store(false);
    parents->thread.reset();
    parents->file_thread.forget();
    if (parents->writer) parents->writer->outputs().disown();
  }
  current_session.store(new Session{.parents = parents});
  release_all_rings();
  release_all_device_spans();
  count_as_only_user();
}

void give_up_in_unknown_child() {
  if (running.exchange(false)) heritage.load()->destination.origin->count_another();
  set_limits(all_channels, 0);
}

// The kernel log's clock stands still during a suspend, as this one does.
void boot_mark(Site& site, const char* name) noexcept {
  if (!running.load(std::memory_order_relaxed)) return;
  const std::uint64_t uptime = monotonic_ns();
  record(label_of(EventKind::boot_mark, Channel(0), site, name), &uptime, {});
}

}  // namespace detail

using detail::Session;

bool start(const Config& config) {
  detail::hook_into_process();
  bool started = false;
  detail::enter(&Session::life_mutex, [&](Session& session) {
    detail::remember_standard_error();
    const std::optional<Config> effective = detail::effective_config(config);
    started = effective && detail::apply(session, *effective);
  });
  return started;
}

void stop() {
  detail::enter(&Session::life_mutex, [](Session& session) {
    detail::end_trace(session);
    const std::lock_guard lock(session.mutex);
    session.callbacks.clear();
  });
}

void enable(std::uint32_t mask, unsigned level) {
  if (detail::running.load()) detail::set_limits(mask, std::min(level, highest_level) + 1);
}

void disable(std::uint32_t mask) { detail::set_limits(mask, 0); }

void flush(bool force) {
  if (!force) return detail::wake_writer();
  detail::enter(&Session::mutex, [](Session& session) {
    if (detail::running.load()) detail::drain(session);
  });
}

void bind_output(std::shared_ptr<Sink> sink) {
  detail::hook_into_process();
  detail::enter(&Session::mutex, [&](Session& session) {
    if (!detail::running.load() || !session.writer) return session.sink_for_next_start.swap(sink);
    detail::drain(session);
    session.writer->outputs().bind(std::move(sink));
  });
}

void register_callback(std::function<void(const Batch&)> callback) {
  detail::hook_into_process();
  detail::enter(&Session::mutex, [&](Session& session) { session.callbacks.push_back(std::move(callback)); });
}

Statistics statistics() {
  Statistics found;
  const auto read = [&](const Session& session) {
    found = session.writer ? session.writer->statistics() : session.final_statistics;
  };
  // A sink or a callback has the lock already.
  detail::inside ? read(*detail::current_session.load()) : detail::enter(&Session::mutex, read);
  return found;
}

}  // namespace aieutil::host_trace
