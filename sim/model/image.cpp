#include "sim/model/image.hpp"

#include <algorithm>

#include "array/core/interpreter.hpp"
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

bool is_sound(const Geometry& geometry, const Script& script) {
  const auto is_sound_command = [&](const Command& command) {
    return geometry.contains(command.tile) && command.configuration < script.configurations.size();
  };
  const auto are_sound = [&](const std::vector<Command>& list) { return std::ranges::all_of(list, is_sound_command); };
  const auto is_sound_time = [](const KernelTime& time) {
    return time.cycles.value >= 1 && time.cycles.value <= most_kernel_cycles;
  };
  return scalar::can_interpret(geometry.generation) && !script.configurations.empty() && are_sound(script.commands) &&
         std::ranges::all_of(script.configurations, are_sound) &&
         std::ranges::all_of(script.kernel_times, is_sound_time) &&
         script.partition.first.value + script.partition.width <= geometry.columns;
}

}  // namespace

void Image::check() const {
  require_intact(find_board(geometry) != nullptr && is_plausible_clock(clock) && top_rows.size() == geometry.columns);
  const auto sound = [this](const auto& part) { return is_sound(geometry, part); };
  require_intact(std::ranges::all_of(programs, sound) && std::ranges::all_of(feeds, sound) &&
                 std::ranges::all_of(faults, sound));
  require_intact(!script || (sound(*script) && programs.empty() && feeds.empty()));
}

}  // namespace aieutil::sim
