#pragma once

#include <vector>

#include "arch/events.hpp"

/// The rows behind `events_of`.
namespace aieutil::event_tables {

[[nodiscard]] std::vector<EventInfo> aie(Module module);
[[nodiscard]] std::vector<EventInfo> aie_ml(Module module);
[[nodiscard]] std::vector<EventInfo> aie2p(Module module);
[[nodiscard]] std::vector<EventInfo> aie2ps(Module module);

}  // namespace aieutil::event_tables
