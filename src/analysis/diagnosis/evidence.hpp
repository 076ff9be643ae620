#pragma once

#include <vector>

#include "model/routes.hpp"
#include "model/snapshot.hpp"
#include "model/stamp_log.hpp"

namespace aieutil::profile {
struct ProfileReport;
}
namespace aieutil::trace {
struct TraceReport;
}

namespace aieutil::diagnosis {

/// All that is known of one run. Any part may be missing. The reports are borrowed, and should cover every tile:
/// a verdict that leaves some out is more often `unknown`.
struct Evidence {
  const profile::ProfileReport* profile = nullptr;
  const trace::TraceReport* trace = nullptr;
  /// From `observe`, at the end of the run.
  std::vector<status::ArraySnapshot> snapshots;
  /// How many cores `enable_stalled_cores` has changed in them.
  std::size_t disabled_but_stalled = 0;
  status::Routes routes;
  std::vector<timestamps::LastStamp> last_stamps;
  /// The tiles that the error log names.
  std::vector<Tile> error_tiles;
  bool is_simulated = false;
};

}  // namespace aieutil::diagnosis
