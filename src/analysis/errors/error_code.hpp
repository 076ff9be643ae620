#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "arch/events.hpp"

namespace aieutil::errors {

/// The fields of XRT's 64-bit error code.
struct ErrorCode {
  std::uint16_t number = 0;
  std::uint8_t driver = 0;
  std::uint8_t severity = 0;
  std::uint8_t module = 0;
  std::uint8_t error_class = 0;

  friend constexpr bool operator==(const ErrorCode&, const ErrorCode&) = default;
};

[[nodiscard]] ErrorCode decode_error_code(std::uint64_t code);
/// The code that zocl and amdxdna give an error in a tile.
[[nodiscard]] ErrorCode tile_error_code(std::optional<Module> module, std::optional<ErrorCategory> category);
/// For a message, which no driver classifies: XRT's "unknown" in every field.
[[nodiscard]] ErrorCode unclassified_error_code();
/// Whether a code that a driver stored can be that of the tile error from which the other was derived.
[[nodiscard]] bool same_tile_error(ErrorCode stored, ErrorCode derived);

/// xbutil's strings. A value that has none reads "UNKNOWN(12)".
[[nodiscard]] std::string class_name(ErrorCode code);
[[nodiscard]] std::string module_name(ErrorCode code);
[[nodiscard]] std::string severity_name(ErrorCode code);
[[nodiscard]] std::string driver_name(ErrorCode code);
[[nodiscard]] std::string number_name(ErrorCode code);

}  // namespace aieutil::errors
