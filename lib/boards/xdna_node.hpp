#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "boards/array_status.hpp"
#include "boards/driver_calls.hpp"
#include "boards/drm.hpp"

namespace aieutil::boards {

/// How a driver refuses a request that it does not have, or an ioctl.
[[nodiscard]] inline bool is_not_offered(SystemResult result) {
  return result.error == EOPNOTSUPP || result.error == EINVAL;
}

/// amdxdna's device node. A query that the driver refuses throws `Error`.
class XdnaNode {
 public:
  /// Throws `Blocked` if it does not open.
  XdnaNode(Kernel& kernel, const std::string& path) : node_(open_drm_node(kernel, path, "amdxdna")) {}

  [[nodiscard]] DriverVersion version() const { return node_.version; }
  [[nodiscard]] std::vector<NamedClock> clocks() const;
  /// By pid, then id.
  [[nodiscard]] std::vector<HardwareContext> contexts();
  /// Empty where the driver does not give them.
  [[nodiscard]] std::vector<std::uint32_t> column_loads() const;
  [[nodiscard]] ArrayStatus array_status(Geometry geometry) const;
  /// The last one, if there was any: the driver keeps no more. Nothing if it does not keep even that.
  [[nodiscard]] std::optional<std::vector<ErrorRecord>> errors();

  /// Four bytes from a register, or any number of words from memory. The caller interprets a failure.
  [[nodiscard]] SystemResult read_tile(const HardwareContext& context, Tile tile, Offset offset, std::span<char> bytes,
                                       bool is_memory) const;
  [[nodiscard]] SystemResult write_tile(const HardwareContext& context, Tile tile, Offset offset,
                                        std::uint32_t value) const;

  /// Whether the driver dumps a context's tiles before it resets them after a time-out. Nothing if it cannot.
  [[nodiscard]] std::optional<bool> dumps_at_timeout() const;
  /// For the whole device, and only by root. Turning it off discards the dumps that were kept.
  [[nodiscard]] SystemResult set_dumps_at_timeout(bool on) const;
  /// The dump kept at a time-out, which the driver then forgets; else a new one. The driver does not say which.
  [[nodiscard]] std::string core_dump(const HardwareContext& context) const;

 private:
  template <typename Value>
  [[nodiscard]] SystemResult ask(abi::XdnaInfo info, std::span<Value> values) const;
  template <typename Value>
  void query(abi::XdnaInfo info, std::span<Value> values, std::string_view what) const;
  [[nodiscard]] std::optional<std::vector<HardwareContext>> long_contexts();
  [[nodiscard]] std::vector<HardwareContext> short_contexts() const;

  DrmNode node_;
  // Each refusal can leave a line in the kernel log, so what was refused is not asked for again.
  bool has_long_contexts_ = node_.version >= abi::xdna_with_long_contexts;
  bool has_last_error_ = node_.version >= abi::xdna_with_last_error;
};

/// `node` must outlive it.
[[nodiscard]] std::unique_ptr<DriverCalls> xdna_calls(XdnaNode& node, const Geometry& geometry);

}  // namespace aieutil::boards
