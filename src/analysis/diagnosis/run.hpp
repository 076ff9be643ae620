#pragma once

#include "analysis/diagnosis/demand.hpp"
#include "analysis/diagnosis/liveness.hpp"

namespace aieutil::diagnosis {

/// The measured times, the dataflow and the state of one run, from which its verdict is made.
struct Run {
  Measures measures;
  Dataflow flow;
  Liveness liveness;
  Extent extent = Extent::under_way;
};

[[nodiscard]] Run study_run(const Evidence& evidence, const Context& context);

}  // namespace aieutil::diagnosis
