#include "boards/holder_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "boards/holder.hpp"

namespace aieutil::boards {
namespace {

constexpr int patience_ms = 10'000;

/// A message header with room for one descriptor. It points into itself.
struct Envelope {
  explicit Envelope(std::span<const std::byte> message)
      : part{.iov_base = const_cast<std::byte*>(message.data()), .iov_len = message.size()} {
    header.msg_iov = &part;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;

  iovec part;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{};
};

bool becomes_readable(int socket) {
  pollfd waiting{.fd = socket, .events = POLLIN};
  int ready = ::poll(&waiting, 1, patience_ms);
  while (ready < 0 && errno == EINTR) ready = ::poll(&waiting, 1, patience_ms);
  return ready > 0;
}

class BufferTable {
 public:
  [[nodiscard]] bool empty() const { return reply_.count == 0; }

  void serve(int client) {
    HolderRequest request;
    FileDescriptor given;
    if (!peer_is_trusted(client) || !receive_message(client, std::as_writable_bytes(std::span(&request, 1)), given)) {
      return;
    }
    int lent = -1;
    reply_.error = act(request, std::move(given), lent);
    // A client that has gone needs no answer.
    (void)send_message(client, std::as_bytes(std::span(&reply_, 1)), lent);
  }

 private:
  int act(const HolderRequest& request, FileDescriptor given, int& lent) {
    using Action = HolderRequest::Action;
    if (request.action == Action::list) return 0;
    if (request.action == Action::keep) {
      if (!given) return EBADF;
      if (reply_.count == HolderReply::capacity) return EMFILE;
      reply_.buffers[reply_.count] = request.buffer;
      files_[reply_.count++] = std::move(given);
      return 0;
    }
    std::size_t index = 0;
    while (index < reply_.count && reply_.buffers[index].id != request.buffer.id) ++index;
    if (index == reply_.count) return ENOENT;
    if (request.action == Action::fetch) {
      lent = files_[index].get();
      return 0;
    }
    if (request.action != Action::drop) return EINVAL;
    --reply_.count;
    reply_.buffers[index] = reply_.buffers[reply_.count];
    std::swap(files_[index], files_[reply_.count]);
    files_[reply_.count] = FileDescriptor{};
    return 0;
  }

  HolderReply reply_;
  std::array<FileDescriptor, HolderReply::capacity> files_;
};

constexpr int listener_slot = 3;
constexpr int socket_file_slot = 4;

/// Leaves the process with /dev/null for its standard files, the two descriptors in their slots, and nothing else:
/// no partition, no lock, no pipe and no terminal.
void shed_inheritance(int listener, int socket_file) {
  listener = ::fcntl(listener, F_DUPFD, socket_file_slot + 1);
  socket_file = ::fcntl(socket_file, F_DUPFD, socket_file_slot + 1);
  const int nothing = ::open("/dev/null", O_RDWR);
  for (int standard = 0; standard < listener_slot; ++standard) {
    if (::dup2(nothing, standard) < 0) ::close(standard);
  }
  ::dup2(listener, listener_slot);
  ::dup2(socket_file, socket_file_slot);
  constexpr long close_range_call = 436;  // On every architecture, since Linux 5.9.
  if (::syscall(close_range_call, socket_file_slot + 1, ~0U, 0) != 0) {
    const long end = std::clamp(::sysconf(_SC_OPEN_MAX), 1024L, 65536L);
    for (int descriptor = socket_file_slot + 1; descriptor < end; ++descriptor) ::close(descriptor);
  }
  if (::chdir("/") != 0) ::_exit(1);
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  ::prctl(PR_SET_NAME, "aieutil-holder");
}

bool socket_file_remains() {
  struct stat status {};
  return ::fstat(socket_file_slot, &status) == 0 && status.st_nlink != 0;
}

void serve_buffers() {
  BufferTable table;
  do {
    if (!becomes_readable(listener_slot)) continue;
    if (const FileDescriptor client(::accept(listener_slot, nullptr, nullptr)); client) table.serve(client.get());
  } while (!table.empty() && socket_file_remains());
}

}  // namespace

SystemResult send_message(int socket, std::span<const std::byte> message, int descriptor) {
  Envelope envelope(message);
  if (descriptor < 0) {
    envelope.header.msg_controllen = 0;
  } else {
    cmsghdr* const rights = CMSG_FIRSTHDR(&envelope.header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof descriptor);
    std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  }
  return result_of(::sendmsg(socket, &envelope.header, MSG_NOSIGNAL | MSG_DONTWAIT));
}

SystemResult receive_message(int socket, std::span<std::byte> message, FileDescriptor& descriptor) {
  if (!becomes_readable(socket)) return failure(ETIMEDOUT);
  Envelope envelope(message);
  const SystemResult length = result_of(::recvmsg(socket, &envelope.header, MSG_CMSG_CLOEXEC));
  if (!length) return length;
  const cmsghdr* const rights = CMSG_FIRSTHDR(&envelope.header);
  if (rights != nullptr && rights->cmsg_level == SOL_SOCKET && rights->cmsg_type == SCM_RIGHTS) {
    int received = -1;
    std::memcpy(&received, CMSG_DATA(rights), sizeof received);
    descriptor = FileDescriptor(received);
  }
  const bool whole = length.value == std::ssize(message) && (envelope.header.msg_flags & MSG_TRUNC) == 0;
  return whole ? length : failure(EPROTO);
}

bool peer_is_trusted(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && (peer.uid == 0 || peer.uid == ::geteuid());
}

SystemResult spawn_holder(int listener, int socket_file) {
  const pid_t parent = ::fork();
  if (parent < 0) return failure(errno);
  if (parent == 0) {
    // A second fork leaves the holder to init, so that no command has to wait for it.
    ::setsid();
    if (::fork() == 0) {
      shed_inheritance(listener, socket_file);
      serve_buffers();
    }
    ::_exit(0);
  }
  while (::waitpid(parent, nullptr, 0) < 0 && errno == EINTR) {
  }
  return {};
}

}  // namespace aieutil::boards
