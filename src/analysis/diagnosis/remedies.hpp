#pragma once

// What a change would gain: each is made in the models that fit the counts, and those are played again.

#include <span>
#include <string>
#include <vector>

#include "analysis/diagnosis/replay.hpp"
#include "analysis/diagnosis/verdict.hpp"

namespace aieutil::diagnosis {

/// `models` are from `fit_models`, and not empty.
[[nodiscard]] Judgement judge_by_model(std::span<const GraphModel> models, const Demands& demands,
                                       const Dataflow& flow);

/// Puts in each input's own time, where the models agree on it.
void take_input_demands(Demands& demands, std::span<const GraphModel> models);

}  // namespace aieutil::diagnosis
