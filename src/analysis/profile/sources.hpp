#pragma once

// The two kinds of readings. Each is read in one pass, which visits every sample of the tiles that the filter admits
// and returns a report with its clock, window, tiles and notes.

#include "analysis/profile/report.hpp"

namespace aieutil::profile {

[[nodiscard]] ProfileReport read_poll_log(const SharedSource& source, const Context& context, const TileFilter& filter,
                                          const SampleVisitor& visit);
[[nodiscard]] ProfileReport read_xrt_csv(const SharedSource& source, const Context& context, const TileFilter& filter,
                                         const SampleVisitor& visit);

}  // namespace aieutil::profile
