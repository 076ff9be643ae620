#include <algorithm>
#include <cmath>
#include "analysis/diff/figures.hpp"
#include "arch/event_meaning.hpp"

namespace aieutil::diff {
namespace {

/// Overruns cut long regions more often than short ones. Up to this part of the run, the median hardly moves.
constexpr double most_lost_share = 0.2;

double cycles_lost(const trace::StreamReport& stream) { return static_cast<double>(stream.lost_in_range.value); }

double cycles_run(const trace::StreamReport& stream) {
  return cycles_lost(stream) + static_cast<double>(stream.cycles.value_or(Cycles{}).value);
}

bool has_few_overruns(const trace::StreamReport& stream) {
  return stream.lost_cycles() && cycles_lost(stream) <= most_lost_share * cycles_run(stream);
}

const trace::Durations* calls_of(const trace::StreamReport& stream) {
  if (stream.regions && stream.regions->durations.count != 0) return &stream.regions->durations;
  return stream.functions.empty() || stream.functions.front().durations.count == 0
             ? nullptr
             : &stream.functions.front().durations;
}

}  // namespace

Harm harm_of(const Finding& finding, const trace::TraceReport& report) {
  if (!finding.is_loss()) return Harm::none;
  switch (finding.kind) {
    case FindingKind::overrun: return std::ranges::all_of(report.streams, has_few_overruns) ? Harm::gaps : Harm::damage;
    case FindingKind::no_stop:
    case FindingKind::leftover: return Harm::gaps;
    case FindingKind::no_start:
    case FindingKind::buffer_full:
    case FindingKind::wrapped:
    case FindingKind::stopped_early: return Harm::part;
    default: return Harm::damage;
  }
}

bool lacks_stop(const trace::StreamReport& stream, const trace::TraceReport& report) {
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return finding.kind == FindingKind::no_stop && finding.unit == stream.unit;
  });
}

// Each overrun cuts at most one call, and hides as many as fit into the cycles lost. Where regions are marked, the
// markers without a partner tell how many were cut. The packet that was not sent holds the end of one more.
std::optional<Amount> calls_in(const trace::StreamReport& stream, const trace::TraceReport& report) {
  const trace::Durations* calls = calls_of(stream);
  if (calls == nullptr) return std::nullopt;
  const auto counted = static_cast<double>(calls->count);
  std::uint64_t cut = stream.health.overruns;
  if (stream.regions && calls == &stream.regions->durations)
    cut = std::min(cut, stream.regions->unpaired_begins + stream.regions->unpaired_ends);
  const double hidden =
      std::ceil(counted * cycles_lost(stream) / std::max(cycles_run(stream) - cycles_lost(stream), 1.0));
  return Amount{.counted = counted,
                .most = counted + static_cast<double>(cut) + hidden + (lacks_stop(stream, report) ? 1 : 0)};
}

// A port moves at most one word in each cycle that was lost. The packet that was not sent may hold one buffer, for
// which the most that any port of the tile moved in a call stands in.
Amount words_in(const trace::EventFigures& port, const trace::StreamReport& stream, const trace::TraceReport& report) {
  const auto counted = static_cast<double>(port.cycles_high.value);
  double unsent = 0;
  if (lacks_stop(stream, report)) {
    const double calls = calls_in(stream, report).value_or(Amount{.counted = 1}).counted;
    for (const trace::EventFigures& event : stream.events) {
      if (meaning_of(event.name).port == PortState::running)
        unsent = std::max(unsent, std::ceil(static_cast<double>(event.cycles_high.value) / calls));
    }
  }
  return {.counted = counted, .most = counted + cycles_lost(stream) + unsent};
}

}  // namespace aieutil::diff
