#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/reports/errors.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace aieutil::testing {

using Lines = std::vector<std::string>;

/// An empty `board` leaves the array unknown.
[[nodiscard]] errors::ErrorReport report_of_log(std::string text, std::string_view board = "",
                                                const ReportOptions& options = {});
/// Of the first device under a sysroot.
[[nodiscard]] errors::ErrorReport report_of_tree(const ScratchFolder& root, const ReportOptions& options = {});

/// "(25,1) DM_ADDRESS_OUT_OF_RANGE AIE_ACCESS" for each row, with "-" for what is unknown.
[[nodiscard]] Lines summary_of(const errors::ErrorReport& report);
[[nodiscard]] std::string text_of(const errors::ErrorReport& report, TextStyle style = {});

}  // namespace aieutil::testing
