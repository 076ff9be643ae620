#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/timestamps/report.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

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

bool range_holds(const CycleRange& range, Cycles cycle) {
  return cycle >= range.begin && (cycle < range.end || range.end == CycleRange{}.end);
}

/// The buffers of each core that `--tile` leaves.
std::vector<std::vector<const StampBuffer*>> buffers_by_core(const StampLog& log, const TileFilter& tiles) {
  std::map<decltype(core_key(StampBuffer{})), std::vector<const StampBuffer*>> by_key;
  for (const StampBuffer& buffer : log.buffers) {
    if (buffer.tile ? tiles.admits(*buffer.tile) : tiles.ranges.empty()) by_key[core_key(buffer)].push_back(&buffer);
  }
  return transformed(by_key, [](const auto& core) { return core.second; });
}

/// The first unpaired stamp's id, and the next other one that is unpaired too.
std::optional<SpanIds> likely_ends(const Pairing& pairing) {
  for (const LoneStamp& stamp : pairing.unpaired) {
    if (stamp.id != pairing.unpaired.front().id) return SpanIds{pairing.unpaired.front().id, stamp.id};
  }
  return std::nullopt;
}

/// Returns two ids that may have been meant as a span's ends.
std::optional<SpanIds> add_core(TimestampReport& report, std::span<const StampBuffer* const> buffers,
                                const Context& context, const CycleRange& range) {
  const StampBuffer& first = *buffers.front();
  const std::size_t core = report.cores.size();
  CoreSummary summary{.vendor = first.vendor,
                      .name = first.core,
                      .tile = first.tile,
                      .kernel = first.tile ? context.name_at(*first.tile) : ""};
  const auto in_range = [&](Cycles cycle) { return range_holds(range, cycle); };
  std::optional<SpanIds> suggestion;
  std::map<SpanIds, std::vector<Counted>> lengths;
  std::map<std::uint32_t, UnpairedStamps> unpaired;
  for (const StampBuffer* buffer : buffers) {
    summary.overflowed |= buffer->overflowed;
    summary.dropped = sum_if_known(summary.dropped, buffer->dropped);
    summary.stamps += static_cast<std::uint64_t>(std::ranges::count_if(buffer->stamps, in_range, &Stamp::cycle));
    const Pairing pairing = pair_stamps(*buffer, report.between);
    if (!suggestion) suggestion = likely_ends(pairing);
    for (const StampSpan& span : pairing.spans) {
      if (in_range(span.begin) && in_range(span.end)) lengths[span.ids].push_back({(span.end - span.begin).value, 1});
    }
    for (const LoneStamp& stamp : pairing.unpaired) {
      if (!in_range(stamp.cycle)) continue;
      UnpairedStamps& row = unpaired[stamp.id];
      row = {.core = core, .id = stamp.id, .count = row.count + 1, .last = std::max(row.last, stamp.cycle)};
    }
  }
  for (auto& [ids, cycles] : lengths) {
    std::ranges::sort(cycles, {}, &Counted::key);
    report.spans.push_back(
        {.core = core, .id = ids.begin, .end_id = ids.end, .count = cycles.size(), .cycles = spread_of(cycles)});
  }
  for (const auto& entry : unpaired) report.unpaired.push_back(entry.second);
  report.dropped = sum_if_known(report.dropped, summary.dropped);
  report.cores.push_back(std::move(summary));
  return suggestion;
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
}

std::uint64_t stamps_in(const TimestampReport& report) {
  std::uint64_t stamps = 0;
  for (const CoreSummary& core : report.cores) stamps += core.stamps;
  return stamps;
}

void note_unpaired(TimestampReport& report, std::optional<SpanIds> suggestion) {
  std::uint64_t unpaired = 0;
  for (const UnpairedStamps& row : report.unpaired) unpaired += row.count;
  if (unpaired == 0) return;
  std::string message = fmt::format(
      "{} unpaired: {}", count_of(unpaired, "stamp"),
      report.between.empty() ? "no later stamp of the same id closed the span" : "the span's other end is missing");
  if (suggestion && 4 * unpaired >= stamps_in(report) && report.between.empty()) {
    message += fmt::format(". If one id begins a span and another ends it, name them, as in --between {},{}",
                           suggestion->begin, suggestion->end);
  }
  report.findings.push_back({FindingKind::unpaired, std::move(message)});
}

void note_absent_ids(TimestampReport& report, std::span<const StampBuffer* const> buffers) {
  std::set<std::uint32_t> absent;
  for (const SpanIds& ids : report.between) absent.insert({ids.begin, ids.end});
  for (const StampBuffer* buffer : buffers) {
    for (auto stamp = buffer->stamps.begin(); stamp != buffer->stamps.end() && !absent.empty(); ++stamp)
      absent.erase(stamp->id);
  }
  for (const std::uint32_t id : absent)
    report.findings.push_back({FindingKind::note, fmt::format("--between names the id {}, which no stamp has", id)});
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
  const bool ascend = contains(log.buffers, Vendor::ascend, &StampBuffer::vendor);
  return ascend && context.clock && context.clock->source != "--clock" ? std::nullopt : context.clock;
}

TimestampReport summarise(const StampLog& log, const Context& context, const ReportOptions& options) {
  TimestampReport report{
      .clock = clock_of(log, context), .names = read_id_names(options.id_names), .findings = log.findings};
  report.between = parse_between(options.between, report.names);
  std::vector<const StampBuffer*> chosen;
  std::optional<SpanIds> suggestion;
  for (const std::vector<const StampBuffer*>& buffers : buffers_by_core(log, options.tiles)) {
    const std::optional<SpanIds> ends = add_core(report, buffers, context, options.cycles.value_or(CycleRange{}));
    if (!suggestion) suggestion = ends;
    chosen.insert(chosen.end(), buffers.begin(), buffers.end());
  }
  note_losses(report);
  note_unpaired(report, suggestion);
  note_absent_ids(report, chosen);
  note_caveats(report, chosen);
  if (!options.tiles.ranges.empty() &&
      std::ranges::any_of(log.buffers, [](const StampBuffer& one) { return !one.tile; }))
    report.findings.push_back({FindingKind::note, "--tile leaves out the stamps that name no tile"});
  return report;
}

TimestampReport analyse(const StampLog& log, const Context& context, const ReportOptions& options) {
  TimestampReport report = summarise(log, context, options);
  const CycleRange range = options.cycles.value_or(CycleRange{});
  const std::vector<std::vector<const StampBuffer*>> cores = buffers_by_core(log, options.tiles);
  report.records.reserve(stamps_in(report));
  for (std::size_t core = 0; core < cores.size(); ++core) {
    CoreSummary& summary = report.cores[core];
    const CoreProgram* program = summary.tile ? context.program_at(*summary.tile) : nullptr;
    for (const StampBuffer* buffer : cores[core]) {
      for (const Stamp& stamp : buffer->stamps) {
        if (!range_holds(range, stamp.cycle)) continue;
        report.records.push_back({.core = core, .stamp = stamp});
        if (program == nullptr || !stamp.pc || summary.place_of(stamp) != nullptr) continue;
        if (auto place = program->place_of_sample(*stamp.pc)) summary.places.emplace(*stamp.pc, std::move(*place));
      }
    }
  }
  const auto cycle_of = [](const StampRecord& record) { return record.stamp.cycle; };
  if (!std::ranges::is_sorted(report.records, {}, cycle_of)) std::ranges::stable_sort(report.records, {}, cycle_of);
  return report;
}

std::optional<std::string> span_name(const IdNames& names, Vendor vendor, SpanIds ids) {
  const std::optional<std::string_view> begin = names.find(vendor, ids.begin);
  const std::optional<std::string_view> end = names.find(vendor, ids.end);
  if (!begin && !end) return std::nullopt;
  if (ids.begin == ids.end) return std::string(*begin);
  return fmt::format("{} to {}", begin ? std::string(*begin) : std::to_string(ids.begin),
                     end ? std::string(*end) : std::to_string(ids.end));
}

std::string describe(SpanIds ids) {
  return ids.begin == ids.end ? std::to_string(ids.begin) : fmt::format("{} to {}", ids.begin, ids.end);
}

bool has_findings(const TimestampReport& report) { return std::ranges::any_of(report.findings, &Finding::is_loss); }

}  // namespace aieutil::timestamps
