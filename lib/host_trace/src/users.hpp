// The application's threads that use the library: the one that loaded it, and any that start a trace or record. The
// library's own threads run only while one of these lives.
#pragma once

namespace aieutil::host_trace::detail {

/// False, with `errno` set, if the ends of threads cannot be followed.
[[nodiscard]] bool begin_following_threads();
void end_following_threads();

void count_as_user();
/// For a thread of the library, on which a callback may record.
void never_count_as_user();
[[nodiscard]] bool has_users();
/// In the child of a fork, which has only the calling thread.
void count_as_only_user();

/// False if the calling thread has ended and only runs destructors. It may be the process's last and inside `exit`; the
/// end of a thread started there would call `exit` a second time.
[[nodiscard]] bool may_start_threads();

}  // namespace aieutil::host_trace::detail
