#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "boards/board_device.hpp"

namespace aieutil::boards {

/// The Versal board, then Ryzen AI and PCIe cards by address. It looks at sysfs only and opens no device.
[[nodiscard]] std::vector<std::unique_ptr<BoardDevice>> discover(Kernel& kernel);

/// Whether `text` is xbutil's [DOMAIN:]BUS:DEVICE[.FUNCTION], in hexadecimal of any case.
[[nodiscard]] bool is_bdf(std::string_view text);
/// Whether `text` names the device `id`. A missing domain is 0, and a missing function matches any.
[[nodiscard]] bool bdf_matches(std::string_view text, std::string_view id);

}  // namespace aieutil::boards
