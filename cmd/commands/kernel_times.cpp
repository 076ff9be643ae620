#include "commands/kernel_times.hpp"

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "line/values.hpp"

namespace aieutil::cmd {
namespace {

std::string core_name_of(Tile tile) { return fmt::format("core_{}_{}", tile.column.value, tile.row.value); }

/// From the core's ELF file; or else from MLIR that names as many kernels as the core was seen to call.
std::optional<std::string> symbol_of(const Design& design, const sim::CoreTotals& played, std::size_t index) {
  const CoreDesign* core = design.core_at(design.in_array(played.tile));
  if (core == nullptr) return std::nullopt;
  const ProgramFunction* function = core->program ? core->program->function_at(played.callees[index].address) : nullptr;
  if (function != nullptr) return std::string(without_build_hash(function->name));
  const std::vector<std::string> names = core->kernels();
  if (!core->calls_have_names || names.size() != played.callees.size()) return std::nullopt;
  return std::string(without_build_hash(names[index]));
}

}  // namespace

KernelTimes::KernelTimes(const Design& design, const std::vector<sim::CoreTotals>& cores) {
  for (const sim::CoreTotals& core : cores) {
    for (std::size_t index = 0; index < core.callees.size(); ++index) {
      const std::optional<std::string> symbol = symbol_of(design, core, index);
      kernels_.push_back({.tile = core.tile,
                          .callee = core.callees[index],
                          .name = symbol.value_or(fmt::format("kernel at {:#x}", core.callees[index].address)),
                          .has_symbol = symbol.has_value()});
    }
  }
}

unsigned KernelTimes::rank_of(const Kernel& kernel, std::string_view name) {
  if (without_build_hash(name) == kernel.name || parse_unsigned(name) == kernel.callee.address) return 3;
  if (name == core_name_of(kernel.tile)) return 2;
  return equal_ignoring_case(name, "all") ? 1 : 0;
}

void KernelTimes::set(std::string_view setting) {
  const std::size_t sign = setting.rfind('=');
  if (sign == std::string_view::npos) {
    throw UsageError("--kernel-cycles takes NAME=N, such as matmul=3800 or all=1000, not {}", quote(setting));
  }
  const std::string_view name = trim(setting.substr(0, sign));
  const Cycles cycles = cycles_from(trim(setting.substr(sign + 1)), "kernel-cycles");
  if (cycles.value < 1 || cycles.value > sim::most_kernel_cycles) {
    throw UsageError("--kernel-cycles takes 1 to {} cycles, not {}", format_count(sim::most_kernel_cycles),
                     format_count(cycles.value));
  }
  if (kernels_.empty()) {
    throw UsageError(
        "--kernel-cycles has nothing to set: no core was seen to call a kernel, and their own code is timed");
  }
  std::vector<std::string> names{"all"};
  bool is_known = false;
  for (Kernel& kernel : kernels_) {
    const unsigned rank = rank_of(kernel, name);
    is_known |= rank > 0;
    add_once(names, kernel.has_symbol ? kernel.name : fmt::format("{:#x}", kernel.callee.address));
    if (rank == 0 || rank < kernel.rank) continue;
    kernel.cycles = cycles;
    kernel.rank = rank;
  }
  if (is_known) return;
  add_once(names, core_name_of(kernels_.front().tile));
  throw UsageError("--kernel-cycles: the design calls no kernel {}; {}", quote(name), suggest(name, names));
}

const KernelTimes::Kernel* KernelTimes::kernel_behind(const trace::StreamReport& stream,
                                                      const trace::RegionGroup& group, Tile tile) const {
  const Kernel* marking = nullptr;
  unsigned markers = 0;
  for (const Kernel& kernel : kernels_) {
    if (kernel.name == without_build_hash(group.name) && (kernel.has_symbol || kernel.tile == tile)) return &kernel;
    if (kernel.tile != tile || !kernel.callee.marks_region) continue;
    marking = &kernel;
    ++markers;
  }
  return markers == 1 && stream.region_groups.size() == 1 ? marking : nullptr;
}

bool KernelTimes::take_from(const trace::TraceReport& trace) {
  std::vector<std::pair<Kernel, Tile>> measured;
  for (const trace::StreamReport& stream : trace.streams) {
    const unsigned shift = trace.column_shift.value_or(ArrayColumn{0}).value;
    const Tile tile = tile_at(stream.unit.tile.column.value - shift, stream.unit.tile.row.value);
    for (const trace::RegionGroup& group : stream.region_groups) {
      const Kernel* kernel = kernel_behind(stream, group, tile);
      if (kernel == nullptr || group.durations.count == 0) continue;
      const auto mean = static_cast<std::uint64_t>(std::llround(group.durations.mean()));
      measured.emplace_back(*kernel, tile).first.cycles =
          Cycles{std::clamp<std::uint64_t>(mean, 1, sim::most_kernel_cycles)};
    }
  }
  // A core's own regions come first; one that was not traced is like another that calls the same kernel.
  for (const bool needs_own_tile : {true, false}) {
    for (Kernel& kernel : kernels_) {
      for (const auto& [like, tile] : measured) {
        const bool fits = like.name == kernel.name && (needs_own_tile ? tile == kernel.tile : kernel.has_symbol);
        if (fits && !kernel.cycles) kernel.cycles = like.cycles;
      }
    }
  }
  return !measured.empty();
}

std::vector<sim::KernelTime> KernelTimes::times() const {
  std::vector<sim::KernelTime> times;
  for (const Kernel& kernel : kernels_) {
    if (kernel.cycles) times.push_back({kernel.tile, kernel.callee.address, *kernel.cycles});
  }
  return times;
}

std::vector<std::string> KernelTimes::timed() const {
  std::vector<std::string> names;
  for (const Kernel& kernel : kernels_) {
    if (kernel.cycles) add_once(names, fmt::format("{} {}", kernel.name, format_count(kernel.cycles->value)));
  }
  return names;
}

std::vector<std::string> KernelTimes::untimed() const {
  std::vector<std::string> names;
  for (const Kernel& kernel : kernels_) {
    if (!kernel.cycles) add_once(names, kernel.name);
  }
  return names;
}

}  // namespace aieutil::cmd
