#pragma once

#include <aieutil/host_trace/control.hpp>
#include <optional>

namespace aieutil::host_trace::detail {

/// `config` with the environment's overrides; nothing, after a complaint, if a setting is wrong.
[[nodiscard]] std::optional<Config> effective_config(Config config);

}  // namespace aieutil::host_trace::detail
