#include "boards/kernel_files.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::boards {
namespace {

/// What is hidden from this user counts as absent. Taking any other failure for that could make one design look like
/// another.
bool was_found(const Kernel& kernel, const std::string& path, SystemResult result) {
  constexpr std::array absences{ENOENT, ENOTDIR, EACCES, EPERM};
  if (!result && std::ranges::count(absences, result.error) == 0)
    throw Error("{}", cannot(kernel, "read", path, result.error));
  return static_cast<bool>(result);
}

}  // namespace

NodeText read_node(Kernel& kernel, const std::string& path, std::size_t limit) {
  const KernelFile file(kernel, path, OpenAs::file);
  if (!file) return {.error = file.error()};
  NodeText node;
  std::array<char, 4096> page;
  while (node.text.size() <= limit) {
    const SystemResult count = kernel.read(file.get(), page);
    if (!count) return {.error = count.error};
    if (count.value == 0) return node;
    node.text.append(page.data(), static_cast<std::size_t>(count.value));
  }
  return {.error = EFBIG};
}

std::optional<std::string> node_text(Kernel& kernel, const std::string& path, std::size_t limit) {
  NodeText node = read_node(kernel, path, limit);
  // A node that is removed while it is open gives ENODEV.
  if (node.is_absent() || node.error == ENODEV) return std::nullopt;
  if (!node) throw Error("{}", cannot(kernel, "read", path, node.error));
  return std::move(node.text);
}

std::string boot_id(Kernel& kernel) {
  return std::string(trim(node_text(kernel, "/proc/sys/kernel/random/boot_id").value_or("")));
}

std::optional<std::string> first_line_of(Kernel& kernel, const std::string& path) {
  const std::string text = read_node(kernel, path).text;
  // The device tree ends its strings with a zero.
  const std::string_view line = trim(std::string_view(text).substr(0, std::min(text.find('\0'), text.find('\n'))));
  return line.empty() ? std::nullopt : std::optional<std::string>(line);
}

bool node_exists(Kernel& kernel, const std::string& path) {
  std::uint64_t ignored = 0;
  return was_found(kernel, path, kernel.inode(path, ignored));
}

std::vector<std::string> entries_of(Kernel& kernel, const std::string& folder, std::string_view prefix) {
  std::vector<std::string> names;
  if (!was_found(kernel, folder, kernel.list(folder, names))) return {};
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(prefix); });
  std::ranges::sort(names);
  return names;
}

std::string cannot(const Kernel& kernel, std::string_view verb, const std::string& path, int error) {
  return system_error(fmt::format("cannot {} {}", verb, kernel.shown_path(path)), error).what();
}

Obstacle unopened_device(const Kernel& kernel, const std::string& path, int error) {
  if (!kernel.is_live()) return saved_tree_obstacle();
  const bool refused = error == EACCES || error == EPERM;
  return no_registers(cannot(kernel, "open", path, error),
                      refused ? "run as root, or join the group that owns it"
                              : "check that the driver is loaded, and in a container that the node is passed in");
}

}  // namespace aieutil::boards
