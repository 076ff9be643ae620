#pragma once

#include <optional>
#include <string>

#include "model/diagnostics.hpp"

namespace aieutil::settings {

/// A command's file, as the shell would find it.
[[nodiscard]] std::string program_path(const std::string& command);

/// The file that XRT would read: $XRT_INI_PATH, $SDACCEL_INI_PATH, then xrt.ini or sdaccel.ini beside the application
/// (this program, if there is none), then in the current folder.
[[nodiscard]] std::optional<std::string> find_ini(const std::optional<std::string>& application,
                                                  Diagnostics& diagnostics);

}  // namespace aieutil::settings
