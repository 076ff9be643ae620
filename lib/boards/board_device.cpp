#include "boards/board_device.hpp"

#include "boards/kernel_files.hpp"
#include "boards/live_log.hpp"

namespace aieutil::boards {

Nanoseconds BoardDevice::uptime() { return kernel_.uptime().value_or(Nanoseconds{}); }

void BoardDevice::wait(Nanoseconds duration) {
  if (duration > Nanoseconds{}) kernel_.sleep(duration);
}

void BoardDevice::choose(DesignChoice choice) {
  let_go();
  forget_design();
  choice_ = std::move(choice);
}

std::string BoardDevice::state_name(ArrayColumn first, std::string_view extension) const {
  return fmt::format("board-{}{}.{}", id_, first.value == 0 ? "" : fmt::format("-column-{}", first.value), extension);
}

void BoardDevice::require_live_kernel() const {
  if (!kernel_.is_live()) throw Blocked(saved_tree_obstacle());
}

void BoardDevice::add_common_obstacles(Readiness& readiness) const {
  if (std::optional<Obstacle> obstacle = kernel_log_obstacle(kernel_)) readiness.obstacles.push_back(*obstacle);
  const bool in_default_folder = kernel_.state_folder().path_of("").starts_with("/run/aieutil/");
  if (readiness.can(Ability::counters) && in_default_folder && kernel_.machine().is_root == false &&
      !node_exists(kernel_, "/run/aieutil")) {
    readiness.obstacles.push_back({.blocks = {Ability::counters, Ability::trace},
                                   .problem = "only root can create /run/aieutil, where a board's state is kept",
                                   .remedy = "run as root, or set AIEUTIL_STATE_DIR to a folder of your own"});
  }
}

void BoardDevice::lock() {
  if (kernel_.is_live() && !lock_) lock_ = kernel_.state_folder().lock(state_name(state_column(), "json"));
}

void BoardDevice::unlock() { lock_ = FileDescriptor{}; }

std::optional<std::string> BoardDevice::load() {
  return kernel_.state_folder().read(state_name(state_column(), "json"));
}

void BoardDevice::save(std::optional<std::string> text) {
  require_live_kernel();
  const StateFolder folder = kernel_.state_folder();
  if (text) return folder.replace(state_name(state_column(), "json"), *text);
  folder.remove(state_name(state_column(), "json"));
  release_leftovers();
}

}  // namespace aieutil::boards
