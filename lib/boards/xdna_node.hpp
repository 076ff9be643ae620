#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "boards/array_status.hpp"
#include "boards/drm.hpp"

namespace aieutil::boards {

/// amdxdna's device node. A query that the driver refuses throws `Error`.
class XdnaNode {
 public:
  /// Throws `Blocked` if it does not open.
  XdnaNode(Kernel& kernel, const std::string& path) : node_(open_drm_node(kernel, path, "amdxdna")) {}

  [[nodiscard]] DriverVersion version() const { return node_.version; }
  [[nodiscard]] std::vector<NamedClock> clocks() const;
  /// By pid, then id.
  [[nodiscard]] std::vector<HardwareContext> contexts() const;
  [[nodiscard]] ArrayStatus array_status(Geometry geometry) const;
  /// The driver keeps only the last error.
  [[nodiscard]] std::optional<ErrorRecord> last_error() const;

  /// Four bytes from a register, or any number of words from memory. The caller interprets a failure.
  [[nodiscard]] SystemResult read_tile(const HardwareContext& context, Tile tile, Offset offset, std::span<char> bytes,
                                       bool is_memory) const;
  [[nodiscard]] SystemResult write_tile(const HardwareContext& context, Tile tile, Offset offset,
                                        std::uint32_t value) const;

 private:
  /// Returns the length that the driver left in the request.
  template <typename Value>
  std::size_t query(abi::XdnaInfo info, std::span<Value> values, std::string_view what) const;

  DrmNode node_;
};

}  // namespace aieutil::boards
