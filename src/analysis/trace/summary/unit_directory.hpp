#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/trace/trace_report.hpp"

namespace aieutil::trace {

/// The packet id of each unit that sent something.
using SeenUnits = std::map<Unit, std::uint8_t>;

/// Names each unit's slots: from the device if it told, else from the design, else from `--events`.
class UnitDirectory {
 public:
  /// Throws `UsageError` for more than eight slot names.
  UnitDirectory(const TraceRecording& recording, const Context& context, const std::vector<std::string>& slot_names);

  [[nodiscard]] const UnitSetup& setup_of(Unit unit) const;
  /// The units that a device or a design set up.
  [[nodiscard]] const std::map<Unit, UnitSetup>& configured() const { return configured_; }

 private:
  std::map<Unit, UnitSetup> configured_;
  UnitSetup unconfigured_;
};

}  // namespace aieutil::trace
