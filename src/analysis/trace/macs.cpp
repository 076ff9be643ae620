#include "analysis/trace/macs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::trace {
namespace {

struct MacType {
  std::string_view name;
  /// What mlir-aie calls it.
  std::string_view short_name;
  /// Dense multiply-accumulates that one core can do in a cycle, by `Generation`; 0 where AMD publishes none.
  std::array<Fact<unsigned>, all_generations.size()> peaks;
};

constexpr auto mac_types = std::to_array<MacType>({{"int8xint4", "i8xi4", {0, 512, 0, 0}},
                                                   {"int8", "i8", {128, 256, 512, 0}},
                                                   {"int16xint8", "i16xi8", {64, 128, 0, 0}},
                                                   {"int16", "i16", {32, 64, 0, 0}},
                                                   {"int32xint16", "i32xi16", {16, 32, 0, 0}},
                                                   {"int32", "i32", {8, 0, 0, 0}},
                                                   {"cint16", "ci16", {8, 16, 0, 0}},
                                                   {"cint32", "ci32", {2, 0, 0, 0}},
                                                   {"bf16", "bfloat16", {0, 128, 0, 0}},
                                                   {"bfp16", "bfp16ebs8", {0, 0, 512, 0}},
                                                   {"float", "f32", {8, 0, 0, 0}}});
constexpr auto peak_sources = std::to_array<std::string_view>(
    {"AMD's UG1079, Vector Processing Unit", "AMD's AM020, Supported Precision Width of the Vector Data Path",
     "worked out from AMD's 50 TOPS for Strix's 32 cores, not from a manual", ""});
static_assert(peak_sources.size() == all_generations.size());

const MacType* find_mac_type(std::string_view name) {
  const auto* found = std::ranges::find_if(mac_types, [&](const MacType& type) {
    return equal_ignoring_case(type.name, name) || equal_ignoring_case(type.short_name, name);
  });
  return found == mac_types.end() ? nullptr : found;
}

MacCount parse_mac_count(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  const bool is_named = equals != std::string_view::npos;
  const std::string_view kernel = is_named ? trim(text.substr(0, equals)) : "";
  const std::vector<std::string_view> parts = split(is_named ? text.substr(equals + 1) : text, ':');
  const std::uint64_t count = parts.size() == 2 ? parse_unsigned(trim(parts[0])).value_or(0) : 0;
  if (count == 0 || (is_named && kernel.empty())) {
    throw UsageError(
        "--macs {}: expected [KERNEL=]COUNT:TYPE with the multiply-accumulates of one region, such as 131072:bf16",
        quote(text));
  }
  const MacType* type = find_mac_type(trim(parts[1]));
  if (type == nullptr) {
    throw UsageError("--macs: unknown type {}; {}", quote(trim(parts[1])),
                     suggest(trim(parts[1]), names_of(mac_types)));
  }
  return {.kernel = std::string(kernel), .count = count, .type = std::string(type->name)};
}

bool is_kernel(std::string_view name, std::string_view wanted) {
  return name == wanted || without_build_hash(name) == wanted;
}

[[noreturn]] void refuse_unused(const TraceReport& report, const MacCount& macs) {
  std::set<std::string> names;
  for (const StreamReport& stream : report.streams) {
    for (const RegionGroup& group : stream.region_groups) names.insert(group.name);
  }
  if (names.empty()) {
    throw UsageError(
        "--macs: the trace has no region from event0 to event1. The kernel must call both, and --design or --events "
        "must name the slots");
  }
  names.erase("");
  throw UsageError("--macs: no regions are named {}; {}", quote(macs.kernel),
                   names.empty() ? "without KERNEL=, the count is for those that take the most time"
                                 : printable(suggest(macs.kernel, std::vector(names.begin(), names.end()))));
}

std::string peak_note(const MacType& type, std::optional<Generation> generation) {
  if (!generation) return fmt::format("the peak for {} depends on the generation; give --board", type.name);
  const auto index = static_cast<std::size_t>(*generation);
  if (type.peaks.at(index) == 0)
    return fmt::format("no peak from AMD is known for {} on an {} core", type.name, name_of(*generation));
  return fmt::format("the peak for {} on an {} core is {} multiply-accumulates a cycle ({})", type.name,
                     name_of(*generation), type.peaks.at(index).value, peak_sources.at(index));
}

}  // namespace

std::vector<MacCount> parse_macs(const std::vector<std::string>& options) {
  std::vector<MacCount> counts;
  for (const std::string& option : options) {
    MacCount macs = parse_mac_count(option);
    if (std::ranges::count(counts, macs.kernel, &MacCount::kernel) != 0) {
      throw UsageError("--macs is given twice for {}; write KERNEL=COUNT:TYPE once for each kernel",
                       macs.kernel.empty() ? "the main kernel" : quote(macs.kernel));
    }
    counts.push_back(std::move(macs));
  }
  // A count that names its kernel comes later, and so wins.
  std::ranges::stable_sort(counts, {}, &MacCount::kernel);
  return counts;
}

void add_mac_rates(TraceReport& report, const std::vector<MacCount>& counts, std::optional<Generation> generation) {
  for (const MacCount& macs : counts) {
    const MacType& type = *find_mac_type(macs.type);
    const unsigned peak = generation ? type.peaks.at(static_cast<std::size_t>(*generation)).value : 0;
    bool used = false;
    bool exceeds_peak = false;
    for (StreamReport& stream : report.streams) {
      for (RegionGroup& group : stream.region_groups) {
        if (macs.kernel.empty() ? &group != stream.region_groups.data() : !is_kernel(group.name, macs.kernel)) continue;
        group.macs_per_cycle = static_cast<double>(macs.count) / group.durations.mean();
        group.peak_percent = peak == 0 ? std::nullopt : std::optional(100 * *group.macs_per_cycle / peak);
        exceeds_peak = exceeds_peak || group.peak_percent > 100;
        used = true;
      }
    }
    if (!used) refuse_unused(report, macs);
    const std::string note =
        peak_note(type, generation) + (exceeds_peak ? "; the rate is above it, so check the count and the type" : "");
    if (std::ranges::count(report.peak_notes, note) == 0) report.peak_notes.push_back(note);
  }
}

}  // namespace aieutil::trace
