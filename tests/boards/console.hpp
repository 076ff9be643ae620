#pragma once

// The program's commands, run in this process on a fake kernel.

#include "boards/workbench.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {

/// A user at a machine's console, with a folder for files and for the simulator's state.
class Console : public ScratchFolder {
 public:
  explicit Console(boards::Kernel& kernel) : kernel_(kernel) {}

  /// The words of `line` are parted by blanks. One that starts with "~/" is a path in the folder.
  [[nodiscard]] Outcome run(std::string_view line) const;
  /// The standard output of a command that must succeed.
  std::string ok(std::string_view line) const;
  /// A value in the first device of a command's JSON, on one line. `path` is keys parted by dots, and goes through
  /// arrays: "profile.tiles.name" lists every tile's name.
  [[nodiscard]] std::string pick(std::string_view line, std::string_view path) const;

 private:
  boards::Kernel& kernel_;
};

/// What aieutil has left on a partition and beside it: a line for each register, reservation and buffer.
[[nodiscard]] std::string traces_left_on(FakeVersal& board);

}  // namespace aieutil::testing
