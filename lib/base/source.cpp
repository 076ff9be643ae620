#include "base/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <vector>

#include "base/error.hpp"
#include "base/spool.hpp"
#include "base/units.hpp"

namespace aieutil {
namespace {

struct stat file_status(const FileDescriptor& file, std::string_view name) {
  struct stat status {};
  if (::fstat(file.get(), &status) != 0) throw system_error(fmt::format("cannot read {}", name), errno);
  return status;
}

/// The device and inode of each file that `open_source` has opened.
std::set<std::pair<dev_t, ino_t>>& opened_files() {
  static std::set<std::pair<dev_t, ino_t>> files;
  return files;
}

class FileSource final : public Source {
 public:
  FileSource(std::string name, FileDescriptor file)
      : name_(std::move(name)),
        file_(std::move(file)),
        size_(static_cast<std::uint64_t>(file_status(file_, name_).st_size)) {}

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::uint64_t size() const override { return size_; }

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    if (offset >= size_) return 0;
    buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), size_ - offset));
    std::size_t filled = 0;
    while (filled < buffer.size()) {
      const ssize_t count =
          ::pread(file_.get(), buffer.data() + filled, buffer.size() - filled, static_cast<off_t>(offset + filled));
      if (count == 0) throw Error("{} shrank while it was being read", name_);
      if (count < 0 && errno != EINTR) throw system_error(fmt::format("cannot read {}", name_), errno);
      if (count > 0) filled += static_cast<std::size_t>(count);
    }
    return filled;
  }

 private:
  std::string name_;
  FileDescriptor file_;
  std::uint64_t size_;
};

class MemorySource final : public Source {
 public:
  MemorySource(std::string name, std::string bytes) : name_(std::move(name)), bytes_(std::move(bytes)) {}

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    return offset >= bytes_.size() ? 0 : bytes_.copy(buffer.data(), buffer.size(), offset);
  }

 private:
  std::string name_;
  std::string bytes_;
};

class SliceSource final : public Source {
 public:
  SliceSource(SharedSource whole, std::uint64_t offset, std::uint64_t size)
      : whole_(std::move(whole)),
        offset_(std::min(offset, whole_->size())),
        size_(std::min(size, whole_->size() - offset_)) {}

  [[nodiscard]] std::string name() const override { return whole_->name(); }
  [[nodiscard]] std::uint64_t size() const override { return size_; }
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const override {
    if (offset >= size_) return 0;
    return whole_->read_at(offset_ + offset, buffer.first(std::min<std::uint64_t>(buffer.size(), size_ - offset)));
  }

 private:
  SharedSource whole_;
  std::uint64_t offset_;
  std::uint64_t size_;
};

SharedSource spool(const std::string& name, const FileDescriptor& stream, std::uint64_t limit) {
  SpoolOutput copy(name);
  std::vector<char> chunk(1 << 16);
  for (std::uint64_t total = 0;;) {
    const ssize_t count = ::read(stream.get(), chunk.data(), chunk.size());
    if (count == 0) return copy.finish();
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw system_error(fmt::format("cannot read {}", name), errno);
    total += static_cast<std::uint64_t>(count);
    if (total > limit) throw Error("{}: longer than the limit of {}", name, format_bytes(limit));
    copy.write({chunk.data(), static_cast<std::size_t>(count)});
  }
}

}  // namespace

std::string Source::head(std::size_t count) const {
  std::string bytes(std::min<std::uint64_t>(count, size()), '\0');
  bytes.resize(read_at(0, bytes));
  return bytes;
}

void Source::require_at_most(std::uint64_t limit, std::string_view kind, std::string_view remedy) const {
  if (size() <= limit) return;
  throw Error("{}: {} is over the limit of {} for {}; {}", name(), format_bytes(size()), format_bytes(limit), kind,
              remedy);
}

std::string Source::read_all(std::uint64_t limit, std::string_view kind) const {
  require_at_most(limit, kind);
  return head(size());
}

SharedSource open_source(const std::string& path, std::uint64_t limit) {
  const bool standard_input = path == "-";
  const std::string name = standard_input ? "standard input" : path;
  FileDescriptor file(standard_input ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (!file) throw system_error(fmt::format("cannot open {}", name), errno);
  const struct stat status = file_status(file, name);
  if (S_ISDIR(status.st_mode)) throw Error("{} is a folder; name a file", name);
  opened_files().emplace(status.st_dev, status.st_ino);
  // Files in /proc and /sys claim to be empty, or one page long, whatever they hold.
  const bool true_size = S_ISREG(status.st_mode) && status.st_size != 0 && status.st_size != ::sysconf(_SC_PAGESIZE);
  if (true_size) return file_source(name, std::move(file));
  // A device such as /dev/zero never ends.
  constexpr std::uint64_t device_limit = 1 << 20;
  return spool(name, file, S_ISCHR(status.st_mode) ? std::min(limit, device_limit) : limit);
}

bool was_opened_as_source(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 && opened_files().contains({status.st_dev, status.st_ino});
}

void forget_opened_sources() { opened_files().clear(); }

SharedSource file_source(std::string name, FileDescriptor file) {
  return std::make_shared<FileSource>(std::move(name), std::move(file));
}

SharedSource memory_source(std::string name, std::string bytes) {
  return std::make_shared<MemorySource>(std::move(name), std::move(bytes));
}

SharedSource slice_source(SharedSource whole, std::uint64_t offset, std::uint64_t size) {
  return std::make_shared<SliceSource>(std::move(whole), offset, size);
}

}  // namespace aieutil
