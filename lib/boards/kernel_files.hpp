#pragma once

// Conveniences over `Kernel`.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "boards/kernel.hpp"
#include "boards/readiness.hpp"

namespace aieutil::boards {

/// An ioctl's number, tied to the type of its argument. The compiler checks the size that the number encodes.
template <typename Argument, std::uint32_t number>
struct Ioctl {
  static_assert((number >> 16 & 0x3FFF) == sizeof(Argument));
};

/// Owns a descriptor that came from a `Kernel`.
class KernelFile {
 public:
  /// Holds nothing, and remembers why, if `opened` is a failure.
  KernelFile(Kernel& kernel, SystemResult opened) : kernel_(&kernel), opened_(opened) {}
  KernelFile(Kernel& kernel, const std::string& path, OpenAs use) : KernelFile(kernel, kernel.open(path, use)) {}
  KernelFile(KernelFile&& other) noexcept
      : kernel_(other.kernel_), opened_(std::exchange(other.opened_, failure(EBADF))) {}
  KernelFile& operator=(KernelFile&&) = delete;
  ~KernelFile() {
    if (opened_) kernel_->close(get());
  }

  explicit operator bool() const { return opened_.error == 0; }
  [[nodiscard]] int get() const { return static_cast<int>(opened_.value); }
  [[nodiscard]] int error() const { return opened_.error; }
  [[nodiscard]] Kernel& kernel() const { return *kernel_; }

  template <typename Argument, std::uint32_t number>
  [[nodiscard]] SystemResult call(Ioctl<Argument, number> /*request*/, Argument& argument) const {
    return kernel_->ioctl(get(), number, reinterpret_cast<std::uintptr_t>(&argument));
  }

 private:
  Kernel* kernel_;
  SystemResult opened_;
};

/// For the pointer fields of ioctl arguments.
[[nodiscard]] inline std::uint64_t user_pointer(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address);
}

struct NodeText {
  std::string text;
  int error = 0;

  explicit operator bool() const { return error == 0; }
  /// As opposed to there and unreadable.
  [[nodiscard]] bool is_absent() const { return error == ENOENT || error == ENOTDIR; }
};

constexpr std::size_t node_limit = 1 << 20;

/// Reads to the end, because sysfs gives short reads and misleading sizes. More than `limit` bytes is EFBIG.
[[nodiscard]] NodeText read_node(Kernel& kernel, const std::string& path, std::size_t limit = node_limit);
/// Nothing if it is absent; throws `Error` if it is there and cannot be read.
[[nodiscard]] std::optional<std::string> node_text(Kernel& kernel, const std::string& path,
                                                   std::size_t limit = node_limit);
/// Part of a design's identity, because pids and inodes repeat after a reboot.
[[nodiscard]] std::string boot_id(Kernel& kernel);
/// For labels only: the first line without its blanks; nothing if it is empty or cannot be read.
[[nodiscard]] std::optional<std::string> first_line_of(Kernel& kernel, const std::string& path);
/// This and `entries_of` throw `Error` if the look itself fails.
[[nodiscard]] bool node_exists(Kernel& kernel, const std::string& path);
/// The entries that begin with `prefix`, sorted. A folder that is absent has none.
[[nodiscard]] std::vector<std::string> entries_of(Kernel& kernel, const std::string& folder,
                                                  std::string_view prefix = "");

/// "cannot read /dev/kmsg: Operation not permitted".
[[nodiscard]] std::string cannot(const Kernel& kernel, std::string_view verb, const std::string& path, int error);
/// Why a device node did not open, with the remedy that fits the error. It blocks whatever needs registers.
[[nodiscard]] Obstacle unopened_device(const Kernel& kernel, const std::string& path, int error);

}  // namespace aieutil::boards
