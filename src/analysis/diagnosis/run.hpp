#pragma once

#include "analysis/diagnosis/demand.hpp"
#include "analysis/diagnosis/liveness.hpp"

namespace aieutil::diagnosis {

/// What the evidence says about one run, before any verdict on it.
struct Run {
  Measures measures;
  Dataflow flow;
  Liveness liveness;
  Extent extent = Extent::under_way;
};

[[nodiscard]] Run study_run(const Evidence& evidence, const Context& context);

}  // namespace aieutil::diagnosis
