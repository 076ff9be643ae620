#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/state_folder.hpp"
#include "base/units.hpp"
#include "boards/holder.hpp"
#include "boards/system_result.hpp"

namespace aieutil::boards {

enum class OpenAs : std::uint8_t {
  /// Read-only and non-blocking: sysfs, proc and the log.
  file,
  /// A driver's node, for ioctls.
  device,
};

/// Facts about the machine that are not in a file. What a saved tree does not tell stays empty.
struct MachineFacts {
  std::optional<std::string> system;
  std::optional<std::string> release;
  std::optional<std::string> version;
  std::optional<std::string> machine;
  std::optional<std::string> hostname;
  std::optional<unsigned> processors;
  std::optional<bool> is_root;
  /// UINT64_MAX for no limit.
  std::optional<std::uint64_t> locked_memory_limit;
};

/// The one seam between the back ends and Linux. Each call is a system call, with nothing added and nothing thrown,
/// so that a test can stand a fake kernel behind it.
class Kernel {
 public:
  virtual ~Kernel() = default;

  /// False for a saved tree, which has files but no devices and no clock.
  [[nodiscard]] virtual bool is_live() const = 0;
  /// What a message should call `path`.
  [[nodiscard]] virtual std::string shown_path(const std::string& path) const { return path; }

  [[nodiscard]] virtual SystemResult open(const std::string& path, OpenAs use) = 0;
  virtual void close(int descriptor) noexcept = 0;
  [[nodiscard]] virtual SystemResult read(int descriptor, std::span<char> bytes) = 0;
  [[nodiscard]] virtual SystemResult read_at(int descriptor, std::uint64_t offset, std::span<char> bytes) = 0;
  [[nodiscard]] virtual SystemResult ioctl(int descriptor, std::uint32_t request, std::uintptr_t argument) = 0;
  /// Shared and writable, from offset 0.
  [[nodiscard]] virtual SystemResult map(int descriptor, std::size_t bytes, std::span<char>& mapping) = 0;
  /// The page with this number, of a driver that offers registers there. Only `load` and `store` may touch it.
  [[nodiscard]] virtual SystemResult map_registers(int descriptor, std::uint32_t page, std::span<char>& mapping) = 0;
  [[nodiscard]] virtual std::uint32_t load(std::span<char> mapping, std::size_t offset) = 0;
  virtual void store(std::span<char> mapping, std::size_t offset, std::uint32_t value) = 0;
  virtual void unmap(std::span<char> mapping) noexcept = 0;

  /// In no order, and without "." and "..".
  [[nodiscard]] virtual SystemResult list(const std::string& folder, std::vector<std::string>& names) = 0;
  [[nodiscard]] virtual SystemResult inode(const std::string& path, std::uint64_t& number) = 0;
  [[nodiscard]] virtual SystemResult read_link(const std::string& path, std::string& target) = 0;

  /// One exchange with the process that holds trace buffers; see `call_holder`.
  [[nodiscard]] virtual SystemResult ask_holder(const std::string& socket, const HolderRequest& request,
                                                HolderReply& reply) = 0;
  [[nodiscard]] virtual StateFolder state_folder() = 0;

  [[nodiscard]] virtual MachineFacts machine() = 0;
  /// The clock of the kernel log, and the wall time at which it read 0.
  [[nodiscard]] virtual std::optional<Nanoseconds> uptime() = 0;
  [[nodiscard]] virtual std::optional<Nanoseconds> boot_time() = 0;
  /// Ends early on a signal.
  virtual void sleep(Nanoseconds duration) = 0;
};

[[nodiscard]] std::unique_ptr<Kernel> real_kernel();
/// Reads the files under `root` and opens no device. Throws `Error` if `root` is not a folder.
[[nodiscard]] std::unique_ptr<Kernel> sysroot_kernel(const std::string& root);

}  // namespace aieutil::boards
