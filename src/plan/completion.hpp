#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/choices.hpp"
#include "model/design.hpp"

namespace aieutil {

/// The whole words that a partly typed `--set` word could become, one field further. A word that must go on ends in
/// '=' or ':'. `purpose` is the word after `configure`; `design` may be null.
[[nodiscard]] std::vector<std::string> complete_setting(std::string_view typed, std::optional<Purpose> purpose,
                                                        const Design* design);

}  // namespace aieutil
