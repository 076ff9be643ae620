#pragma once

#include <string>

#include "base/file_descriptor.hpp"

namespace aieutil::record {

/// Our end of `aieutil_wait_until_ready`: a socket in a private scratch folder.
class Handshake {
 public:
  Handshake();
  Handshake(const Handshake&) = delete;
  Handshake& operator=(const Handshake&) = delete;
  /// Lets go any application that still waits.
  ~Handshake();

  /// NAME=VALUE for the application's environment.
  [[nodiscard]] std::string variable() const;
  /// Whether an application has loaded its design and waits for us. It never blocks.
  [[nodiscard]] bool is_awaited();
  /// Lets it go on.
  void answer(bool measuring);

 private:
  std::string folder_;
  std::string path_;
  FileDescriptor listener_;
  FileDescriptor caller_;
};

}  // namespace aieutil::record
