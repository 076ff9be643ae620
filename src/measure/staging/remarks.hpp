#pragma once

#include <string>
#include <vector>

#include "model/plan.hpp"

namespace aieutil {

/// "(10,3) core, (10,3) memory, (11,3) core and 5 more units".
[[nodiscard]] std::string list_units(const std::vector<Unit>& units, std::size_t most_named = 3);

/// Gathers what there is to say about units, so that a remark that holds for 400 of them is made once.
class Remarks {
 public:
  /// Reads "<units>: <text>".
  void add(Severity severity, const PlanEntry& entry, std::string text) { add(severity, entry, "", std::move(text)); }
  /// Reads "<subject> on <unit> and 3 more tiles: <text>", for each kind of module.
  void add(Severity severity, const PlanEntry& entry, std::string subject, std::string text);
  /// A unit that cannot be traced: an error if a selector named it, a warning if `all` merely swept it up.
  void skip(const PlanEntry& entry, std::string_view reason);
  void report(Diagnostics& diagnostics) const;

 private:
  struct Remark {
    Severity severity;
    Location origin;
    std::string subject;
    std::string text;
    std::vector<Unit> units;
  };

  std::vector<Remark> remarks_;
};

}  // namespace aieutil
