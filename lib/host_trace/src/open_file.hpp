#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace aieutil::host_trace::detail {

/// A file to append to. Before each use it checks that its descriptor is still that file, and otherwise opens the path
/// again. What fails leaves `errno` set.
class OpenFile {
 public:
  /// `path` is absolute. It makes the file if there is none, and empties nothing.
  explicit OpenFile(std::string path);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(); }

  [[nodiscard]] bool exists() const { return identity_.has_value(); }
  [[nodiscard]] const std::string& path() const { return path_; }
  /// As against a pipe or a device.
  [[nodiscard]] bool is_regular() const { return regular_; }
  [[nodiscard]] std::uint64_t size();

  [[nodiscard]] bool append(std::string_view bytes);
  bool cut_to(std::uint64_t size);
  template <typename Plain>
  [[nodiscard]] std::optional<Plain> read_at(std::uint64_t offset) {
    Plain plain{};
    return read(offset, &plain, sizeof plain) ? std::optional(plain) : std::nullopt;
  }
  /// Its first bytes, shared with all who map them; null if the file system cannot do that.
  [[nodiscard]] void* map(std::size_t bytes);

  /// False if another holds the lock. A mapping keeps it when the descriptor is closed.
  [[nodiscard]] bool try_lock();
  void unlock();
  /// Until the next use.
  void close();

 private:
  struct Identity {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;

    friend bool operator==(const Identity&, const Identity&) = default;
  };

  [[nodiscard]] static std::optional<Identity> identify(int descriptor);
  [[nodiscard]] bool is_open() const { return descriptor_ >= 0 && identify(descriptor_) == identity_; }
  [[nodiscard]] bool reopen_if_closed();
  [[nodiscard]] bool read(std::uint64_t offset, void* into, std::size_t bytes);

  std::string path_;
  bool regular_ = true;
  int descriptor_ = -1;
  std::optional<Identity> identity_;
};

/// One of the kernel's, in /proc or /sys. Empty if it cannot be read.
[[nodiscard]] std::string read_small_file(const std::string& path);

}  // namespace aieutil::host_trace::detail
