#include "base/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "base/error.hpp"
#include "base/units.hpp"

namespace aieutil {

void DescriptorOutput::write(std::string_view bytes) {
  constexpr std::size_t capacity = 1 << 16;
  if (buffer_.size() + bytes.size() > capacity) flush();
  if (bytes.size() >= capacity) {
    write_all(descriptor_, bytes, name_);
  } else {
    buffer_ += bytes;
  }
}

void DescriptorOutput::flush() {
  // Emptied first, so that after a failure no part of it is written twice.
  write_all(descriptor_, std::exchange(buffer_, {}), name_);
}

AtomicFile::AtomicFile(const std::string& path, mode_t mode)
    : path_(path), file_(open_destination(mode)), output_(file_.get(), path) {}

FileDescriptor AtomicFile::open_destination(mode_t mode) {
  const std::string action = fmt::format("cannot write {}", path_);
  struct stat existing {};
  const bool exists = ::stat(path_.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    FileDescriptor stream(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    if (!stream) throw system_error(action, errno);
    return stream;
  }
  if (exists) {
    // Renaming would get round the file's permissions, and would replace a link instead of its target.
    if (::access(path_.c_str(), W_OK) != 0) throw system_error(action, errno);
    path_ = std::filesystem::canonical(path_).string();
  }
  const std::string name = fmt::format(".aieutil-{}-{}.tmp", ::getpid(), host_monotonic_time().value);
  const std::string temporary = std::filesystem::path(path_).replace_filename(name).string();
  FileDescriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file) throw system_error(action, errno);
  temporary_ = temporary;
  if (exists) ::fchmod(file.get(), existing.st_mode & 0777);
  return file;
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::commit() {
  output_.flush();
  if (temporary_.empty()) return;
  if (::rename(temporary_.c_str(), path_.c_str()) != 0)
    throw system_error(fmt::format("cannot write {}", path_), errno);
  temporary_.clear();
}

void write_file_atomically(const std::string& path, std::string_view bytes, mode_t mode) {
  AtomicFile file(path, mode);
  file.write(bytes);
  file.commit();
}

}  // namespace aieutil
