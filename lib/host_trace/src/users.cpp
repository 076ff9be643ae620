#include "users.hpp"

#include <pthread.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "rings.hpp"
#include "session.hpp"

namespace aieutil::host_trace::detail {
namespace {

struct ThreadRole {
  /// Its end will call `thread_ends`.
  bool followed;
  bool is_ours;
  bool has_ended;
};
__thread ThreadRole role __attribute__((tls_model("initial-exec"))){};

pthread_key_t end_key;
constinit std::atomic<bool> following{false};
constinit std::atomic<unsigned> users{0};

void thread_ends(void* /*role*/) {
  retire_own_ring();
  role.followed = false;
  role.has_ended = true;
  if (role.is_ours || --users != 0) return;
  rest_if_alone();
  // From here on, `exit` may be called for a last thread that the library has never seen.
  static constinit std::atomic<bool> registered{false};
  if (!registered.exchange(true)) std::atexit([] { role.has_ended = true; });
}

}  // namespace

bool begin_following_threads() {
  errno = ::pthread_key_create(&end_key, thread_ends);
  following.store(errno == 0);
  return following.load();
}

void end_following_threads() {
  if (following.exchange(false)) ::pthread_key_delete(end_key);
}

void count_as_user() {
  if (role.followed || !following.load()) return;
  role.followed = ::pthread_setspecific(end_key, &role) == 0;
  if (role.followed && !role.is_ours) ++users;
}

void never_count_as_user() { role.is_ours = true; }

bool has_users() { return users.load() != 0; }

void count_as_only_user() {
  users.store(0);
  role = {};
  count_as_user();
}

bool may_start_threads() { return following.load() && role.followed && !role.has_ended; }

}  // namespace aieutil::host_trace::detail
