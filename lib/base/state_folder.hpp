#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/file_descriptor.hpp"

namespace aieutil {

/// A simulator's state is one user's. A board's is the machine's, because its reservations are.
enum class StateScope : std::uint8_t { user, machine };

/// The folder for what must last between commands. Only its owner can change it.
class StateFolder {
 public:
  /// $AIEUTIL_STATE_DIR; else $XDG_STATE_HOME/aieutil or ~/.local/state/aieutil for a user, /run/aieutil for the
  /// machine. Nothing is created until something is written.
  explicit StateFolder(StateScope scope);
  StateFolder(std::string path, StateScope scope) : path_(std::move(path)), scope_(scope) {}

  [[nodiscard]] std::string path_of(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const;
  /// Refuses a file that someone other than this user or root could have written.
  [[nodiscard]] std::optional<std::string> read(std::string_view name) const;
  /// Atomic. The caller holds `lock(name)`.
  void replace(std::string_view name, std::string_view bytes) const;
  void remove(std::string_view name) const;
  /// Waits for the right to change `name`, which lasts as long as the descriptor.
  [[nodiscard]] FileDescriptor lock(std::string_view name) const;

 private:
  void create() const;

  std::string path_;
  StateScope scope_;
};

}  // namespace aieutil
