#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/plan.hpp"
#include "plan/ini/settings.hpp"

namespace aieutil::testing {

/// The compiler's metadata for a small VEK280 design, in graph `top`:
///
///   kernels  front: fir.first (10,3), fir.second (10,4); back: fft<64>.third (11,3); only the DMA of (12,3)
///   buffers  stage (10,1): S2MM 0, MM2S 0; spill (10,1): S2MM 2 and 3, MM2S 4; far (11,2): S2MM 1, MM2S 1
///   PLIOs    column 10: in0 on stream 0, in1 on stream 4, out on stream 2
///   GMIOs    column 14: feed on MM2S 0, weights on MM2S 1, drain (also "OFM:0") on S2MM 1
[[nodiscard]] std::string sample_metadata();
[[nodiscard]] Design sample_design();
/// The whole array of a board, without metadata.
[[nodiscard]] Design board_design(std::string_view board);

/// An xclbin with these sections, each a kind and its bytes.
[[nodiscard]] std::string xclbin_of(const std::vector<std::pair<std::uint32_t, std::string>>& sections);

/// `text` with the first `from` replaced. Throws `Error` if there is none.
[[nodiscard]] std::string replaced(std::string text, std::string_view from, std::string_view to);

struct Planned {
  Settings settings;
  Plan plan;
  /// The diagnostics as they are printed, a line each.
  std::string said;
  bool failed = false;
};

/// Plans the text of a file called xrt.ini.
[[nodiscard]] Planned plan_ini(const std::string& ini, const Design& design = sample_design(),
                               const SettingsRequest& request = {});
/// The same for a file with the switch and the section of a purpose. The settings begin on line 4.
[[nodiscard]] Planned plan_section(Purpose purpose, const std::string& settings,
                                   const Design& design = sample_design());

/// "(10,3) core heat_map first; (10,0) interface packets in0 0": the unit, set, name and channels of each entry.
[[nodiscard]] std::string summary(const Planned& planned);

}  // namespace aieutil::testing
