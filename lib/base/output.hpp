#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "base/file_descriptor.hpp"

namespace aieutil {

/// Where rendered bytes go. A write that fails throws `Error`.
class Output {
 public:
  virtual ~Output() = default;
  virtual void write(std::string_view bytes) = 0;
  /// Passes on whatever is being held back.
  virtual void flush() {}
};

class StringOutput final : public Output {
 public:
  void write(std::string_view bytes) override { text_ += bytes; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// Buffers writes to a descriptor that it does not own. What has not been flushed is dropped with it.
class DescriptorOutput final : public Output {
 public:
  DescriptorOutput(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  void write(std::string_view bytes) override;
  void flush() override;

 private:
  int descriptor_;
  std::string name_;
  std::string buffer_;
};

/// A file that appears whole, on `commit`, or not at all, also if a signal such as Ctrl-C ends the program. A device,
/// a pipe or an open descriptor (/dev/fd/3) is written in place.
class AtomicFile final : public Output {
 public:
  /// `mode` is that of a new file, before the umask; a file that is replaced keeps its own.
  explicit AtomicFile(const std::string& path, mode_t mode = 0666);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile() override;

  void write(std::string_view bytes) override { output_.write(bytes); }
  void commit();

 private:
  FileDescriptor open_destination(mode_t mode);

  std::string path_;
  std::string temporary_;
  FileDescriptor file_;
  DescriptorOutput output_;
};

/// Whether the path stands for a descriptor that is already open, as /dev/stdout and /dev/fd/3 do.
[[nodiscard]] bool names_descriptor(const std::string& path);

void write_file_atomically(const std::string& path, std::string_view bytes, mode_t mode = 0666);

}  // namespace aieutil
