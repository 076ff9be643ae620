#pragma once

#include <string>
#include <string_view>

#include "base/json_fwd.hpp"
#include "support/files.hpp"

namespace aieutil::testing {

struct Outcome {
  /// 128 plus the signal's number if one ended it.
  int status = 0;
  std::string out;
  std::string err;
};

/// A user's console: a folder of its own with its own state, and the built `aieutil` and `xbutil` on the PATH.
class Shell : public ScratchFolder {
 public:
  /// Runs a command line with sh in this folder.
  [[nodiscard]] Outcome run(std::string_view command) const;
  /// The standard output of a command line that must succeed; throws `Error` with its messages otherwise.
  std::string ok(std::string_view command) const;
  /// Whether each of these programs is installed. If one is not, says that the test is skipped.
  [[nodiscard]] bool has_tools(std::string_view names) const;
  /// What `ok` gives, parsed.
  [[nodiscard]] Json json(std::string_view command) const;
};

/// One word for sh, whatever it holds.
[[nodiscard]] std::string shell_word(std::string_view text);

}  // namespace aieutil::testing
