#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/record/paused_call.hpp"
#include "measure/record/private_folder.hpp"

namespace aieutil::record {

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
