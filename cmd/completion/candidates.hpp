#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "boards/kernel.hpp"
#include "completion/typed_line.hpp"

namespace aieutil::cmd {

/// What a word could become: whole words that begin as it does, or any path.
struct Candidates {
  enum class Paths : std::uint8_t { none, files, folders };

  std::vector<std::string> words;
  Paths paths = Paths::none;
};

/// It touches no register, and a file or device that cannot be read merely offers nothing.
[[nodiscard]] Candidates candidates_for(const TypedLine& line, boards::Kernel& kernel);

}  // namespace aieutil::cmd
