#pragma once

#include <vector>

#include "formats/compiled/cdo.hpp"

// A PDI is a boot image. It holds images, they hold partitions, and the AI Engine's partitions are CDOs.

namespace aieutil::compiled {

[[nodiscard]] bool is_pdi(const FileWindow& file);

/// The writes of its images for the AI Engine. The programmable logic's images are not read.
[[nodiscard]] std::vector<AddressedWrite> read_pdi(const FileWindow& pdi, WordAllowance& allowance);

}  // namespace aieutil::compiled
