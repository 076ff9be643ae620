#pragma once

// What `configure` and `record` do alike.

#include <optional>

#include "backend/backend.hpp"
#include "formats/hints.hpp"
#include "line/arguments.hpp"
#include "measure/configure/configure.hpp"
#include "plan/ini/settings.hpp"

namespace aieutil::cmd {

[[nodiscard]] SettingsRequest settings_request_from(const Arguments& arguments);
[[nodiscard]] configure::Options configure_options_from(const Arguments& arguments, Backend* backend);

/// The design that is loaded on the device. Throws `Error` if there is none.
[[nodiscard]] Design loaded_design_of(Device& device, const capture::Hints& hints);
/// `--clock`, else the device's, else the design's.
[[nodiscard]] std::optional<Clock> best_clock(const capture::Hints& hints, Device* device, const Design& design);
[[nodiscard]] Plan plan_at(const std::optional<Clock>& clock, const Settings& settings, const Design& design,
                           Diagnostics& diagnostics);

/// Without `--design`, the files that the back end has of its design.
[[nodiscard]] capture::Hints with_design_of(Backend& backend, capture::Hints hints);

}  // namespace aieutil::cmd
