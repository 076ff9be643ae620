#pragma once

#include <memory>
#include <string>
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

// One device for each Linux driver. `discover` finds out which to make.
/// `render_node` is zocl's, such as "renderD128"; empty where only the AI Engine driver is loaded.
[[nodiscard]] std::unique_ptr<BoardDevice> versal_device(Kernel& kernel, std::string render_node);
/// `accel_node` is amdxdna's, such as "accel0".
[[nodiscard]] std::unique_ptr<BoardDevice> ryzen_device(Kernel& kernel, std::string bdf, std::string accel_node);
/// A PCIe card, which offers its errors and nothing else.
[[nodiscard]] std::unique_ptr<BoardDevice> xocl_device(Kernel& kernel, std::string bdf);

}  // namespace aieutil::boards
