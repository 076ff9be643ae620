#include <algorithm>
#include <map>

#include "analysis/diagnosis/measures.hpp"
#include "analysis/trace/trace_report.hpp"
#include "base/text.hpp"

namespace aieutil::diagnosis {
namespace {

using trace::EventFigures;
using trace::StreamReport;

/// From this many regions on, what lies before the first and after the last is taken for idle time.
constexpr std::uint64_t regions_that_frame_a_run = 4;

/// The events of one core, which its tile's two trace units may share.
struct CoreTrace {
  std::string name;
  std::map<std::string, const EventFigures*, std::less<>> events;
  std::optional<trace::Durations> regions;
  Cycles covered;
  /// It has one run with nothing missing from its middle, so cycle numbers can be subtracted.
  bool is_continuous = true;

  [[nodiscard]] const EventFigures* find(EventKind kind) const {
    const auto found = events.find(event_of(kind));
    return found == events.end() || !found->second->first_begin || !found->second->last_end ? nullptr : found->second;
  }
};

std::map<Tile, CoreTrace> core_traces(const trace::TraceReport& report) {
  std::map<Tile, CoreTrace> cores;
  for (const StreamReport& stream : report.streams) {
    for (const EventFigures& event : stream.events) {
      const bool is_the_cores = event.source.value_or(stream.unit.module) == Module::core;
      const EventMeaning meaning = meaning_of(event.name);
      const bool is_named = meaning.is_stall() || meaning.is_instruction() || meaning.kind == EventKind::active;
      if (!stream.cycles || !is_the_cores || !is_named) continue;
      CoreTrace& core = cores[stream.unit.tile];
      core.name = stream.name;
      core.events.try_emplace(to_upper(event.name), &event);
      core.covered = std::max(core.covered, *stream.cycles);
      core.is_continuous = core.is_continuous && stream.health.runs <= 1 && stream.health.overruns == 0;
      if (stream.regions && stream.regions->durations.count > 0) core.regions = stream.regions->durations;
    }
  }
  return cores;
}

/// A core that has finished raises nothing, so it was active from its first event to its last.
CycleRange lifetime_of(const CoreTrace& core) {
  CycleRange life{.begin = Cycles{UINT64_MAX}, .end = Cycles{}};
  for (const auto& [name, event] : core.events) {
    life.begin = std::min(life.begin, event->first_begin.value_or(life.begin));
    life.end = std::max(life.end, event->last_end.value_or(life.end));
  }
  return life;
}

/// A core that runs forever waits for a lock before its first region and after its last.
void cut_idle_ends(const CoreTrace& core, KernelTime& kernel) {
  const EventFigures* begins = core.find(EventKind::region_begin);
  const EventFigures* ends = core.find(EventKind::region_end);
  const EventFigures* locked = core.find(EventKind::lock_stall);
  if (!core.regions || core.regions->count < regions_that_frame_a_run || !begins || !ends || !locked) return;
  const Cycles idle = minus(*begins->first_begin, *locked->first_begin) + minus(*locked->last_end, *ends->last_end);
  const Cycles cut = std::min(idle, locked->cycles_high);
  kernel.stall(Stall::lock) = locked->cycles_high - cut;
  kernel.active = minus(*kernel.active, cut);
}

KernelTime kernel_time(Tile tile, const CoreTrace& core, bool stands_alone) {
  KernelTime kernel{.name = core.name, .tile = tile};
  // Stalls alone do not show when the last piece of work ended.
  bool shows_work = false;
  for (const auto& [name, event] : core.events) {
    const EventMeaning meaning = meaning_of(name);
    shows_work |= meaning.is_instruction();
    // A trace does not tell how the group was narrowed.
    if (meaning.kind != EventKind::any_stall) take_count(kernel, meaning.kind, event->cycles_high);
  }
  if (core.regions) kernel.iterations = core.regions->count;
  const CycleRange life = lifetime_of(core);
  if (!kernel.active && shows_work) kernel.active = core.is_continuous ? minus(life.end, life.begin) : core.covered;
  if (kernel.active && core.is_continuous && stands_alone) cut_idle_ends(core, kernel);
  return kernel;
}

void add_traced_ports(const StreamReport& stream, const Design& design, std::vector<PortTime>& ports) {
  for (const DesignPort& known : design.ports) {
    if (known.tile != stream.unit.tile || !stream.cycles) continue;
    PortTime port{.name = known.name, .direction = known.direction, .place = TilePort{known.tile, known.stream}};
    for (const EventFigures& event : stream.events) {
      if (event.label == known.name && meaning_of(event.name).port == PortState::running)
        port.running = event.cycles_high;
      if (event.label == known.name && meaning_of(event.name).port == PortState::stalled)
        port.stalled = event.cycles_high;
    }
    if (port.running || port.stalled) ports.push_back(std::move(port));
  }
}

}  // namespace

Measures measure_trace(const trace::TraceReport& report, const Design& design) {
  Measures measures{.origin = Origin::trace};
  const std::map<Tile, CoreTrace> cores = core_traces(report);
  for (const auto& [tile, core] : cores) measures.kernels.push_back(kernel_time(tile, core, !design.has_metadata));
  for (const StreamReport& stream : report.streams) {
    add_traced_ports(stream, design, measures.ports);
    measures.window = std::max(measures.window, stream.cycles.value_or(Cycles{}));
    measures.lost = std::max(measures.lost, stream.lost_in_range);
  }
  measures.complete = report.complete;
  measures.run = measures.window;
  if (!report.complete)
    measures.notes.emplace_back("The trace is incomplete; the figures hold for the part that was kept.");
  return measures;
}

}  // namespace aieutil::diagnosis
