#pragma once

// One device for each Linux driver. `discover` finds out which to make.

#include <memory>
#include <string>

#include "boards/board_device.hpp"

namespace aieutil::boards {

/// `render_node` is zocl's, such as "renderD128"; empty where only the AI Engine driver is loaded.
[[nodiscard]] std::unique_ptr<BoardDevice> versal_device(Kernel& kernel, std::string render_node);
/// `accel_node` is amdxdna's, such as "accel0".
[[nodiscard]] std::unique_ptr<BoardDevice> ryzen_device(Kernel& kernel, std::string bdf, std::string accel_node);
/// A PCIe card, which offers its errors and nothing else.
[[nodiscard]] std::unique_ptr<BoardDevice> xocl_device(Kernel& kernel, std::string bdf);

}  // namespace aieutil::boards
