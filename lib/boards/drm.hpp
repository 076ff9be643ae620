#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>

#include "boards/kernel_files.hpp"

namespace aieutil::boards {

struct DriverVersion {
  int major = 0;
  int minor = 0;

  friend constexpr auto operator<=>(const DriverVersion&, const DriverVersion&) = default;
};

/// "2.18".
[[nodiscard]] std::string to_string(DriverVersion version);

/// An open DRM node whose driver has said who it is. DRM dispatches on an ioctl's low byte alone, so nothing else may
/// be sent before that is known.
struct DrmNode {
  KernelFile file;
  DriverVersion version;
};

/// Throws `Blocked` if the node does not open, or if its driver's name does not start with `driver`.
[[nodiscard]] DrmNode open_drm_node(Kernel& kernel, const std::string& path, std::string_view driver);

namespace abi {

struct DrmVersion {
  std::int32_t major, minor, patch;
  std::uint64_t name_length, name, date_length, date, description_length, description;
};
static_assert(offsetof(DrmVersion, name_length) == 16 && offsetof(DrmVersion, name) == 24);
constexpr Ioctl<DrmVersion, 0xC0406400> drm_version;

struct DrmPrimeHandle {
  std::uint32_t handle, flags;
  std::int32_t descriptor;
};
constexpr Ioctl<DrmPrimeHandle, 0xC00C642D> drm_handle_to_descriptor;

struct DrmGemClose {
  std::uint32_t handle, padding;
};
constexpr Ioctl<DrmGemClose, 0x40086409> drm_gem_close;

}  // namespace abi
}  // namespace aieutil::boards
