#include <map>

#include "analysis/profile/derive.hpp"
#include "analysis/profile/tally.hpp"
#include "base/text.hpp"

namespace aieutil::profile {
namespace {

using StopwatchesByEntry = std::map<std::size_t, const StopwatchTally*>;

struct Timing {
  const StopwatchTally* tally = nullptr;
  std::string problem;
};

Timing timing_of(const ProfileSetup& setup, const StopwatchesByEntry& index, std::size_t entry) {
  const auto found = index.find(entry);
  if (found != index.end())
    return {.tally = found->second, .problem = found->second->problem(setup.geometry.traits().stream_word_bytes)};
  const std::optional<Obstacle>& obstacle = setup.entries[entry].obstacle;
  return {.problem = obstacle ? obstacle->reason : "it has no counter"};
}

std::string port_name(const PlanEntry& entry) { return entry.name.empty() ? to_string(entry.unit.tile) : entry.name; }

void conclude_transfer(const Timing& timing, std::uint64_t bytes, const std::optional<Clock>& clock,
                       ProfileEntry& entry) {
  entry.detail = timing.problem;
  if (entry.detail.empty() && timing.tally->possibly_wrapped()) {
    entry.detail = fmt::format("possibly wrapped: it took at least {}, and readings lie 2^32 cycles or more apart",
                               count_of(timing.tally->cycles().value, "cycle"));
  }
  derive_from_transfer(entry, bytes, entry.detail.empty() ? std::optional(timing.tally->cycles()) : std::nullopt,
                       clock);
}

struct Latency {
  std::optional<Cycles> cycles;
  bool estimated = false;
  std::string problem;
};

constexpr std::string_view flowing_stream =
    "at start_iteration the stream is already flowing, so the two ends of a latency need not time the same word";

Latency latency_between(const Timing& source, const Timing& destination, bool delayed) {
  if (!source.problem.empty() && source.tally == nullptr && source.problem == destination.problem)
    return {.problem = source.problem};
  if (!source.problem.empty()) return {.problem = "at the source, " + source.problem};
  if (!destination.problem.empty()) return {.problem = "at the destination, " + destination.problem};
  // Both began together, so the difference survives any wraps if it is below 2^31 itself.
  const bool wrapped = source.tally->possibly_wrapped() || destination.tally->possibly_wrapped();
  const std::uint64_t difference = (destination.tally->cycles() - source.tally->cycles()).value;
  const std::int64_t cycles = wrapped ? static_cast<std::int32_t>(difference) : static_cast<std::int64_t>(difference);
  if (cycles == 0) return {.problem = "both ends had a word in the same cycle, so the stream was already flowing"};
  if (cycles < 0 && delayed) return {.problem = fmt::format("the destination came first; {}", flowing_stream)};
  if (cycles < 0) {
    return {.problem =
                "the word passed the destination before the source; name the source first, and configure "
                "before the graph starts"};
  }
  return {.cycles = Cycles{static_cast<std::uint64_t>(cycles)}, .estimated = wrapped || delayed};
}

void conclude_latency_end(const Latency& latency, const Timing& own, const PlanEntry& peer,
                          const std::optional<Clock>& clock, ProfileEntry& entry) {
  entry.peer = port_name(peer);
  entry.detail = latency.problem;
  entry.metrics = {{.metric = Metric::arrival_cycles}};
  if (own.problem.empty() && !own.tally->possibly_wrapped()) {
    entry.metrics.front().value = static_cast<double>(own.tally->cycles().value);
  }
  derive_from_latency(entry, latency.cycles, latency.estimated, clock);
}

}  // namespace

void StopwatchTally::add(std::uint32_t cycles, std::uint32_t words, bool hides_wrap) {
  if (stopped_) return;
  cycles_ += Cycles{cycles - static_cast<std::uint32_t>(cycles_.value)};
  words_ = words;
  possibly_wrapped_ |= hides_wrap;
  // Until the chosen iteration zeroes them, the words are those of earlier ones.
  stopped_ = words >= stopwatch_.words && (!delayed_ || cycles_.value != 0);
}

std::string StopwatchTally::problem(std::uint64_t word_bytes) const {
  if (disturbed_) return std::string(disturbed_detail);
  if (stopped_) return "";
  if (delayed_ && cycles_.value == 0) return "no word has passed since the graph reached start_iteration, if it has";
  if (words_ == 0) return "no word has passed yet";
  return fmt::format("only {} of {} bytes have passed", format_count(words_ * word_bytes),
                     format_count(stopwatch_.words * word_bytes));
}

void conclude_timings(const ProfileSetup& setup, std::span<const StopwatchTally> tallies,
                      std::span<const std::optional<std::size_t>> shown, ProfileReport& report) {
  StopwatchesByEntry index;
  for (const StopwatchTally& tally : tallies) index[tally.stopwatch().entry] = &tally;
  for (std::size_t entry = 0; entry < shown.size(); ++entry) {
    const std::optional<std::uint64_t> bytes = setup.entries[entry].plan.bytes;
    if (!bytes || !shown[entry]) continue;
    conclude_transfer(timing_of(setup, index, entry), *bytes, report.clock, report.tiles[*shown[entry]]);
  }
  bool any_estimated = false;
  for (const LatencyPair& pair : setup.latencies) {
    const Latency latency =
        latency_between(timing_of(setup, index, pair.source), timing_of(setup, index, pair.destination), setup.delayed);
    for (const auto& [own, peer] : {std::pair(pair.source, pair.destination), {pair.destination, pair.source}}) {
      if (!shown[own]) continue;
      any_estimated |= latency.estimated;
      ProfileEntry* entry = &report.tiles[*shown[own]];
      if (!entry->peer.empty()) entry = &report.tiles.emplace_back(ProfileEntry(*entry));
      conclude_latency_end(latency, timing_of(setup, index, own), setup.entries[peer].plan, report.clock, *entry);
    }
  }
  if (!any_estimated) return;
  report.notes.push_back(fmt::format(
      "A latency with ~ is an estimate: {}.",
      setup.delayed ? flowing_stream : "its counters can have wrapped, so it holds only if it is below 2^31 cycles"));
}

}  // namespace aieutil::profile
