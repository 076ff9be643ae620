#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boards/driver_calls.hpp"
#include "measure/record/application.hpp"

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

/// One ioctl of an application, which the preloaded library holds up before and after. If this goes, it carries on.
class PausedCall {
 public:
  /// Nothing if the caller has not said what it is about to do.
  [[nodiscard]] static std::optional<PausedCall> from(FileDescriptor connection);

  [[nodiscard]] const boards::ApplicationCall& call() const { return call_; }
  /// Lets the call be made or, once it has been, return.
  void resume() const;
  /// Has a call that has failed made again.
  void repeat() const;
  /// The call's `errno` or 0, once it has been made; `EPIPE` if the caller has gone. It never blocks.
  [[nodiscard]] std::optional<int> outcome() const;

 private:
  class Line;
  PausedCall() = default;

  std::shared_ptr<const Line> line_;
  boards::ApplicationCall call_;
};

/// Why the dynamic linker would not put `library` into `command`, as a clause; nothing if it would. What the command
/// runs in turn cannot be foreseen.
[[nodiscard]] std::optional<std::string> obstacle_to_preloading(const std::optional<std::string>& library,
                                                                const std::string& command);

/// Our end of the preloaded library. When it goes, the application's calls are no longer paused.
class CallWatch {
 public:
  CallWatch(const PrivateFolder& folder, std::string library, const boards::DriverCalls& calls);

  /// Each is NAME=VALUE, for the application's environment.
  [[nodiscard]] const std::vector<std::string>& variables() const { return variables_; }
  /// Tries the library on a shell. One that was built for a newer C library would end any program at its start.
  [[nodiscard]] bool library_loads() const;
  /// A call that waits to be made.
  [[nodiscard]] std::optional<PausedCall> next() const { return PausedCall::from(listener_.accept()); }

 private:
  Listener listener_;
  std::vector<std::string> variables_;
};

}  // namespace aieutil::record
