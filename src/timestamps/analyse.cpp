#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "timestamps/report.hpp"

namespace aieutil::timestamps {
namespace {

constexpr std::size_t most_cores_named = 8;

/// Tiles in the array's order, and "AIV-2" before "AIV-10".
auto core_key(const StampBuffer& buffer) {
  const std::string name = buffer.core.value_or("");
  return std::tuple(buffer.vendor, buffer.tile, name.substr(0, name.find('-')), name.size(), name);
}

std::optional<std::uint64_t> sum_if_known(std::optional<std::uint64_t> left, std::optional<std::uint64_t> right) {
  return left && right ? std::optional(*left + *right) : std::nullopt;
}

void add_core(TimestampReport& report, std::span<const StampBuffer* const> buffers, const Context& context,
              const CycleRange& range) {
  const StampBuffer& first = *buffers.front();
  const std::size_t core = report.cores.size();
  CoreSummary summary{.vendor = first.vendor,
                      .name = first.core,
                      .tile = first.tile,
                      .kernel = first.tile ? context.name_at(*first.tile) : ""};
  const auto in_range = [&](Cycles cycle) {
    return cycle >= range.begin && (cycle < range.end || range.end == CycleRange{}.end);
  };
  std::map<std::uint32_t, std::vector<std::uint64_t>> lengths;
  std::map<std::uint32_t, UnpairedStamps> unpaired;
  for (const StampBuffer* buffer : buffers) {
    summary.overflowed |= buffer->overflowed;
    summary.dropped = sum_if_known(summary.dropped, buffer->dropped);
    for (const Stamp& stamp : buffer->stamps) {
      if (!in_range(stamp.cycle)) continue;
      report.records.push_back({.core = core, .stamp = stamp});
      ++summary.stamps;
    }
    const Pairing pairing = pair_stamps(*buffer);
    for (const StampSpan& span : pairing.spans) {
      if (in_range(span.begin) && in_range(span.end)) lengths[span.id].push_back((span.end - span.begin).value);
    }
    for (const Stamp& stamp : pairing.unpaired) {
      if (!in_range(stamp.cycle)) continue;
      UnpairedStamps& row = unpaired[stamp.id];
      row = {.core = core, .id = stamp.id, .count = row.count + 1, .last = std::max(row.last, stamp.cycle)};
    }
  }
  for (auto& [id, cycles] : lengths) {
    report.spans.push_back({.core = core, .id = id, .count = cycles.size(), .cycles = spread_of(cycles)});
  }
  for (const auto& entry : unpaired) report.unpaired.push_back(entry.second);
  report.dropped = sum_if_known(report.dropped, summary.dropped);
  report.cores.push_back(std::move(summary));
}

std::string overflow_message(const CoreSummary& core) {
  if (core.vendor == Vendor::xrt) {
    return "XRT's buffer filled and wrapped, so an unknown number of the oldest stamps were overwritten; raise "
           "buffer_size in [ML_timeline_settings]";
  }
  return fmt::format("the buffer of {} overflowed, and {} dropped; {}", core.name.value_or("a core"),
                     core.dropped ? count_of(*core.dropped, "later stamp") + (*core.dropped == 1 ? " was" : " were")
                                  : "an unknown number of stamps were",
                     core.vendor == Vendor::aieutil ? "raise AIEUTIL_STAMP_BYTES or stamp less often"
                                                    : "print and dump less in that kernel");
}

void note_losses(TimestampReport& report) {
  std::size_t overflowed = 0;
  for (const CoreSummary& core : report.cores) {
    if (core.overflowed && ++overflowed <= most_cores_named) {
      report.findings.push_back({FindingKind::overflow, overflow_message(core)});
    }
  }
  if (overflowed > most_cores_named) {
    report.findings.push_back(
        {FindingKind::overflow,
         fmt::format("so did those of {}", count_of(overflowed - most_cores_named, "more core"))});
  }
  std::uint64_t unpaired = 0;
  for (const UnpairedStamps& row : report.unpaired) unpaired += row.count;
  if (unpaired == 0) return;
  report.findings.push_back(
      {FindingKind::unpaired,
       fmt::format("{} unpaired: no later stamp of the same id closed the span", count_of(unpaired, "stamp"))});
}

/// What limits the meaning of the figures.
void note_caveats(TimestampReport& report, std::span<const StampBuffer* const> buffers) {
  const auto any = [&](auto&& test) {
    return std::ranges::any_of(buffers, [&](const StampBuffer* buffer) { return test(*buffer); });
  };
  const auto note = [&](std::string message) { report.findings.push_back({FindingKind::note, std::move(message)}); };
  if (any([](const StampBuffer& one) { return one.vendor == Vendor::ascend && !one.core && one.stamps.size() > 1; })) {
    note(
        "stamps with no DumpHead line name no core: they are paired in the file's order, among those with the same "
        "entry. The binary dump keeps cores apart");
  }
  if (any([](const StampBuffer& one) {
        return one.vendor == Vendor::aieutil && !std::ranges::is_sorted(one.stamps, {}, &Stamp::cycle);
      })) {
    note("a tile's timer was reset between two stamps, so cycles before and after that point cannot be compared");
  }
  if (any([](const StampBuffer& one) {
        return one.stamps.size() > 1 &&
               std::ranges::all_of(one.stamps, [](const Stamp& stamp) { return stamp.cycle == Cycles{}; });
      })) {
    note("every stamp of a core has cycle 0: its compiler gave it no working cycle counter");
  }
  std::set<std::int64_t> offsets;
  std::set<Vendor> vendors;
  for (const StampBuffer* buffer : buffers) {
    if (buffer->timer_offset) offsets.insert(*buffer->timer_offset);
    vendors.insert(buffer->vendor);
  }
  if (offsets.size() > 1) {
    const std::uint64_t apart =
        static_cast<std::uint64_t>(*offsets.rbegin()) - static_cast<std::uint64_t>(*offsets.begin());
    note(
        fmt::format("the tiles' timers are up to {} apart; spans are exact, and the timeline formats correct the order",
                    count_of(apart, "cycle")));
  }
  if (vendors.size() > 1)
    note("the inputs count different counters, so the order of records across them means nothing");
}

}  // namespace

std::optional<Clock> clock_of(const StampLog& log, const Context& context) {
  const bool ascend = std::ranges::count(log.buffers, Vendor::ascend, &StampBuffer::vendor) != 0;
  return ascend && context.clock && context.clock->source != "--clock" ? std::nullopt : context.clock;
}

TimestampReport analyse(const StampLog& log, const Context& context, const ReportOptions& options) {
  TimestampReport report{
      .clock = clock_of(log, context), .names = read_id_names(options.id_names), .findings = log.findings};
  std::map<decltype(core_key(StampBuffer{})), std::vector<const StampBuffer*>> cores;
  std::vector<const StampBuffer*> chosen;
  bool unplaced = false;
  for (const StampBuffer& buffer : log.buffers) {
    const bool admitted = buffer.tile ? options.tiles.admits(*buffer.tile) : options.tiles.ranges.empty();
    unplaced |= !admitted && !buffer.tile;
    if (!admitted) continue;
    cores[core_key(buffer)].push_back(&buffer);
    chosen.push_back(&buffer);
  }
  for (const auto& core : cores) add_core(report, core.second, context, options.cycles.value_or(CycleRange{}));
  std::ranges::stable_sort(report.records, {}, [](const StampRecord& record) { return record.stamp.cycle; });
  note_losses(report);
  note_caveats(report, chosen);
  if (unplaced) report.findings.push_back({FindingKind::note, "--tile leaves out the stamps that name no tile"});
  return report;
}

bool has_findings(const TimestampReport& report) {
  return std::ranges::any_of(report.findings, [](const Finding& finding) {
    return finding.kind == FindingKind::overflow || finding.kind == FindingKind::damaged;
  });
}

}  // namespace aieutil::timestamps
