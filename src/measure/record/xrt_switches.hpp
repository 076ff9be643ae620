#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/record/private_folder.hpp"

namespace aieutil::record {

/// The variables, each NAME=VALUE, that keep XRT in `command` from acting on the `aie_profile` and `aie_trace` that we
/// act on: those in `ini`, if XRT would read that file too, and those in the environment. They may name a copy of the
/// file in `folder`.
[[nodiscard]] std::vector<std::string> switches_off_for_xrt(const std::optional<std::string>& ini,
                                                            const std::string& command, const PrivateFolder& folder);

}  // namespace aieutil::record
