#pragma once

#include <optional>

#include "base/json_fwd.hpp"
#include "plan/metric_sets.hpp"
#include "render/writers/page.hpp"

namespace aieutil::plan {

/// What `list metrics` shows: the sets of one generation, or of all.
struct MetricList {
  std::optional<Generation> generation;

  [[nodiscard]] bool has(const MetricSet& set) const { return !generation || set.exists_on(*generation); }
};

/// A line for each set. A verbose page adds its other names and its events.
void print(const MetricList& list, Page& page);
/// An array. Event ids differ between generations, so they are null unless the list is for one.
[[nodiscard]] Json report_json(const MetricList& list);

}  // namespace aieutil::plan
