#include "reports/catalogue.hpp"

#include <array>

#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "render/reports/array.hpp"
#include "render/reports/bottleneck.hpp"
#include "render/reports/check.hpp"
#include "render/reports/design.hpp"
#include "render/reports/errors.hpp"
#include "render/reports/machine.hpp"
#include "render/reports/profile.hpp"
#include "render/reports/spans.hpp"
#include "render/reports/timestamps.hpp"
#include "render/reports/trace.hpp"
#include "reports/analysis.hpp"

namespace aieutil::examine {
namespace {

constexpr auto xbutil_only_reports = std::to_array<std::string_view>(
    {"clocks", "cmc", "debug", "debug-ip-status", "dynamic-regions", "electrical", "firewall", "mailbox", "mechanical",
     "memory", "pcie-info", "preemption", "qspi-status", "telemetry", "thermal"});

template <auto report>
Section analysed(Analysis& analysis) {
  return section_of((analysis.*report)());
}

Section error_section(Analysis& analysis) {
  Section section = section_of(analysis.errors());
  const check::TimeoutReport* timeouts = analysis.timeouts();
  section.json_beside = [&errors = analysis.errors(), timeouts] {
    Json json = Json::object({{"error_sources", sources_json(errors)}});
    if (timeouts != nullptr) json["timeouts"] = report_json(*timeouts);
    if (!errors.halted.empty()) json["halted_cores"] = halted_json(errors);
    return json;
  };
  section.text = [text = section.text, timeouts](Page& page) {
    text(page);
    if (timeouts != nullptr) print(*timeouts, page);
  };
  return section;
}

const status::ArraySnapshot& shown_snapshot(const Analysis& analysis) {
  analysis.require(Part::state);
  // A device's second snapshot only shows its progress. Of two files, the later is the news.
  const std::vector<status::ArraySnapshot>& all = analysis.capture().snapshots;
  return all.front().origin == status::SnapshotOrigin::device ? all.front() : all.back();
}

template <auto make_report>
Section from_snapshot(Analysis& analysis) {
  return section_owning(make_report(shown_snapshot(analysis), analysis.capture().context, analysis.options()));
}

Section core_tiles_section(Analysis& analysis) {
  const Capture& capture = analysis.capture();
  status::CoreTilesReport report = aie_report(shown_snapshot(analysis), capture.context, analysis.options());
  if (capture.routes) add_routes(report, *capture.routes, capture.context);
  return section_owning(std::move(report));
}

Section platform_section(Analysis& analysis) {
  analysis.require(Part::platform);
  return section_of(*analysis.capture().platform);
}

Section partitions_section(Analysis& analysis) {
  analysis.require(Part::platform);
  return section_owning(status::partitions_report(*analysis.capture().platform));
}

Section design_section(Analysis& analysis) {
  analysis.require(Part::design);
  return section_owning(overview::describe(*analysis.capture().context.design));
}

// clang-format off
std::vector<ReportInfo> report_table() {
  return {
      {.name = "host", .summary = "The machine, its devices and what stands in their way", .json_key = "host"},
      {.name = "platform", .summary = "One device: what it is and what it can do", .json_key = "platforms",
       .made_from = {Part::platform}, .make = platform_section},
      {.name = "aie-partitions", .summary = "Which process has which columns, and how busy they are",
       .json_key = "aie_partitions", .made_from = {Part::platform}, .make = partitions_section,
       .has_data = [](const Capture& capture) { return !capture.platform->readiness.unlisted; }},
      {.name = "design", .summary = "What the design is: its dataflow, routes, buffers and instructions",
       .json_key = "design", .made_from = {Part::design}, .make = design_section,
       .has_data = [](const Capture& capture) { return capture.context.design->compiled != nullptr; }},
      {.name = "error", .summary = "Errors from every source, oldest first", .json_key = "asynchronous_errors",
       .made_from = {Part::errors}, .shown_unasked = true, .on_timeline = true, .make = error_section},
      {.name = "trace", .summary = "What the trace lost, then each event's count, cycles and share", .json_key = "trace",
       .made_from = {Part::trace}, .shown_unasked = true, .on_timeline = true, .make = analysed<&Analysis::trace>},
      {.name = "profile", .summary = "Counts, percentages and MB/s over a stated window", .json_key = "profile",
       .made_from = {Part::profile}, .shown_unasked = true, .on_timeline = true, .make = analysed<&Analysis::profile>},
      {.name = "timestamp", .summary = "Kernel timestamps and the spans between them", .json_key = "timestamps",
       .made_from = {Part::timestamps}, .shown_unasked = true, .on_timeline = true,
       .make = analysed<&Analysis::timestamps>,
       .has_data = [](const Capture& capture) { return !capture.timestamps->buffers.empty(); }},
      {.name = "spans", .summary = "Host spans, and how much of each the tiles were busy", .json_key = "host_spans",
       .made_from = {Part::host_spans}, .also_uses = {Part::trace, Part::timestamps, Part::clocks},
       .shown_unasked = true, .on_timeline = true, .make = analysed<&Analysis::spans>},
      {.name = "bottleneck", .summary = "What limits the graph, or who waits for whom in a deadlock",
       .json_key = "bottleneck", .made_from = {Part::progress, Part::profile, Part::trace},
       .also_uses = {Part::timestamps, Part::errors}, .shown_unasked = true, .make = analysed<&Analysis::bottleneck>},
      {.name = "aie", .summary = "Core, DMA and lock state of the core tiles", .json_key = "aie_metadata",
       .made_from = {Part::state}, .make = core_tiles_section},
      {.name = "aiemem", .summary = "DMA and lock state of the memory tiles", .json_key = "aie_mem_status",
       .made_from = {Part::state}, .make = from_snapshot<status::aiemem_report>},
      {.name = "aieshim", .summary = "DMA and lock state of the interface tiles", .json_key = "aie_shim_status",
       .made_from = {Part::state}, .make = from_snapshot<status::aieshim_report>},
  };
}
// clang-format on

}  // namespace

std::span<const ReportInfo> report_catalogue() {
  static const std::vector<ReportInfo> table = report_table();
  return table;
}

const ReportInfo& find_report(std::string_view name) {
  const std::string wanted = to_lower(name);
  if (const ReportInfo* found = find_by(report_catalogue(), wanted, &ReportInfo::name)) return *found;
  if (contains(xbutil_only_reports, wanted)) {
    throw UsageError("the {} report belongs to AMD's xbutil and is not a report of aieutil", wanted);
  }
  throw UsageError("unknown report {}; {}", quote(name), suggest(name, names_of(report_catalogue())));
}

}  // namespace aieutil::examine
