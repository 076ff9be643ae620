#pragma once

#include <string>

#include "measure/record/private_folder.hpp"

namespace aieutil::record {

/// Our end of `aieutil_wait_until_ready`. When it goes, so may any application that still waits.
class Handshake {
 public:
  explicit Handshake(const PrivateFolder& folder);

  /// NAME=VALUE for the application's environment.
  [[nodiscard]] std::string variable() const;
  /// Whether an application has loaded its design and waits for us. It never blocks.
  [[nodiscard]] bool is_awaited();
  /// Lets it go on.
  void answer(bool measuring);

 private:
  Listener listener_;
  FileDescriptor caller_;
};

}  // namespace aieutil::record
