#pragma once

#include <string>
#include <vector>

namespace aieutil::compiled {

/// `paths` with each folder replaced by the files of its one build: mlir-aie's build folder, an entry of IRON's cache,
/// Vitis's Work folder, or a folder just above one of these. Files that other builds left there are passed over.
/// A file among `paths` chooses the build, and stands in for the folder's own of its kind.
/// Throws `Error`, with a list, if that leaves several builds.
[[nodiscard]] std::vector<std::string> files_of_build(const std::vector<std::string>& paths);

}  // namespace aieutil::compiled
