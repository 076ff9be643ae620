// Which flags act on which reports, so that none is ignored in silence.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/report_options.hpp"
#include "reports/document.hpp"
#include "reports/selection.hpp"

namespace aieutil::examine {

/// A flag that only some reports can obey.
struct FlagUse {
  std::string_view flag;
  std::vector<std::string_view> reports;
  /// It narrows a report. One that cannot obey it is then shown whole, which the user must be told.
  bool narrows = false;
  /// What it adds is only in the text and in our JSON.
  bool needs_text_or_json = false;
};

[[nodiscard]] std::span<const FlagUse> flag_uses();

/// Throws `UsageError` if none of the reports can obey the flag. Otherwise returns a note on those that it leaves
/// whole, if any. `capture` is null before it has been taken.
std::optional<std::string> require_use(const FlagUse& use, const Selection& selection, const Capture* capture);

/// Throws `UsageError` if `--tile` names a place outside the array, or leaves every report empty.
void require_selected_tiles(const TileFilter& filter, const std::optional<Geometry>& geometry,
                            const Document& document);

}  // namespace aieutil::examine
