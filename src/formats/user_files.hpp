#pragma once

#include <span>
#include <string>

#include "formats/hints.hpp"
#include "model/capture.hpp"

namespace aieutil::capture {

/// Reads the files of `-i` into one capture. Each is recognised by its content; one that is not is an `Error`.
[[nodiscard]] Capture read_inputs(std::span<const std::string> paths, const Parts& wanted);

/// A hint that contradicts the capture is an `Error`, except that a clock replaces the one known.
void apply_hints(const Hints& hints, Capture& capture);

}  // namespace aieutil::capture
