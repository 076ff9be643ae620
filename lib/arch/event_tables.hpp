#pragma once

#include <span>

#include "arch/events.hpp"

/// The rows behind `events_of`.
namespace aieutil::event_tables {

[[nodiscard]] std::span<const EventInfo> aie(Module module);
[[nodiscard]] std::span<const EventInfo> aie_ml(Module module);

}  // namespace aieutil::event_tables
