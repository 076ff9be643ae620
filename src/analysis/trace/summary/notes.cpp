#include "analysis/trace/summary/notes.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace aieutil::trace {
namespace {

constexpr std::string_view own_setup = "the trace's own set-up";

/// One note for all the streams that `applies` to, if there are any.
template <typename Applies>
void note_streams(TraceReport& report, std::string_view text, Applies applies) {
  constexpr std::size_t most_listed = 3;
  std::vector<std::string> units;
  for (const StreamReport& stream : report.streams) {
    if (applies(stream)) units.push_back(to_string(stream.unit));
  }
  if (units.empty()) return;
  const std::size_t listed = std::min(units.size(), most_listed);
  const std::string rest = listed == units.size() ? "" : fmt::format(" and {} more", units.size() - listed);
  report.notes.push_back(fmt::format("{}{}: {}", join(std::span(units).first(listed), ", "), rest, text));
}

void add_design_notes(TraceReport& report, const Design& design, const SeenUnits& seen) {
  const std::string& source = design.trace_source;
  if (design.trace_units.empty()) {
    if (report.slot_source == own_setup) return;
    if (!source.empty()) {
      report.notes.push_back(source + " sets up no trace unit; give the file that was built with trace turned on");
    } else if (!report.slot_source && !report.streams.empty()) {
      report.notes.push_back(fmt::format(
          "{} names tiles, not slots; for those give --design aie_event_runtime_config.json, the MLIR or insts.bin",
          design.source));
    }
    return;
  }
  const auto has_sent = [&](const TracedUnit& each) {
    return seen.contains({design.in_array(each.unit.tile), each.unit.module});
  };
  if (std::ranges::any_of(design.trace_units, has_sent)) {
    report.slot_source = source;
    report.column_shift = design.partition.first;
  }
  if (design.array_is_guessed) {
    report.notes.push_back(fmt::format("{} names no generation, so events have {}'s names; --board chooses others",
                                       source, name_of(design.geometry.generation)));
  }
  if (!design.other_places.empty()) {
    report.notes.push_back(fmt::format("a column shift of {} fits the design as well as {} does, so names may be wrong",
                                       design.other_places.front().value, design.partition.first.value));
  }
  note_streams(report, fmt::format("not set up by {}; check that it is the design that was run", source),
               [](const StreamReport& stream) { return !stream.setup.mode; });
}

/// Any name may label a slot, but one that is nearly an event's was probably meant to be it.
void note_misspelt_events(TraceReport& report, const Context& context, const ReportOptions& options) {
  std::vector<std::string> known;
  for (const Module module : all_modules) {
    for (const EventInfo& event : events_of(context.geometry.value_or(Geometry{}).generation, module).all()) {
      known.emplace_back(event.name);
    }
  }
  for (const std::string& given : options.slot_names) {
    const std::string name = to_upper(trim(given));
    if (name.find('_') == std::string::npos || std::ranges::find(known, name) != known.end()) continue;
    if (const auto meant = nearest(name, known)) {
      report.notes.push_back(fmt::format("--events: {} is no event's name; did you mean '{}'?", quote(given), *meant));
    }
  }
}

bool is_approximate(const StreamReport& stream) {
  return (stream.regions && stream.regions->durations.error_percent != 0) ||
         std::ranges::any_of(stream.functions, [](const FunctionTimes& f) { return f.durations.error_percent != 0; });
}

}  // namespace

void add_naming_notes(TraceReport& report, const SeenUnits& seen, const Context& context,
                      const ReportOptions& options) {
  const auto is_configured = [](const StreamReport& stream) { return stream.setup.mode.has_value(); };
  const bool any_configured = std::ranges::any_of(report.streams, is_configured);
  const bool all_configured = std::ranges::all_of(report.streams, is_configured);
  if (!options.slot_names.empty() && !all_configured) report.slot_source = "--events";
  if (any_configured) report.slot_source = own_setup;
  if (context.design) add_design_notes(report, *context.design, seen);
  if (!options.slot_names.empty() && any_configured) {
    report.notes.emplace_back("--events is not used for units whose set-up is known");
  }
  note_misspelt_events(report, context, options);
  note_streams(report, "a slot that is set up as unused has events; the set-up may not be the one that was run",
               [](const StreamReport& stream) {
                 return stream.setup.mode && !std::ranges::all_of(stream.events, &EventFigures::configured);
               });
  note_streams(report, "not in an array of this shape; check --board and --design", [&](const StreamReport& stream) {
    return context.geometry && !context.geometry->contains(stream.unit);
  });
}

void add_decoding_notes(TraceReport& report, const Context& context) {
  for (const TraceMode mode : {TraceMode::event_time, TraceMode::event_pc, TraceMode::execution}) {
    note_streams(report, fmt::format("set up for another mode, but the Start frame says {}", name_of(mode)),
                 [&](const StreamReport& s) { return s.mode == mode && s.setup.mode.value_or(mode) != mode; });
    note_streams(report, fmt::format("no Start frame or design gives the mode; read as {}", name_of(mode)),
                 [&](const StreamReport& s) { return s.mode == mode && s.health.mode_is_inferred; });
  }
  note_streams(report, "the runs differ in mode; only those in the last run's mode are in the figures",
               [](const StreamReport& stream) { return stream.health.mode_changed; });
  note_streams(report, "a Repeat follows a Sync frame; it is read as more Syncs, which is unconfirmed on silicon",
               [](const StreamReport& stream) { return stream.health.repeated_syncs != 0; });
  note_streams(report, "Sync frames are unreliable on the first generation; each is taken as 262,144 cycles",
               [&](const StreamReport& stream) {
                 return stream.health.syncs != 0 && context.geometry && context.geometry->traits().needs_keep_alive;
               });
  note_streams(report, "this mode has no time, so --cycles does not limit it",
               [&](const StreamReport& stream) { return report.range && !stream.cycles; });
  note_streams(report, "nothing was recorded within --cycles",
               [&](const StreamReport& stream) { return report.range && stream.cycles == Cycles{0}; });
  note_streams(report, "too many different lengths to keep, so median and p99 are approximate", is_approximate);
}

}  // namespace aieutil::trace
