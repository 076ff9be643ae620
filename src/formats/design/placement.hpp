#pragma once

#include "model/design.hpp"

namespace aieutil::design {

/// Moves a design whose place is not known to where most of its trace units lie on units that sent packets. Packet ids
/// decide between equals.
/// Throws `Error` if there are packets, but at no place from any of its units.
void place_by_trace(Design& design, const TraceRecording& recording);

}  // namespace aieutil::design
