#include "backend/machine.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "boards/discovery.hpp"
#include "line/values.hpp"

namespace aieutil::cmd {
namespace {

constexpr std::string_view simulator_id = "sim";

std::string describe_devices(const std::vector<std::string>& ids) {
  return join_each(ids, ", ",
                   [index = 0](const std::string& id) mutable { return fmt::format("{} ({})", index++, id); });
}

}  // namespace

Machine::Machine(boards::Kernel& kernel, const std::optional<std::string>& sysroot)
    : kernel_(kernel), saved_(sysroot ? boards::sysroot_kernel(*sysroot) : nullptr) {}

const std::vector<std::unique_ptr<boards::BoardDevice>>& Machine::found_boards() {
  if (!boards_) boards_ = boards::discover(kernel());
  return *boards_;
}

std::vector<std::string> Machine::device_ids() {
  std::vector<std::string> ids = transformed(found_boards(), &boards::BoardDevice::id);
  if (!saved_ && simulator_exists()) ids.emplace_back(simulator_id);
  return ids;
}

std::string Machine::choose(const std::string& choice) {
  const bool any = choice.empty() || choice == "default";
  const std::optional<std::uint64_t> index = parse_unsigned(choice);
  if (!any && !index && choice != simulator_id && !boards::is_bdf(choice)) {
    throw UsageError("{} is no device name; give an index, a BDF such as 0000:00:00.0, or 'sim'", quote(choice));
  }
  const std::vector<std::string> ids = device_ids();
  if (ids.empty() && saved_) {
    throw Error(
        "no device was found under {}; it should hold a copy of sys/, such as sys/class/drm/renderD128/device/errors",
        saved_->shown_path("/"));
  }
  if (ids.empty() || (choice == simulator_id && ids.back() != simulator_id)) {
    throw Error("{}; run 'aieutil sim load pipeline' for a simulated one, or read saved files with 'examine -i FILE'",
                choice == simulator_id ? "no simulator is loaded" : "no AI Engine device was found");
  }
  if (any && ids.size() > 1)
    throw UsageError("there are several devices; choose one with -d: {}", describe_devices(ids));
  if (any || (index && *index < ids.size())) return ids[index.value_or(0)];
  const auto named =
      std::ranges::find_if(ids, [&](const std::string& id) { return id == choice || boards::bdf_matches(choice, id); });
  if (named == ids.end())
    throw Error("there is no device {}; there {} {}", quote(choice), ids.size() == 1 ? "is" : "are",
                describe_devices(ids));
  return *named;
}

std::unique_ptr<Backend> Machine::open(const Arguments& arguments) {
  const std::optional<ArrayColumn> partition = partition_from(arguments);
  const std::string id = choose(to_lower(arguments.value("device").value_or("")));
  if (id == simulator_id && partition) throw UsageError("--partition is for boards; the simulator has one design");
  if (id == simulator_id) return simulator_backend();
  boards::BoardDevice& board = **std::ranges::find(found_boards(), id, &boards::BoardDevice::id);
  board.choose({.first_column = partition});
  opened_ = &board;
  return board_backend(board);
}

std::vector<status::HostDevice> Machine::devices() {
  std::vector<status::HostDevice> found;
  for (const auto& board : found_boards()) {
    if (board.get() != opened_) board->choose({});
    found.push_back({board->info(), board->readiness()});
  }
  if (saved_ || !simulator_exists()) return found;
  try {
    const std::unique_ptr<Backend> simulator = simulator_backend();
    found.push_back({simulator->device().info(), simulator->readiness()});
  } catch (const Error& error) {
    const boards::Obstacle damage{.blocks = {boards::all_abilities.begin(), boards::all_abilities.end()},
                                  .problem = error.what(),
                                  .remedy = "run 'aieutil sim load' again"};
    found.push_back({{.id = std::string(simulator_id), .name = "simulator", .simulated = true},
                     {.driver = "simulator", .obstacles = {damage}}});
  }
  return found;
}

}  // namespace aieutil::cmd
