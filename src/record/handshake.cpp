#include "record/handshake.hpp"

#include "aieutil/handshake.h"
#include "base/error.hpp"

namespace aieutil::record {

Handshake::Handshake() {
  sockaddr_un address{.sun_family = AF_UNIX};
  constexpr std::string_view folder_name = "/aieutil-XXXXXX";
  constexpr std::string_view socket_name = "/ready";
  folder_ = scratch_folder();
  // A socket's path is limited to about a hundred bytes.
  if (folder_.size() + folder_name.size() + socket_name.size() >= sizeof address.sun_path) folder_ = "/tmp";
  folder_ += folder_name;
  if (::mkdtemp(folder_.data()) == nullptr)
    throw system_error(fmt::format("cannot create {} (set TMPDIR)", folder_), errno);
  path_ = folder_ + std::string(socket_name);
  path_.copy(address.sun_path, path_.size());
  listener_ = FileDescriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!listener_ || ::bind(listener_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(listener_.get(), SOMAXCONN) != 0) {
    const int cause = errno;
    ::unlink(path_.c_str());
    ::rmdir(folder_.c_str());
    throw system_error(fmt::format("cannot listen on {}", path_), cause);
  }
}

Handshake::~Handshake() {
  ::unlink(path_.c_str());
  ::rmdir(folder_.c_str());
}

std::string Handshake::variable() const { return AIEUTIL_HANDSHAKE_VARIABLE "=" + path_; }

bool Handshake::is_awaited() {
  if (!caller_) caller_ = FileDescriptor(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  return static_cast<bool>(caller_);
}

void Handshake::answer(bool measuring) {
  const char reply = measuring ? 1 : 0;
  ::send(caller_.get(), &reply, 1, MSG_NOSIGNAL);
  caller_ = {};
}

}  // namespace aieutil::record
