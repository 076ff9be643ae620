#include "sim/model/image.hpp"

#include <algorithm>

#include "sim/model/archive.hpp"

namespace aieutil::sim {
namespace {

bool is_core_tile(const Geometry& geometry, Tile tile) { return geometry.contains(Unit{tile, Module::core}); }

bool is_sound(const Geometry& geometry, const Step& step) {
  if (step.action == Action::spend)
    return step.cycles.value >= 1 && step.cycles.value <= last_cycle && step.stall_bit < 4;
  return step.action == Action::stamp ||
         (is_core_tile(geometry, step.buffers.tile) && step.buffers.depth >= 1 && step.stall_bit < 4);
}

bool is_sound(const Geometry& geometry, const Program& program) {
  return is_core_tile(geometry, program.tile) && std::ranges::count(program.steps, Action::spend, &Step::action) > 0 &&
         std::ranges::all_of(program.steps, [&](const Step& step) { return is_sound(geometry, step); });
}

bool is_sound(const Geometry& geometry, const Feed& feed) {
  return geometry.contains(feed.port.tile) && feed.pace >= Feed::full_pace;
}

bool is_sound(const Geometry& geometry, const Fault& fault) { return geometry.contains(fault.unit); }

}  // namespace

void Image::check() const {
  require_intact(find_board(geometry) != nullptr && is_plausible_clock(clock) && top_rows.size() == geometry.columns);
  const auto sound = [this](const auto& part) { return is_sound(geometry, part); };
  require_intact(std::ranges::all_of(programs, sound) && std::ranges::all_of(feeds, sound) &&
                 std::ranges::all_of(faults, sound));
}

}  // namespace aieutil::sim
