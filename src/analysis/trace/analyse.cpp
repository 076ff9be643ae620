#include <fmt/core.h>

#include <deque>
#include <memory>

#include "analysis/trace/code_names.hpp"
#include "analysis/trace/macs.hpp"
#include "analysis/trace/slices.hpp"
#include "analysis/trace/summary/findings.hpp"
#include "analysis/trace/summary/notes.hpp"
#include "analysis/trace/summary/stream_summary.hpp"
#include "analysis/trace/trace_report.hpp"
#include "base/lists.hpp"

namespace aieutil::trace {
namespace {

/// One pass over a recording.
class Analysis {
 public:
  Analysis(const TraceRecording& recording, const Context& context, const ReportOptions& options,
           StreamObserver* observer)
      : recording_(recording),
        context_(context),
        units_(recording, context, options.slot_names),
        options_(options),
        observer_(observer) {}

  [[nodiscard]] TraceReport run(const Progress& progress) {
    const Decoded decoded = decode(
        recording_.buffers, [this](const Packet& first) { return set_up(first); }, progress);
    TraceReport report{.clock = context_.clock, .range = options_.cycles};
    for (std::size_t index = 0; index < decoded.buffers.size(); ++index) {
      report.buffers.push_back({.name = recording_.buffers[index].bytes->name(),
                                .bytes = decoded.buffers[index].size_bytes,
                                .packets = decoded.buffers[index].packets,
                                .source = recording_.buffers[index]});
    }
    report.streams.reserve(decoded.streams.size());
    for (const StreamHealth& health : decoded.streams) add_stream(report, health);
    add_findings(
        report,
        {.recording = recording_, .buffers = decoded.buffers, .units = units_, .seen = seen_, .tiles = options_.tiles});
    add_naming_notes(report, seen_, context_, options_);
    add_decoding_notes(report, context_);
    return report;
  }

 private:
  StreamSetup set_up(const Packet& first) {
    seen_[first.unit] = first.id;
    if (!options_.tiles.admits(first.unit.tile)) return {};
    const UnitSetup& setup = units_.setup_of(first.unit);
    auto& summary = summaries_[first.unit];
    summary =
        std::make_unique<StreamSummary>(setup, first.unit.module, options_.cycles, matchers_for(first.unit), memory_);
    StreamListener* listener = summary.get();
    if (observer_ != nullptr) listener = &shared_.emplace_back(*summary, observer_->listener_for(first.unit, setup));
    return {.listener = listener, .mode = setup.mode, .timer_resets_at_start = setup.timer_resets_at_start};
  }

  /// Each unit times its calls by itself. A core that samples them gives their addresses to its memory module.
  CallMatchers matchers_for(Unit unit) {
    if (tile_kind_of(unit.module) != TileKind::core || !traces_calls(unit)) return {};
    const Unit core{.tile = unit.tile, .module = Module::core};
    const Unit memory{.tile = unit.tile, .module = Module::memory};
    const bool core_samples =
        traces_calls(core) && units_.setup_of(core).mode.value_or(TraceMode::event_pc) == TraceMode::event_pc;
    CallMatcher& own = matcher_of(unit);
    if (unit == core || !core_samples) own.lose_sites();
    return {.times = &own, .sites = unit == core && traces_calls(memory) ? &matcher_of(memory) : nullptr};
  }

  [[nodiscard]] bool traces_calls(Unit unit) const { return Pairer::of_calls(units_.setup_of(unit)).slots() != 0; }
  CallMatcher& matcher_of(Unit unit) {
    return matchers_.try_emplace(unit, memory_, context_.program_at(unit.tile)).first->second;
  }

  void add_stream(TraceReport& report, const StreamHealth& health) {
    StreamReport& stream = report.streams.emplace_back(StreamReport{.unit = health.unit,
                                                                    .mode = health.mode,
                                                                    .name = context_.name_at(health.unit.tile),
                                                                    .health = health,
                                                                    .setup = units_.setup_of(health.unit)});
    const std::unique_ptr<StreamSummary> summary = std::move(summaries_.at(health.unit));
    summary->fill(stream);
    if (context_.design) {
      if (!contains(recording_.units, health.unit, &TracedUnit::unit)) require_own_setup(stream, *context_.design);
      require_own_code(stream, *context_.design);
    }
    const auto matcher = matchers_.find(health.unit);
    name_code(stream, matcher == matchers_.end() ? std::vector<FunctionCalls>{} : matcher->second.by_function());
    stream.hottest_pcs.resize(std::min(stream.hottest_pcs.size(), StreamReport::hottest_pcs_kept));
    stream.hottest_pcs.shrink_to_fit();
    // Metadata names a tile's kernel, where MLIR names each function that it calls.
    const bool knows_calls = stream.setup.core && !stream.setup.core->calls.empty();
    if (!knows_calls && stream.region_groups.size() == 1) stream.region_groups.front().name = stream.name;
    if (summary->counted_every_pc()) return;
    report.notes.push_back(fmt::format("{}: too many different PCs to keep; the hottest are of those that came first",
                                       to_string(health.unit)));
  }

  const TraceRecording& recording_;
  const Context& context_;
  const UnitDirectory units_;
  const ReportOptions& options_;
  StreamObserver* observer_;
  std::deque<BothListeners> shared_;
  Allowance memory_{8 << 20};
  SeenUnits seen_;
  std::map<Unit, CallMatcher> matchers_;
  std::map<Unit, std::unique_ptr<StreamSummary>> summaries_;
};

}  // namespace

std::optional<Cycles> StreamReport::lost_cycles() const {
  if (health.overruns != 0 && health.overruns == health.unmeasured_overruns) return std::nullopt;
  return health.lost_cycles;
}

std::optional<double> StreamReport::percent_high(const EventFigures& event) const {
  if (cycles.value_or(Cycles{}).value == 0) return std::nullopt;
  return 100 * static_cast<double>(event.cycles_high.value) / static_cast<double>(cycles->value);
}

bool selects_nothing(const TraceReport& report) {
  return report.streams.empty() &&
         std::ranges::none_of(report.findings, [](const Finding& f) { return f.unit.has_value(); });
}

TraceReport analyse(const TraceRecording& recording, const Context& context, const ReportOptions& options,
                    const Progress& progress, StreamObserver* observer) {
  const std::vector<MacCount> macs = parse_macs(options.macs);
  const bool is_shared = context.design && !context.design->slices.empty();
  TraceReport report = is_shared ? analyse_slices(recording, context, options, observer)
                                 : analyse_whole(recording, context, options, progress, observer);
  add_mac_rates(report, macs, context.geometry ? std::optional(context.geometry->generation) : std::nullopt);
  return report;
}

TraceReport analyse_whole(const TraceRecording& recording, const Context& context, const ReportOptions& options,
                          const Progress& progress, StreamObserver* observer) {
  return Analysis(recording, context, options, observer).run(progress);
}

std::string StreamReport::title() const {
  return to_string(unit) + (name.empty() ? "" : " " + name) + (design.empty() ? "" : " in " + design);
}

}  // namespace aieutil::trace
