#pragma once

#include "base/source.hpp"

namespace aieutil::trace {

/// The trace words in a file from `numpy.save`, little-endian; null if the file is of another kind. Throws `Error` for
/// an array that cannot hold a trace.
[[nodiscard]] SharedSource words_of_numpy_file(const SharedSource& file);

}  // namespace aieutil::trace
