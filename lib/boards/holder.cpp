#include "boards/holder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "boards/holder_process.hpp"

namespace aieutil::boards {
namespace {

/// A socket's address has room for about 100 bytes. A longer path is reached through a descriptor of its folder.
class SocketAddress {
 public:
  explicit SocketAddress(std::string path) {
    if (const std::size_t slash = path.rfind('/'); path.size() >= sizeof address_.sun_path && slash != path.npos) {
      folder_ = FileDescriptor(::open(path.substr(0, slash).c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
      path = fmt::format("/proc/self/fd/{}{}", folder_.get(), path.substr(slash));
    }
    path.copy(address_.sun_path, sizeof address_.sun_path - 1);
  }

  [[nodiscard]] SystemResult connect(int socket) const { return result_of(::connect(socket, get(), sizeof address_)); }
  [[nodiscard]] SystemResult bind(int socket) const { return result_of(::bind(socket, get(), sizeof address_)); }

 private:
  [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }

  sockaddr_un address_{.sun_family = AF_UNIX};
  FileDescriptor folder_;
};

FileDescriptor new_socket() { return FileDescriptor(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0)); }

/// Connects `client` before the holder starts, so that a holder whose parent dies first sees that and ends.
SystemResult start_holder(const std::string& path, const SocketAddress& address, int client) {
  const FileDescriptor listener = new_socket();
  if (!listener) return failure(errno);
  ::unlink(path.c_str());
  if (const SystemResult bound = address.bind(listener.get()); !bound) return bound;
  // No one can connect before `listen`, by when the file is private.
  if (::chmod(path.c_str(), 0600) != 0 || ::listen(listener.get(), SOMAXCONN) != 0) return failure(errno);
  const FileDescriptor socket_file(::open(path.c_str(), O_PATH | O_CLOEXEC));
  if (!socket_file) return failure(errno);
  if (const SystemResult connected = address.connect(client); !connected) return connected;
  return spawn_holder(listener.get(), socket_file.get());
}

}  // namespace

SystemResult call_holder(const std::string& socket, const HolderRequest& request, HolderReply& reply) {
  using Action = HolderRequest::Action;
  const SocketAddress address(socket);
  const FileDescriptor client = new_socket();
  if (!client) return failure(errno);
  SystemResult result = address.connect(client.get());
  if (result.error == ENOENT || result.error == ECONNREFUSED) {
    if (request.action != Action::keep) return failure(ENOENT);
    result = start_holder(socket, address, client.get());
  }
  if (!result) return result;
  if (!peer_is_trusted(client.get())) return failure(EPERM);

  FileDescriptor lent;
  result = send_message(client.get(), std::as_bytes(std::span(&request, 1)), request.descriptor);
  if (result) result = receive_message(client.get(), std::as_writable_bytes(std::span(&reply, 1)), lent);
  if (!result) return result;
  if (reply.count > HolderReply::capacity) return failure(EPROTO);
  if (reply.count == 0) ::unlink(socket.c_str());
  if (reply.error != 0) return failure(reply.error);
  return request.action == Action::fetch ? result_of(::fcntl(lent.get(), F_DUPFD_CLOEXEC, 0)) : SystemResult{};
}

}  // namespace aieutil::boards
