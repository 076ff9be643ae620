#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

/// The variables, each NAME=VALUE, that keep XRT in `command` from acting on the `aie_profile` and `aie_trace` that we
/// act on: those in `ini`, if XRT would read that file too, and those in the environment. They may name a copy of the
/// file in `folder`.
[[nodiscard]] std::vector<std::string> switches_off_for_xrt(const std::optional<std::string>& ini,
                                                            const std::string& command, const PrivateFolder& folder);

}  // namespace aieutil::record
