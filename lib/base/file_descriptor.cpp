#include "base/file_descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/error.hpp"

namespace aieutil {

FileDescriptor::~FileDescriptor() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void write_all(int descriptor, std::string_view bytes, std::string_view destination) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0 && errno == EPIPE) throw ClosedPipe("{} was closed", destination);
    if (written < 0) throw system_error(fmt::format("cannot write {}", destination), errno);
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

std::string scratch_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

FileDescriptor open_scratch_file() {
  const std::string folder = scratch_folder();
  std::string path = folder + "/aieutil-XXXXXX";
  FileDescriptor file(::mkostemp(path.data(), O_CLOEXEC));
  if (!file) throw system_error(fmt::format("cannot create a scratch file in {} (set TMPDIR)", folder), errno);
  ::unlink(path.c_str());
  return file;
}

}  // namespace aieutil
