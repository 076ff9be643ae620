#include "analysis/diff/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "analysis/diagnosis/bottleneck.hpp"
#include "analysis/diagnosis/demand.hpp"
#include "analysis/profile/report.hpp"
#include "analysis/timestamps/report.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::diff {
namespace {

using diagnosis::Extent;
using diagnosis::KernelTime;
using diagnosis::PortTime;
using diagnosis::real;

/// How far a count of words may be off that was scaled from turns on a counter.
constexpr double estimate_tolerance = 1.05;

void keep_larger(AmountsByName& amounts, const std::string& name, Amount amount) {
  Amount& known = amounts[name];
  if (amount.counted >= known.counted) known = amount;
}

class FigureCollector {
 public:
  explicit FigureCollector(const Side& side) : side_(side), design_(side.context.design.value_or(Design{})) {}

  Figures collect() {
    const diagnosis::Run run = study_run(side_.evidence, side_.context);
    add_run(run);
    if (side_.evidence.profile != nullptr) add_profile(*side_.evidence.profile);
    if (side_.evidence.trace != nullptr) add_trace(*side_.evidence.trace);
    if (side_.timestamps != nullptr) add_timestamps(*side_.timestamps);
    if (!side_.complete) lose("its recording was cut short");
    for (const DesignKernel& kernel : design_.kernels) name_vital(name_at(design_, kernel.tile));
    for (const DesignPort& port : design_.ports) name_port(port.name, port.direction);
    if (run.liveness.state == diagnosis::GraphState::stuck) {
      result_.deadlock = diagnosis::analyse(side_.evidence, side_.context, {}).summary;
      result_.deadlock_name = run.liveness.chain.front().name;
      if (run.liveness.cause) result_.deadlock_name = run.liveness.cause->name;
    }
    return std::move(result_);
  }

 private:
  /// Words are counted at 32 bits, so that arrays with streams of different widths compare.
  [[nodiscard]] double words_per_cycle() const {
    const profile::ProfileReport* profile = side_.evidence.profile;
    if (profile != nullptr && !profile->tiles.empty()) return profile->tiles.front().word_bytes / 4.0;
    return side_.context.geometry ? side_.context.geometry->traits().words_per_cycle() : 1;
  }

  void lose(std::string_view reason) { add_once(result_.losses, fmt::format("{} is lossy: {}", side_.label, reason)); }

  void remark(std::string_view text) { add_once(result_.notes, fmt::format("{}: {}.", side_.label, text)); }

  void name_vital(const std::string& name) {
    result_.names.insert(name);
    result_.vital.insert(name);
  }

  void name_port(const std::string& name, Direction direction) {
    result_.names.insert(name);
    if (direction == Direction::output) result_.vital.insert(name);
  }

  /// A name that several tiles have, as instances in different graphs may, gets the worst of their figures.
  void add(Subject subject, const std::string& name, std::string_view metric, Figure figure) {
    const auto [place, is_new] = result_.figures.try_emplace({subject, name, std::string(metric)}, figure);
    if (!is_new && (figure.value > place->second.value) != (figure.rise == Sense::better)) place->second = figure;
  }

  /// "PORT_RUNNING", for any selector.
  static std::string port_metric(PortState state) { return "PORT_" + to_upper(name_of(state)); }

  void add_total(Subject subject, const std::string& name, std::string_view metric, std::optional<Cycles> cycles,
                 Sense rise = Sense::neutral) {
    const bool is_work = subject != Subject::event || metric == port_metric(PortState::running);
    if (cycles)
      add(subject, name, metric, {.value = real(*cycles), .rise = rise, .scope = Scope::total, .is_work = is_work});
  }

  /// Only the median is judged, so that one outlier fails no build.
  void add_spread(const std::string& name, std::string_view prefix, const Spread& spread) {
    const auto one = [&](std::string_view what, std::uint64_t cycles, Sense rise) {
      add(Subject::region, name, fmt::format("{}{}_cycles", prefix, what),
          {.value = real(Cycles{cycles}), .rise = rise, .scope = Scope::call});
    };
    one("min", spread.min, Sense::neutral);
    one("median", spread.median, Sense::worse);
    one("p99", spread.p99, Sense::neutral);
    one("max", spread.max, Sense::neutral);
  }

  void add_durations(const std::string& name, std::string_view prefix, const trace::Durations& durations) {
    if (durations.count == 0) return;
    add_spread(name, prefix,
               {.min = durations.min.value,
                .median = durations.median.value,
                .p99 = durations.p99.value,
                .max = durations.max.value});
  }

  void add_kernel(const KernelTime& kernel) {
    name_vital(kernel.name);
    // Its regions' median stands for a kernel that has them.
    const Sense rise = kernel.iterations ? Sense::neutral : Sense::worse;
    add_total(Subject::kernel, kernel.name, "busy_cycles", kernel.busy(), rise);
    if (kernel.work() != kernel.busy() || side_.evidence.profile != nullptr) {
      add_total(Subject::kernel, kernel.name, "work_cycles", kernel.work(), kernel.busy() ? Sense::neutral : rise);
    }
    for (const diagnosis::Stall stall : diagnosis::all_stalls) {
      add_total(Subject::event, kernel.name, event_of(stall), kernel.stall(stall));
    }
  }

  void add_port(const PortTime& port, const Figure& run, bool estimated) {
    name_port(port.name, port.direction);
    add_total(Subject::event, port.name, port_metric(PortState::stalled), port.stalled);
    if (!port.running) return;
    Amount& words = result_.amounts.words[port.name];
    words.counted += words_per_cycle() * real(*port.running);
    words.most = words.counted * (estimated ? estimate_tolerance : 1);
    add_total(Subject::event, port.name, port_metric(PortState::running), port.running);
    if (run.value > 0) {
      add(Subject::port, port.name, "words_per_cycle",
          {.value = words_per_cycle() * real(*port.running) / run.value,
           .rise = Sense::better,
           .scope = Scope::word,
           .doubt = run.doubt});
    }
    if (port.direction == Direction::output && port.stalled) {
      add_total(Subject::port, port.name, "busy_cycles", *port.running + *port.stalled, Sense::worse);
    }
  }

  /// A budget leaves out what a trace holds of idle time and of earlier runs. Only the metadata's graph ties cores into
  /// one run that is longer than any of theirs.
  [[nodiscard]] std::optional<Cycles> longest_budget(const diagnosis::Measures& measures) const {
    std::optional<Cycles> longest;
    if (measures.origin != diagnosis::Origin::trace || design_.has_metadata) return longest;
    for (const trace::StreamReport& stream : side_.evidence.trace->streams) {
      if (stream.budget) longest = std::max(longest, std::optional(stream.budget->cycles));
    }
    return longest;
  }

  void add_run(const diagnosis::Run& run) {
    const diagnosis::Measures& measures = run.measures;
    if (measures.origin == diagnosis::Origin::none) return;
    const Cycles certain = diagnosis::minus(measures.run, diagnosis::idle_doubt(measures, run.extent));
    const Figure length{
        .value = real(longest_budget(measures).value_or(measures.run + measures.lost)),
        .rise = Sense::worse,
        .scope = Scope::total,
        .doubt = certain > Cycles{} ? real(measures.run) / real(certain) : std::numeric_limits<double>::infinity()};
    if (length.value > 0) add(Subject::graph, "graph", "run_cycles", length);
    for (const KernelTime& kernel : measures.kernels) add_kernel(kernel);
    for (const PortTime& port : measures.ports) add_port(port, length, measures.estimated);
    if (run.extent == Extent::under_way) result_.amounts.runs.reset();
    if (std::ranges::none_of(measures.kernels, [](const KernelTime& kernel) { return kernel.active.has_value(); })) {
      result_.notes.emplace_back(
          "No kernel's active time was measured, so the window stands for the run, idle time included.");
    }
    if (measures.estimated)
      result_.notes.emplace_back("Some counts are estimates, because their events took turns on the counters.");
  }

  /// A place stands in for a name only where there is no design to give one.
  std::string identify(const std::string& name, Unit unit) {
    const bool is_core_tile = tile_kind_of(unit.module) == TileKind::core;
    const std::string place = is_core_tile ? diagnosis::kernel_name(design_, unit.tile)
                                           : fmt::format("{}{}", name_of(unit.module), to_string(unit.tile));
    if (!name.empty() || !design_.has_metadata) result_.names.insert(name.empty() ? place : name);
    return name.empty() ? place : name;
  }

  /// The events that the kernels' and ports' own figures have not taken.
  void add_event(const std::string& name, std::string event, const std::optional<std::string>& label, Cycles cycles) {
    const EventMeaning meaning = meaning_of(event);
    const bool is_taken =
        meaning.port && result_.figures.contains({Subject::event, label.value_or(name), port_metric(*meaning.port)});
    if (is_taken || result_.figures.contains({Subject::event, name, event}) || meaning.kind == EventKind::active)
      return;
    if (label) event += " " + *label;
    add_total(Subject::event, name, event, cycles);
  }

  void add_profile(const profile::ProfileReport& profile) {
    if (!profile.window.complete) lose("its recording was cut short");
    for (const profile::ProfileEntry& entry : profile.tiles) {
      const std::string name = identify(entry.name, entry.unit);
      for (const profile::EventCount& count : entry.counters) {
        if (count.standing == profile::Standing::possibly_wrapped) lose("a counter may have wrapped");
        if (count.value) add_event(name, count.event, count.label, Cycles{*count.value});
      }
      for (const profile::Metric metric : {profile::Metric::latency_cycles, profile::Metric::transfer_cycles}) {
        if (const std::optional<double> cycles = entry.metric(metric)) {
          add(Subject::port, name, name_of(metric), {.value = *cycles, .rise = Sense::worse});
        }
      }
    }
  }

  void weigh_losses(const trace::TraceReport& trace) {
    for (const Finding& finding : trace.findings) {
      const std::string kind(name_of(finding.kind));
      switch (harm_of(finding, trace)) {
        case Harm::none: break;
        case Harm::gaps:
          remark(fmt::format("a little of its trace is missing ({}); medians are of whole regions", kind));
          break;
        case Harm::part:
          remark(fmt::format("its trace holds only a part of the run ({})", kind));
          result_.amounts.runs.reset();
          break;
        case Harm::damage: lose(fmt::format("its trace is incomplete ({})", kind)); break;
      }
    }
    for (const std::string& note : trace.notes) remark(note);
  }

  void count_work(const std::string& name, const trace::StreamReport& stream, const trace::TraceReport& trace) {
    Amounts& amounts = result_.amounts;
    // Counters may cover other runs than the trace does.
    if (amounts.runs && side_.evidence.profile == nullptr) {
      const auto is_leftover = [&](const Finding& finding) {
        return finding.kind == FindingKind::leftover && finding.unit == stream.unit;
      };
      amounts.runs =
          std::max(*amounts.runs, static_cast<double>(stream.health.runs) -
                                      static_cast<double>(std::ranges::count_if(trace.findings, is_leftover)));
    }
    if (const std::optional<Amount> calls = calls_in(stream, trace)) {
      keep_larger(amounts.calls, name, *calls);
      if (lacks_stop(stream, trace)) result_.unsent_end = std::max(result_.unsent_end, 1 + 1 / calls->counted);
    }
    for (const trace::EventFigures& event : stream.events) {
      if (meaning_of(event.name).port != PortState::running || !stream.cycles || !event.label) continue;
      const bool is_named_port = contains(design_.ports, *event.label, &DesignPort::name);
      if (is_named_port && side_.evidence.profile != nullptr) continue;
      Amount words = words_in(event, stream, trace);
      words.counted *= words_per_cycle();
      words.most *= words_per_cycle();
      keep_larger(amounts.words, is_named_port ? *event.label : fmt::format("{}\n{}", name, event.name), words);
    }
  }

  void add_trace(const trace::TraceReport& trace) {
    weigh_losses(trace);
    for (const trace::StreamReport& stream : trace.streams) {
      const std::string name = identify(stream.name, stream.unit);
      if (tile_kind_of(stream.unit.module) == TileKind::core && !design_.has_metadata) {
        name_vital(name);
        result_.tiles[name] = stream.unit.tile;
      }
      count_work(name, stream, trace);
      if (stream.budget) add_budget(name, *stream.budget, result_);
      for (const trace::RegionGroup& group : stream.region_groups) {
        if (stream.region_groups.size() > 1 && !group.name.empty())
          add_durations(name, fmt::format("{} ", without_build_hash(group.name)), group.durations);
      }
      if (stream.regions) add_durations(name, "", stream.regions->durations);
      // Addresses move from build to build, so only the function that took longest can be matched.
      if (!stream.functions.empty()) add_durations(name, "call_", stream.functions.front().durations);
      for (const trace::EventFigures& event : stream.events) {
        add_event(name, event.name, event.label, stream.cycles ? event.cycles_high : Cycles{event.samples});
      }
    }
  }

  void add_timestamps(const timestamps::TimestampReport& report) {
    if (has_findings(report)) lose("timestamps were dropped");
    for (const timestamps::SpanSummary& span : report.spans) {
      const timestamps::CoreSummary& core = report.cores.at(span.core);
      const std::string name = core.kernel.empty() ? "core" + core.name.value_or("") : core.kernel;
      name_vital(name);
      const auto spans = static_cast<double>(span.count);
      if (side_.evidence.trace == nullptr) keep_larger(result_.amounts.calls, name, {spans, spans});
      add_spread(name, fmt::format("id{}_", span.id), span.cycles);
    }
  }

  const Side& side_;
  Design design_;
  Figures result_;
};

}  // namespace

Figures figures_of(const Side& side) { return FigureCollector(side).collect(); }

}  // namespace aieutil::diff
