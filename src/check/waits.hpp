#pragma once

// The wait graph of a run that is stuck, as a board's would be built, with what only the simulator knows.

#include "analysis/check/names.hpp"
#include "analysis/diagnosis/wait_chain.hpp"
#include "sim/design/play.hpp"

namespace aieutil::check {

struct Waits {
  diagnosis::WaitGraph graph;
  diagnosis::WaitPath path;
};

/// The path begins at `awaited`; it is empty if that channel takes no part in the design.
[[nodiscard]] Waits waits_of(const Design& design, const compiled::CompiledDesign& compiled, const Stretch& stretch,
                             const sim::Play& play, TileChannel awaited, const Names& names);

}  // namespace aieutil::check
