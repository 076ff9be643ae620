#include "boards/drm.hpp"

#include <array>

#include "base/text.hpp"

namespace aieutil::boards {

std::string to_string(DriverVersion version) { return fmt::format("{}.{}", version.major, version.minor); }

DrmNode open_drm_node(Kernel& kernel, const std::string& path, std::string_view driver) {
  KernelFile file(kernel, path, OpenAs::device);
  if (!file) throw Blocked(unopened_device(kernel, path, file.error()));
  std::array<char, 64> name{};
  abi::DrmVersion version{.name_length = name.size() - 1, .name = user_pointer(name.data())};
  const SystemResult asked = file.call(abi::drm_version, version);
  if (!asked) throw Blocked(no_registers(cannot(kernel, "query", path, asked.error), "see the kernel log"));
  if (!std::string_view(name.data()).starts_with(driver)) {
    throw Blocked(no_registers(fmt::format("{} belongs to the driver {}, not to {}", path, quote(name.data()), driver),
                               "check that /dev and /sys are those of the same machine"));
  }
  return {.file = std::move(file), .version = {.major = version.major, .minor = version.minor}};
}

}  // namespace aieutil::boards
