#include "outputs.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <aieutil/host_trace/recording.hpp>
#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <utility>

#include "settings.hpp"

namespace aieutil::host_trace::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "structures are written as they lie in memory");

int create(const std::string& path, int flags) {
  return ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
}

constexpr file::BlockHead empty_block(file::BlockType type) { return {.type = type, .bytes = 0}; }

}  // namespace

Outputs::Outputs(std::string path) : path_(std::move(path)), started_ns_(static_cast<std::int64_t>(monotonic_ns())) {}

Outputs::~Outputs() { close_files(); }

void Outputs::close_files() {
  if (file_ != first_file_ && file_ >= 0) ::close(file_);
  if (first_file_ >= 0) ::close(first_file_);
  file_ = first_file_ = -1;
}

std::size_t Outputs::block_bytes() const {
  return std::min<std::uint64_t>(file::most_block_bytes, max_file_bytes_ / 4);
}

std::string Outputs::opening(std::uint32_t part) const {
  file::Header header{.version = file::version,
                      .part = part,
                      .process_id = static_cast<std::uint64_t>(::getpid()),
                      .started_ns = started_ns_};
  std::ranges::copy(file::magic, header.magic);
  std::string_view(program_invocation_short_name).copy(header.program, sizeof header.program);
  return std::string(bytes_of(header)) + name_blocks_;
}

/// A plain path is replaced, unless another process is still writing it. One with a process id is never replaced,
/// because ids come round again, and survive an exec.
int Outputs::create_first_part() {
  if (path_.find("%p") == std::string::npos) {
    const int descriptor = create(path_, 0);
    if (descriptor < 0) return descriptor;
    struct stat status {};
    if (::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return descriptor;
    const bool in_use = ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!in_use && ::ftruncate(descriptor, 0) == 0) return descriptor;
    ::close(descriptor);
    path_ += "-%p";
  }
  const std::string pattern = path_;
  for (unsigned attempt = 0;; ++attempt) {
    const std::string id = std::to_string(::getpid()) + (attempt == 0 ? "" : "-" + std::to_string(attempt));
    path_ = pattern;
    for (std::size_t at = 0; (at = path_.find("%p", at)) != std::string::npos;) path_.replace(at, 2, id);
    const int descriptor = create(path_, O_EXCL);
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
}

bool Outputs::open() {
  if (path_.empty() || file_ >= 0 || failed_) return !failed_;
  first_file_ = create_first_part();
  return begin_part(first_file_, path_);
}

bool Outputs::begin_part(int descriptor, const std::string& path) {
  if (descriptor < 0) {
    complain("cannot create " + path + ": " + std::strerror(errno));
    failed_ = true;
    return false;
  }
  if (file_ != first_file_ && file_ >= 0) ::close(file_);
  file_ = descriptor;
  file_bytes_ = 0;
  return write_to_file(opening(part_));
}

bool Outputs::rotate() {
  const std::string path = path_ + "." + std::to_string(++part_);
  return write_to_file(bytes_of(empty_block(file::BlockType::continued))) && begin_part(create(path, O_TRUNC), path);
}

bool Outputs::write_to_file(std::string_view bytes) {
  while (!bytes.empty() && !failed_) {
    const ssize_t count = ::write(file_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) {
      complain("cannot write " + path_ + ": " + std::strerror(errno) + "; all later events are lost");
      failed_ = true;
      break;
    }
    bytes.remove_prefix(static_cast<std::size_t>(count));
    file_bytes_ += static_cast<std::uint64_t>(count);
  }
  return !failed_;
}

void Outputs::write_to_sink(std::string_view bytes) {
  try {
    if (!sink_ || sink_->write(bytes)) return;
    complain("the bound output refused a write, and gets no more");
  } catch (...) {
    complain("the bound output threw an exception, and gets no more");
  }
  sink_.reset();
}

void Outputs::bind(std::shared_ptr<Sink> sink) {
  write_to_sink(bytes_of(empty_block(file::BlockType::finished)));
  sink_ = std::move(sink);
  write_to_sink(opening(0));
}

void Outputs::define_name(std::uint16_t name, std::string_view text) {
  write(file::BlockType::name, std::string(bytes_of(name)).append(text));
  name_blocks_ += block_;
}

bool Outputs::write(file::BlockType type, std::string_view body) {
  block_.assign(bytes_of(file::BlockHead{.type = type, .bytes = static_cast<std::uint32_t>(body.size())})).append(body);
  write_to_sink(block_);
  if (path_.empty()) return true;
  if (!open()) return false;
  // A part takes at least as much new as it repeats, or very many names would make a part of every block.
  const bool full =
      file_bytes_ + block_.size() + sizeof(file::BlockHead) > max_file_bytes_ && file_bytes_ > 2 * name_blocks_.size();
  return (!full || rotate()) && write_to_file(block_);
}

void Outputs::finish() {
  constexpr file::BlockHead last = empty_block(file::BlockType::finished);
  write_to_sink(bytes_of(last));
  sink_.reset();
  if (file_ >= 0) write_to_file(bytes_of(last));
  close_files();
}

}  // namespace aieutil::host_trace::detail
