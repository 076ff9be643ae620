#pragma once

#include "model/plan.hpp"
#include "model/routes.hpp"

namespace aieutil::diagnosis {

/// The name that the plan's entries have for their metric set.
constexpr std::string_view verdict_set = "bottleneck";
/// In that set it is narrowed to the cycles in which a DMA channel waits for a memory bank.
constexpr std::string_view dma_wait_group = "GROUP_DMA_ACTIVITY";

/// What `record` measures when no ini says otherwise: enough for a verdict in one pass. Each kernel
/// gets its active time and its four stalls, each port its running and stalled time. An interface tile has two
/// counters, so where it has several ports, `routes` tells which other tiles their words pass. It also supplies the
/// ports of a design that has no metadata.
[[nodiscard]] ProfilePlan verdict_plan(const Design& design, const status::Routes& routes);

}  // namespace aieutil::diagnosis
