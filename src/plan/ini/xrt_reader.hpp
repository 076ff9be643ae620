#pragma once

// What XRT itself makes of an ini, from the library that XRT reads it with.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace aieutil::settings {

struct XrtRejection {
  std::uint32_t line = 0;
  std::string reason;
};

/// The first fault for which XRT drops the whole file.
[[nodiscard]] std::optional<XrtRejection> xrt_rejection(const std::string& bytes);
/// Nothing where XRT silently takes the default.
[[nodiscard]] std::optional<bool> xrt_flag(std::string_view value);
[[nodiscard]] std::optional<std::uint32_t> xrt_number(std::string_view value);

}  // namespace aieutil::settings
