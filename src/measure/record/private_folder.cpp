#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "base/error.hpp"
#include "measure/record/application.hpp"

namespace aieutil::record {

PrivateFolder::PrivateFolder() {
  constexpr std::string_view name = "/aieutil-XXXXXX";
  constexpr std::size_t longest_entry = 16;
  std::error_code no_current_folder;
  path_ = std::filesystem::absolute(scratch_folder(), no_current_folder);
  // A socket's path is limited to about a hundred bytes, and one in $LD_PRELOAD ends at a blank or a colon.
  if (path_.empty() || path_.size() + name.size() + longest_entry >= sizeof sockaddr_un::sun_path ||
      path_.find_first_of(" :") != std::string::npos)
    path_ = "/tmp";
  path_ += name;
  if (::mkdtemp(path_.data()) == nullptr)
    throw system_error(fmt::format("cannot create {} (set TMPDIR)", path_), errno);
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string PrivateFolder::path_of(std::string_view name) const { return fmt::format("{}/{}", path_, name); }

Listener::Listener(std::string path, int type)
    : path_(std::move(path)), socket_(::socket(AF_UNIX, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path_.copy(address.sun_path, sizeof address.sun_path - 1);
  if (!socket_ || ::bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(socket_.get(), SOMAXCONN) != 0)
    throw system_error(fmt::format("cannot listen on {}", path_), errno);
}

Listener::~Listener() { ::unlink(path_.c_str()); }

FileDescriptor Listener::accept() const {
  return FileDescriptor(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
}

}  // namespace aieutil::record
