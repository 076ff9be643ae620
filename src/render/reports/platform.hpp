#pragma once

#include "model/platform.hpp"
#include "render/writers/section.hpp"

namespace aieutil::status {

void print(const PlatformReport& report, Page& page);
/// The value of `platforms`.
[[nodiscard]] Json report_json(const PlatformReport& report);
[[nodiscard]] Json xbutil_json(const PlatformReport& report);
/// What a device can do and what stands in the way, as the host report shows it too.
void print_abilities(const boards::Readiness& readiness, Page& page);
void print_obstacles(const std::vector<boards::Obstacle>& obstacles, Page& page);

/// Adds `abilities` and `obstacles` to an object.
void add_abilities(const boards::Readiness& readiness, Json& object);

}  // namespace aieutil::status
