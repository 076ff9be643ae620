#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/output.hpp"
#include "boards/kernel.hpp"
#include "render/writers/page.hpp"

namespace aieutil::cmd {

/// All that a command meets of the outside, so that a test can stand in for it.
struct Environment {
  boards::Kernel& kernel;
  Output& out;
  Output& err;
  /// What standard output can show.
  TextStyle screen;
  bool err_is_terminal = false;
  /// This program's own file.
  std::string program = "/proc/self/exe";

  /// The library that `record` preloads: beside the program in a build, or where it was installed along with it.
  [[nodiscard]] std::optional<std::string> preload_library() const;
};

/// Runs one command line, given without the program's name, and returns its exit status.
[[nodiscard]] int run(const std::vector<std::string>& arguments, Environment& environment);

}  // namespace aieutil::cmd
