#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "boards/kernel.hpp"
#include "driver/device.hpp"

namespace aieutil::boards {

/// A partition that exists now.
struct PartitionFolder {
  std::string path;
  Partition partition;
};

/// All that a Versal board tells without any privilege. None of it disturbs the array.
class VersalSysfs {
 public:
  static constexpr std::size_t metadata_limit = 64 << 20;

  /// `render_node` is zocl's, such as "renderD128"; empty if zocl is absent.
  VersalSysfs(Kernel& kernel, std::string render_node) : kernel_(kernel), render_node_(std::move(render_node)) {}

  [[nodiscard]] const std::string& render_node() const { return render_node_; }
  [[nodiscard]] std::optional<Geometry> geometry() const;
  /// The westmost, if there are several.
  [[nodiscard]] std::optional<PartitionFolder> partition() const;
  [[nodiscard]] std::size_t partition_count() const { return partitions().size(); }
  /// Differs from one life of a partition to the next. Nothing while the partition is appearing or going.
  [[nodiscard]] std::optional<std::string> identity(const PartitionFolder& folder) const;
  [[nodiscard]] std::string metadata() const;
  [[nodiscard]] std::optional<std::string> xclbin_uuid() const;
  [[nodiscard]] std::optional<Megahertz> clock() const;
  /// Nothing if the partition no longer has the tile's folder.
  [[nodiscard]] std::optional<bool> is_gated(const PartitionFolder& folder, Tile tile) const;
  /// Adds zocl's node and the partitions' as sources.
  void add_errors(ErrorLog& log) const;

 private:
  [[nodiscard]] std::vector<PartitionFolder> partitions() const;
  [[nodiscard]] std::string zocl_path(std::string_view node) const;

  Kernel& kernel_;
  std::string render_node_;
};

/// Whether the AI Engine driver has an array.
[[nodiscard]] bool has_versal_array(Kernel& kernel);

/// An aperture's `hardware_info`. Nothing for a generation or a shape that we have no tables for.
[[nodiscard]] std::optional<Geometry> parse_hardware_info(std::string_view text);
/// The shape that a design was compiled for, for kernels that lack `hardware_info`.
[[nodiscard]] std::optional<Geometry> geometry_in_metadata(std::string_view metadata);

}  // namespace aieutil::boards
