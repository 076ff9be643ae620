#pragma once

#include <map>
#include <string_view>

#include "boards/design_choice.hpp"
#include "boards/zocl_node.hpp"
#include "driver/trace_mover.hpp"

namespace aieutil::boards {

/// The AI Engine's movers in the `debug_ip_layout` of the xclbin in `slot`. Throws `Error` if that is cut short.
[[nodiscard]] std::vector<TraceMover> movers_in(std::string_view debug_layout, std::uint64_t slot);

/// Those of the loaded xclbins.
[[nodiscard]] std::vector<TraceMover> loaded_movers(Kernel& kernel, const VersalSysfs& sysfs,
                                                    const std::optional<SeenLogic>& seen);

/// The registers of the PL's debug IP, mapped when first needed. Touching them while the PL is loaded anew can hang
/// the board, so loads must be kept out from the first use until `close`.
class Apertures {
 public:
  /// Both must outlive this.
  Apertures(Kernel& kernel, ZoclNode& zocl) : kernel_(kernel), zocl_(zocl) {}
  Apertures(const Apertures&) = delete;
  Apertures& operator=(const Apertures&) = delete;
  ~Apertures() { close(); }

  /// Empty if no loaded xclbin has registers that begin there.
  [[nodiscard]] std::span<char> find(std::uint64_t base);
  /// Throws `Error` instead.
  [[nodiscard]] std::span<char> at(std::uint64_t base);
  void close() noexcept;

 private:
  Kernel& kernel_;
  ZoclNode& zocl_;
  std::map<std::uint64_t, std::span<char>> mapped_;
};

}  // namespace aieutil::boards
