#pragma once

#include <string>

#include "model/capture.hpp"

namespace aieutil::capture {

/// Whether `path` is a folder with a capture's manifest in it.
[[nodiscard]] bool is_capture(const std::string& path);

/// Whether `folder` is a capture, finished or not, and `file` is a name that its readings are kept under.
[[nodiscard]] bool belongs_to_capture(const std::string& folder, std::string_view file);

/// Opens the wanted parts of a capture's folder. A part that is damaged or missing is noted as absent and makes the
/// capture incomplete, but does not keep the others from being read.
[[nodiscard]] Capture read_capture(const std::string& path, const Parts& wanted);

}  // namespace aieutil::capture
