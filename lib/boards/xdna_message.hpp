#pragma once

#include <optional>
#include <string_view>

namespace aieutil::boards {

/// "amdxdna 0000:c5:00.1: [drm] *ERROR* aie2_init: Enable PASID failed", taken apart.
struct XdnaMessage {
  bool names_device = false;
  /// It begins "amdxdna: ", as the module loader's lines do.
  bool names_module = false;
  /// It has "[drm]", as the lines of the mainline and staging drivers do. They tag their errors.
  bool is_from_drm = false;
  bool is_tagged_error = false;
  /// Every release begins its errors and warnings, and nothing else, with the function's name.
  std::string_view function;
  /// It goes on from the line before.
  bool is_indented = false;
  std::string_view text;
};

/// `line` starts with "amdxdna".
[[nodiscard]] XdnaMessage split_xdna_message(std::string_view line);

/// `level` is the kernel's, where the log has kept it.
[[nodiscard]] bool is_error(const XdnaMessage& message, std::optional<unsigned> level);
[[nodiscard]] bool tells_of_timeout(const XdnaMessage& message, std::optional<unsigned> level);
/// The kernel's own line after the driver has given up on a device.
[[nodiscard]] bool tells_of_failed_probe(const XdnaMessage& message);

}  // namespace aieutil::boards
