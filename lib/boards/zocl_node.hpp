#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boards/driver_calls.hpp"
#include "boards/drm.hpp"
#include "boards/versal_sysfs.hpp"

namespace aieutil::boards {

/// Whether partitions can be had from /dev/aie0.
[[nodiscard]] bool offers_partition_list(Kernel& kernel);

/// A command's way to a Versal partition. zocl logs each opening of its node, so that is opened once, when it is first
/// needed. What needs it throws `Blocked` if it is absent, does not open, or has a version whose ioctls we do not know.
class ZoclNode {
 public:
  /// Both must outlive this.
  ZoclNode(Kernel& kernel, const VersalSysfs& sysfs) : kernel_(kernel), sysfs_(sysfs) {}

  /// With the version whose ioctls it has, which is not always the one that it reports.
  [[nodiscard]] const DrmNode& node();

  /// Opens a shared context on each loaded xclbin, which makes zocl refuse a load in its place. Where the design's own
  /// `uuid` is known and other slots cannot harm it, on that alone. It waits for a load that is under way.
  void keep_loads_out(const std::optional<std::string>& uuid);
  void let_loads_in() noexcept;

  /// A descriptor of the partition's file. Loads must be kept out for as long as it is open.
  [[nodiscard]] KernelFile open_partition(Partition partition, const Geometry& geometry);

 private:
  [[nodiscard]] SystemResult change_context(const std::string& uuid, std::uint32_t operation) const;
  [[nodiscard]] SystemResult ask_for_partition(std::uint32_t id);
  [[nodiscard]] SystemResult ask_for_frequency(std::uint32_t id);

  Kernel& kernel_;
  const VersalSysfs& sysfs_;
  std::optional<DrmNode> node_;
  /// The xclbins that we have a context on.
  std::vector<std::string> locked_;
};

/// `sysfs` must outlive it.
[[nodiscard]] std::unique_ptr<DriverCalls> zocl_calls(const VersalSysfs& sysfs, DriverVersion version,
                                                      SectionFinder find_section);

}  // namespace aieutil::boards
