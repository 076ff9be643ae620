#include "model/capture.hpp"

namespace aieutil {

bool Capture::has(Part part) const {
  switch (part) {
    case Part::errors: return errors.has_value();
    case Part::profile: return profile.has_value();
    case Part::trace: return trace.has_value();
    case Part::timestamps: return timestamps.has_value();
    case Part::host_spans: return !host_traces.empty();
    case Part::state: return !snapshots.empty();
    case Part::progress:
      return snapshots.size() > 1 || (!snapshots.empty() && snapshots.front().origin != status::SnapshotOrigin::device);
    case Part::clocks: return !clock_samples.empty();
    case Part::design: return context.design.has_value();
    case Part::platform: return platform.has_value();
  }
  return false;
}

}  // namespace aieutil
