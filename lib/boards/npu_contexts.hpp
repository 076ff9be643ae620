#pragma once

// Which of an NPU's contexts a command is about, and what must be said of the others.

#include <vector>

#include "boards/design_choice.hpp"
#include "boards/readiness.hpp"
#include "driver/device.hpp"

namespace aieutil::boards {

/// Those that fit `choice` and, unless that names one, $AIEUTIL_NPU_PID.
[[nodiscard]] std::vector<HardwareContext> chosen_contexts(std::vector<HardwareContext> all,
                                                           const DesignChoice& choice);

/// Why none fits.
[[nodiscard]] Obstacle no_chosen_context(const DesignChoice& choice);
/// Several fit. Nothing is written to a context that the user may not have meant.
[[nodiscard]] Obstacle several_chosen_contexts();

/// The notes of a `LoadedDesign`: that the NPU is shared, and which context is shown if several were chosen.
[[nodiscard]] std::vector<std::string> notes_on_sharing(const HardwareContext& shown,
                                                        const std::vector<HardwareContext>& all,
                                                        bool is_one_of_several);
[[nodiscard]] JobCounts jobs_of(const HardwareContext& shown, const std::vector<HardwareContext>& all);

}  // namespace aieutil::boards
