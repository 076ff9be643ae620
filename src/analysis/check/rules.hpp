#pragma once

// The checks that need no model of the cores.

#include <vector>

#include "analysis/check/names.hpp"
#include "analysis/check/report.hpp"
#include "analysis/check/survey.hpp"

namespace aieutil::check {

struct RuleScope {
  /// Without it, channels may be started and locks set by what is not seen.
  bool has_sequence = false;
  /// False for routes that are our own guess, and for those that are not all there.
  bool has_routes = true;
};

/// Adds a warning for each rule that is broken, once for a channel.
void apply_rules(const Geometry& geometry, Stretch& stretch, RuleScope scope, const Names& names,
                 std::vector<Violation>& findings);

}  // namespace aieutil::check
