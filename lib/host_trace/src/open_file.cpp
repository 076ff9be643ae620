// The calls go straight to the kernel. ThreadSanitizer and preloaded libraries follow descriptors by their numbers, and
// would take those of the file thread for the application's.
#include "open_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

namespace aieutil::host_trace::detail {
namespace {

/// Where the table is shared, the low numbers are those that an application closes and expects to get again.
int open_out_of_the_way(const std::string& path, int flags) {
  const long opened = ::syscall(SYS_openat, AT_FDCWD, path.c_str(), flags | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
  if (opened < 0) return -1;
  for (const long lowest : {256, STDERR_FILENO + 1}) {
    const long moved = ::syscall(SYS_fcntl, opened, F_DUPFD_CLOEXEC, lowest);
    if (moved < 0) continue;
    ::syscall(SYS_close, opened);
    return static_cast<int>(moved);
  }
  return static_cast<int>(opened);
}

}  // namespace

OpenFile::OpenFile(std::string path) : path_(std::move(path)) {
  struct stat status {};
  regular_ = ::stat(path_.c_str(), &status) != 0 || S_ISREG(status.st_mode);
  descriptor_ = open_out_of_the_way(path_, regular_ ? O_RDWR | O_CREAT : O_WRONLY);
  if (descriptor_ >= 0) identity_ = identify(descriptor_);
}

std::optional<OpenFile::Identity> OpenFile::identify(int descriptor) {
  struct stat status {};
  if (::syscall(SYS_fstat, descriptor, &status) != 0) return std::nullopt;
  return Identity{.device = status.st_dev, .inode = status.st_ino};
}

bool OpenFile::reopen_if_closed() {
  if (is_open()) return true;
  // The reader of a pipe has left by now, and is not waited for.
  descriptor_ = open_out_of_the_way(path_, regular_ ? O_RDWR : O_WRONLY | O_NONBLOCK);
  if (descriptor_ < 0) return false;
  if (is_open()) return ::syscall(SYS_fcntl, descriptor_, F_SETFL, long{O_APPEND}) == 0;
  ::syscall(SYS_close, std::exchange(descriptor_, -1));
  errno = ESTALE;
  return false;
}

std::uint64_t OpenFile::size() {
  struct stat status {};
  if (reopen_if_closed()) ::syscall(SYS_fstat, descriptor_, &status);
  return static_cast<std::uint64_t>(status.st_size);
}

bool OpenFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    if (!reopen_if_closed()) return false;
    const long count = ::syscall(SYS_write, descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool OpenFile::cut_to(std::uint64_t size) {
  return reopen_if_closed() && ::syscall(SYS_ftruncate, descriptor_, size) == 0;
}

bool OpenFile::read(std::uint64_t offset, void* into, std::size_t bytes) {
  return reopen_if_closed() && std::cmp_equal(::syscall(SYS_pread64, descriptor_, into, bytes, offset), bytes);
}

void* OpenFile::map(std::size_t bytes) {
  if (!regular_ || !reopen_if_closed()) return nullptr;
  const long address =
      ::syscall(SYS_mmap, nullptr, bytes, long{PROT_READ | PROT_WRITE}, long{MAP_SHARED}, long{descriptor_}, 0L);
  return address == -1 ? nullptr : reinterpret_cast<void*>(address);
}

bool OpenFile::try_lock() { return ::syscall(SYS_flock, descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void OpenFile::unlock() {
  if (is_open()) ::syscall(SYS_flock, descriptor_, LOCK_UN);
}

void OpenFile::close() {
  if (is_open()) ::syscall(SYS_close, descriptor_);
  descriptor_ = -1;
}

std::string read_small_file(const std::string& path) {
  const long descriptor = ::syscall(SYS_openat, AT_FDCWD, path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return "";
  std::array<char, 1024> text{};
  const long count = ::syscall(SYS_read, descriptor, text.data(), text.size());
  ::syscall(SYS_close, descriptor);
  return {text.data(), static_cast<std::size_t>(std::max(count, 0L))};
}

}  // namespace aieutil::host_trace::detail
