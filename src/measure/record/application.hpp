#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace aieutil::record {

/// The user's program. It shares our terminal and is never killed on our account.
class Application {
 public:
  /// Each of `variables` is NAME=VALUE, and joins our own environment. Throws `Error` if it cannot be started.
  Application(const std::vector<std::string>& command, const std::vector<std::string>& variables);

  /// Its exit status, or 128 plus the signal that ended it; nothing while it runs.
  [[nodiscard]] std::optional<int> status();
  void send(int signal) const;

 private:
  pid_t process_ = 0;
  std::optional<int> status_;
};

}  // namespace aieutil::record
