#pragma once

#include <vector>

#include "analysis/check/report.hpp"
#include "check/waits.hpp"

namespace aieutil::check {

/// A wait for a token that cannot end.
struct Hang {
  const Stretch& stretch;
  const sim::Play& play;
  const Waits& waits;
  const Names& names;
  TileChannel awaited;
  Moment at;
};

/// Says why in one clause: "instruction 14 waits for 18 buffers from out, but in sends enough for 9". If one of
/// `findings` is the reason, that is taken out of them.
[[nodiscard]] Violation cause_of(const Hang& hang, std::vector<Violation>& findings);

}  // namespace aieutil::check
