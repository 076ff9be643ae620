#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "boards/kernel.hpp"
#include "driver/device.hpp"

namespace aieutil::boards {

/// A partition that exists now.
struct PartitionFolder {
  std::string path;
  Partition partition;
  /// It changes each time that the partition is created anew.
  std::uint64_t inode = 0;

  friend bool operator==(const PartitionFolder&, const PartitionFolder&) = default;
};

/// One of zocl's places for an xclbin. It keeps the name of the last one, even after that design has gone.
struct XclbinSlot {
  std::uint64_t number = 0;
  std::string uuid;

  friend bool operator==(const XclbinSlot&, const XclbinSlot&) = default;
};

using Uuid = std::array<std::uint8_t, 16>;
[[nodiscard]] std::optional<Uuid> parse_uuid(std::string_view text);
[[nodiscard]] std::string uuid_text(const Uuid& uuid);

/// All that a Versal board tells without any privilege. None of it disturbs the array.
class VersalSysfs {
 public:
  static constexpr std::size_t metadata_limit = 64 << 20;

  /// `render_node` is zocl's, such as "renderD128"; empty if zocl is absent.
  VersalSysfs(Kernel& kernel, std::string render_node) : kernel_(kernel), render_node_(std::move(render_node)) {}

  [[nodiscard]] const std::string& render_node() const { return render_node_; }
  [[nodiscard]] std::string zocl_path(std::string_view node) const;
  [[nodiscard]] std::optional<Geometry> geometry() const;
  /// From west to east.
  [[nodiscard]] std::vector<PartitionFolder> partitions() const;
  /// Whether it is still the same partition. One system call.
  [[nodiscard]] bool still_has(const PartitionFolder& folder) const { return inode_of(folder.path) == folder.inode; }
  /// A text that changes each time that the partition is created anew.
  [[nodiscard]] std::string identity(const PartitionFolder& folder) const;
  [[nodiscard]] std::vector<XclbinSlot> slots() const;
  /// zocl has made its first partition, and has yet to name the xclbin.
  [[nodiscard]] bool is_loading() const;
  /// Empty with several slots: zocl would then write past the end of a buffer in the kernel.
  [[nodiscard]] std::string metadata() const;
  /// That of the AI Engine's slot; nothing if several could be.
  [[nodiscard]] std::optional<std::string> xclbin_uuid() const;
  /// Whether zocl has the files that it had from 2022.1 to 2023.1 only.
  [[nodiscard]] bool has_files_of_2022() const;
  [[nodiscard]] std::optional<Megahertz> clock() const;
  /// Nothing if the partition no longer has the tile's folder.
  [[nodiscard]] std::optional<bool> is_gated(const PartitionFolder& folder, Tile tile) const;
  /// Adds zocl's node and the partitions' as sources.
  void add_errors(ErrorLog& log) const;

 private:
  [[nodiscard]] std::optional<std::uint64_t> inode_of(const std::string& path) const;
  [[nodiscard]] std::string read_metadata() const;

  Kernel& kernel_;
  std::string render_node_;
};

/// Whether the AI Engine driver has an array.
[[nodiscard]] bool has_versal_array(Kernel& kernel);

/// Whether the kernel is of a series that we take to have the list of partitions' descriptors.
[[nodiscard]] bool kernel_lists_partitions(Kernel& kernel);

/// zocl's `xclbinid`, without the slots that have no name.
[[nodiscard]] std::vector<XclbinSlot> parse_slots(std::string_view text);
/// An aperture's `hardware_info`. Nothing for a generation or a shape that we have no tables for.
[[nodiscard]] std::optional<Geometry> parse_hardware_info(std::string_view text);
/// The shape that a design was compiled for, for kernels that lack `hardware_info`.
[[nodiscard]] std::optional<Geometry> geometry_in_metadata(std::string_view metadata);

}  // namespace aieutil::boards
