#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/trace/trace_report.hpp"

namespace aieutil::trace {

/// The packet id of each unit that sent something.
using SeenUnits = std::map<Unit, std::uint8_t>;

/// Where a design's columns lie in the array.
struct Placement {
  ArrayColumn shift;
  /// How many of the design's units are then in the trace.
  std::size_t units_found = 0;
  /// The other shifts that fit as well.
  std::vector<ArrayColumn> rivals;
};

/// The shift that puts most of the design's units on units that were seen; packet ids decide between equals.
[[nodiscard]] Placement place(const TraceDesign& design, const SeenUnits& seen);

/// Names each unit's slots: from the device if it told, else from the design, else from `--events`.
class UnitDirectory {
 public:
  /// `design` may be null. Throws `UsageError` for more than eight slot names.
  UnitDirectory(const TraceRecording& recording, const TraceDesign* design, ArrayColumn shift, const Context& context,
                const std::vector<std::string>& slot_names);

  [[nodiscard]] const UnitSetup& setup_of(Unit unit) const;
  /// The units that a device or a design set up.
  [[nodiscard]] const std::map<Unit, UnitSetup>& configured() const { return configured_; }
  /// Empty if unknown.
  [[nodiscard]] std::string name_at(Tile tile) const;

 private:
  const Context& context_;
  std::map<Unit, UnitSetup> configured_;
  std::map<Tile, std::string> kernels_;
  UnitSetup unconfigured_;
};

}  // namespace aieutil::trace
