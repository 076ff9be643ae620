#pragma once

#include "model/design.hpp"

namespace aieutil::design {

/// Moves a design whose place is not known to where most of its trace units lie on units that sent packets. Packet ids
/// decide between equals. If none sent any, it stays where it is.
void place_by_trace(Design& design, const TraceRecording& recording);

}  // namespace aieutil::design
