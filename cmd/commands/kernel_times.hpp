#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/trace/trace_report.hpp"
#include "model/design.hpp"
#include "sim/design/play.hpp"
#include "sim/model/script.hpp"

namespace aieutil::cmd {

/// The kernels that a compiled design's cores call, and the cycles that the user gives them for the simulator.
class KernelTimes {
 public:
  /// `cores` is what playing the design has shown.
  KernelTimes(const Design& design, const std::vector<sim::CoreTotals>& cores);

  /// One `--kernel-cycles`. Throws `UsageError` if it names nothing that the design has.
  void set(std::string_view setting);
  /// Gives the kernels that have no time yet the mean length of their regions. False if the trace times none.
  [[nodiscard]] bool take_from(const trace::TraceReport& trace);

  /// In the design's own columns.
  [[nodiscard]] std::vector<sim::KernelTime> times() const;
  /// "matmul 3,828", for each name and time once; and the names of those without one.
  [[nodiscard]] std::vector<std::string> timed() const;
  [[nodiscard]] std::vector<std::string> untimed() const;

 private:
  struct Kernel {
    Tile tile;
    sim::Callee callee;
    /// Without symbols, "kernel at 0x7c0", which means the same code only in the same tile.
    std::string name;
    bool has_symbol = false;
    std::optional<Cycles> cycles;
    /// How narrowly the setting that gave the time names it.
    unsigned rank = 0;
  };

  [[nodiscard]] static unsigned rank_of(const Kernel& kernel, std::string_view name);
  [[nodiscard]] const Kernel* kernel_behind(const trace::StreamReport& stream, const trace::RegionGroup& group,
                                            Tile tile) const;

  std::vector<Kernel> kernels_;
};

}  // namespace aieutil::cmd
