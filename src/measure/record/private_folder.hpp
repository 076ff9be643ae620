#pragma once

#include <string>
#include <string_view>

#include "base/file_descriptor.hpp"

namespace aieutil::record {

/// A scratch folder for what only `record` and its application may reach. It goes with all that is in it.
class PrivateFolder {
 public:
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  /// Absolute, and short enough for a socket if `name` has at most 15 letters.
  [[nodiscard]] std::string path_of(std::string_view name) const;

 private:
  std::string path_;
};

/// A socket that applications connect to. When it goes, so does its file, and whoever still waits is let go.
class Listener {
 public:
  /// `type` is `SOCK_STREAM` or `SOCK_SEQPACKET`.
  Listener(std::string path, int type);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The next caller, or none. It never blocks.
  [[nodiscard]] FileDescriptor accept() const;

 private:
  std::string path_;
  FileDescriptor socket_;
};

}  // namespace aieutil::record
