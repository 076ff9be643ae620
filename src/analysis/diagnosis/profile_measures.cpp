#include <algorithm>
#include <map>

#include "analysis/diagnosis/dataflow.hpp"
#include "analysis/diagnosis/measures.hpp"
#include "analysis/diagnosis/verdict_plan.hpp"
#include "analysis/profile/report.hpp"
#include "base/lists.hpp"

namespace aieutil::diagnosis {
namespace {

using profile::EventCount;
using profile::ProfileEntry;
using profile::ProfileReport;

/// A core's counters are not read in the same cycle, so a little work shows where there was none.
constexpr std::uint64_t idle_work_percent = 1;

/// By `PortState`.
constexpr std::array port_fields{&PortTime::idle, &PortTime::running, &PortTime::stalled};

/// The positions of an entry and of one of its counters.
using CounterKey = std::pair<std::size_t, std::size_t>;

/// The counts of every counter at each poll.
class PollSeries {
 public:
  explicit PollSeries(const ProfileReport& report) {
    for (const profile::Sample& sample : report.samples) {
      if (!sample.value) continue;
      std::vector<std::uint64_t>& values = values_[{sample.entry, sample.counter}];
      values.push_back(*sample.value);
      if (values.size() > times_.size()) times_.push_back(sample.cycle);
    }
    const auto is_whole = [&](const auto& series) { return series.second.size() == times_.size(); };
    if (!std::ranges::all_of(values_, is_whole)) times_.clear();
  }

  [[nodiscard]] std::size_t polls() const { return times_.size(); }
  [[nodiscard]] Cycles length(std::size_t from, std::size_t to) const { return minus(times_[to], times_[from]); }
  [[nodiscard]] std::optional<Cycles> rise(CounterKey key, std::size_t from, std::size_t to) const {
    const auto found = values_.find(key);
    if (found == values_.end()) return std::nullopt;
    return minus(Cycles{found->second[to]}, Cycles{found->second[from]});
  }

 private:
  std::map<CounterKey, std::vector<std::uint64_t>> values_;
  std::vector<Cycles> times_;
};

/// A port's two counts may come from different tiles, and two graphs may have ports of one name.
void take_port(std::vector<PortTime>& ports, const ProfileEntry& entry, const EventCount& count,
               std::optional<Cycles> PortTime::*field, Cycles cycles) {
  if (!entry.direction) return;
  PortTime seen{.name = count.label.value_or(entry.name), .direction = *entry.direction};
  if (entry.unit.module == Module::interface && count.port && count.port->kind == PortKind::south) {
    seen.place = {entry.unit.tile, *count.port};
  }
  if (seen.name.empty()) seen.name = seen.place ? unnamed_port(*seen.place).name : "port" + to_string(entry.unit.tile);
  auto port = std::ranges::find_if(ports, [&](const PortTime& other) {
    const bool is_elsewhere = other.place && seen.place && other.place != seen.place;
    return other.name == seen.name && other.direction == seen.direction && !(other.*field) && !is_elsewhere;
  });
  if (port == ports.end()) port = ports.insert(port, seen);
  if (seen.place) port->place = seen.place;
  (*port).*field = cycles;
}

/// Files each count under its kernel or port. `count_of` gives its cycles.
template <typename CountOf>
Measures sort_counts(const ProfileReport& report, const CountOf& count_of) {
  Measures measures{.origin = Origin::profile};
  std::map<Tile, KernelTime> kernels;
  for (std::size_t index = 0; index < report.tiles.size(); ++index) {
    const ProfileEntry& entry = report.tiles[index];
    const Tile tile = entry.unit.tile;
    for (std::size_t counter = 0; counter < entry.counters.size(); ++counter) {
      const EventCount& count = entry.counters[counter];
      const std::optional<Cycles> cycles = count.value ? count_of(count, CounterKey{index, counter}) : std::nullopt;
      if (!cycles) continue;
      const EventMeaning meaning = meaning_of(count.event);
      const bool watches_port = entry.unit.module == Module::interface || entry.metric_set == verdict_set;
      if (watches_port && meaning.port && meaning.port != PortState::tlast)
        take_port(measures.ports, entry, count, port_fields.at(static_cast<std::size_t>(*meaning.port)), *cycles);
      if (entry.metric_set == verdict_set && count.event == dma_wait_group) measures.dma_waits[tile] = *cycles;
      if (count.source != Module::core) continue;
      KernelTime kernel = kernels.contains(tile) ? kernels[tile] : KernelTime{.name = entry.name, .tile = tile};
      if (take_count(kernel, meaning.kind, *cycles)) kernels[tile] = std::move(kernel);
    }
  }
  for (auto& [tile, kernel] : kernels) measures.kernels.push_back(std::move(kernel));
  return measures;
}

Measures between_polls(const ProfileReport& report, const PollSeries& series, std::size_t from, std::size_t to) {
  Measures measures =
      sort_counts(report, [&](const EventCount&, CounterKey key) { return series.rise(key, from, to); });
  measures.run = series.length(from, to);
  return measures;
}

/// No word moved and no kernel worked. False where the counts cannot tell.
bool is_idle(const Measures& part) {
  const auto port_rests = [](const PortTime& port) { return port.running.value_or(Cycles{}) == Cycles{}; };
  const auto kernel_rests = [&](const KernelTime& kernel) {
    return kernel.work() && kernel.work()->value <= part.run.value / 100 * idle_work_percent;
  };
  const bool can_tell = !part.kernels.empty() ||
                        std::ranges::any_of(part.ports, [](const PortTime& port) { return port.running.has_value(); });
  return can_tell && std::ranges::all_of(part.ports, port_rests) && std::ranges::all_of(part.kernels, kernel_rests);
}

/// Whether the graph's idle time is hidden in what was counted: its cores wait through it, or were not watched.
bool counts_idle_time(const Measures& idle) {
  const auto waits = [](const KernelTime& kernel) { return kernel.active != Cycles{}; };
  return idle.kernels.empty() || std::ranges::any_of(idle.kernels, waits);
}

/// The counts without the polls at either end in which nothing happened; nothing if there are no such polls.
std::optional<Measures> without_idle_ends(const ProfileReport& report) {
  const PollSeries series(report);
  if (series.polls() < 3) return std::nullopt;
  const auto interval = [&](std::size_t poll) { return between_polls(report, series, poll, poll + 1); };
  const std::size_t end = series.polls() - 1;
  std::size_t first = 0;
  std::size_t last = end;
  while (first < last && is_idle(interval(first))) ++first;
  while (first < last && is_idle(interval(last - 1))) --last;
  if (first == last || (first == 0 && last == end)) return std::nullopt;
  Measures measures = between_polls(report, series, first, last);
  if (first > 0 && counts_idle_time(interval(first - 1))) measures.slack += series.length(first, first + 1);
  if (last < end && counts_idle_time(interval(last))) measures.slack += series.length(last - 1, last);
  return measures;
}

bool has_estimates(const ProfileReport& report) {
  return std::ranges::any_of(report.tiles, [](const ProfileEntry& entry) {
    return contains(entry.counters, profile::Standing::estimated, &EventCount::standing);
  });
}

}  // namespace

Measures measure_profile(const ProfileReport& report) {
  const Cycles window = report.window.cycles.value_or(Cycles{});
  Measures measures =
      sort_counts(report, [](const EventCount& count, CounterKey) { return std::optional(Cycles{*count.value}); });
  measures.run = window;
  measures.estimated = has_estimates(report);
  if (!measures.estimated) measures = without_idle_ends(report).value_or(measures);
  measures.window = window;
  measures.is_verdict_set = contains(report.tiles, verdict_set, &ProfileEntry::metric_set);
  measures.complete = report.window.complete;
  if (!measures.complete) measures.notes.emplace_back("The profile is cut short; the figures hold for its first part.");
  return measures;
}

}  // namespace aieutil::diagnosis
