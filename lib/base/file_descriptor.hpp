#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace aieutil {

/// Owns a file descriptor; -1 is none.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  explicit FileDescriptor(int descriptor) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor();

  [[nodiscard]] int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

 private:
  int descriptor_ = -1;
};

/// Writes every byte or throws an `Error` that names `destination`.
void write_all(int descriptor, std::string_view bytes, std::string_view destination);

/// These follow links, and are false for a path that cannot be reached.
[[nodiscard]] bool is_file(const std::string& path);
[[nodiscard]] bool is_folder(const std::string& path);
[[nodiscard]] bool is_same_file(const std::string& one, const std::string& other);

/// $TMPDIR, or /tmp.
[[nodiscard]] std::string scratch_folder();
/// A nameless file there, which goes with its descriptor.
[[nodiscard]] FileDescriptor open_scratch_file();

}  // namespace aieutil
