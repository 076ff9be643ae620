#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "arch/coordinates.hpp"

namespace aieutil::boards {

/// An xclbin that an application was seen to load.
struct SeenXclbin {
  std::string uuid;
  std::string metadata;
};

/// An xclbin with trace movers that an application was seen to load. It need not be the AI Engine's.
struct SeenLogic {
  std::string uuid;
  std::string debug_layout;
};

/// A context that an application was seen to create on Ryzen AI.
struct SeenContext {
  std::int64_t pid = 0;
  std::uint32_t id = 0;
  /// What it asked for, which on Strix is less than it is given.
  std::uint8_t columns = 0;
};

/// Which of a device's designs a command is about. With nothing set, the only one.
struct DesignChoice {
  /// Where its partition begins.
  std::optional<ArrayColumn> first_column;
  std::optional<SeenXclbin> xclbin;
  std::optional<SeenContext> context;
  std::optional<SeenLogic> logic;
};

}  // namespace aieutil::boards
