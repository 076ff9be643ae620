#include "base/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>

#include "base/error.hpp"
#include "base/units.hpp"

namespace aieutil {
namespace {

/// The temporary file that is being written. Files are written one at a time.
std::atomic<const char*> unfinished_file = nullptr;

void remove_unfinished_file_and_end(int signal) {
  if (const char* path = unfinished_file) ::unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// A signal that is handled or ignored does not end the program, and is left as it is.
void remove_on_fatal_signals(const char* path) {
  unfinished_file = path;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction present {};
    ::sigaction(signal, nullptr, &present);
    if (present.sa_handler == SIG_DFL) std::signal(signal, remove_unfinished_file_and_end);
  }
}

}  // namespace

bool names_descriptor(const std::string& path) {
  constexpr int most_links = 40;
  std::error_code failure;
  std::filesystem::path place = std::filesystem::absolute(path, failure);
  for (int links = 0; links < most_links && !failure; ++links) {
    const std::filesystem::path folder = std::filesystem::canonical(place.parent_path(), failure);
    if (folder.string().starts_with("/proc/") && folder.filename() == "fd") return true;
    place = folder / std::filesystem::read_symlink(place, failure);
  }
  return false;
}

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
  if (exists && (!S_ISREG(existing.st_mode) || names_descriptor(path_))) {
    FileDescriptor stream(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY));
    if (!stream) throw system_error(action, errno);
    return stream;
  }
  if (exists) {
    // Renaming would get round the file's permissions, and would replace a link instead of its target.
    if (::access(path_.c_str(), W_OK) != 0) throw system_error(action, errno);
    path_ = std::filesystem::canonical(path_).string();
  }
  const std::string name = fmt::format(".aieutil-{}-{}.tmp", ::getpid(), host_monotonic_time().value);
  temporary_ = std::filesystem::path(path_).replace_filename(name).string();
  remove_on_fatal_signals(temporary_.c_str());
  FileDescriptor file(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file) {
    unfinished_file = nullptr;
    throw system_error(action, errno);
  }
  if (exists) ::fchmod(file.get(), existing.st_mode & 0777);
  return file;
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
  unfinished_file = nullptr;
}

void AtomicFile::commit() {
  output_.flush();
  if (temporary_.empty()) return;
  if (::rename(temporary_.c_str(), path_.c_str()) != 0)
    throw system_error(fmt::format("cannot write {}", path_), errno);
  unfinished_file = nullptr;
  temporary_.clear();
}

void write_file_atomically(const std::string& path, std::string_view bytes, mode_t mode) {
  AtomicFile file(path, mode);
  file.write(bytes);
  file.commit();
}

}  // namespace aieutil
