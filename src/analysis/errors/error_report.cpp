#include "analysis/errors/error_report.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "model/activity.hpp"

namespace aieutil::errors {
namespace {

void require_a_source(const ErrorLog& log) {
  std::vector<std::string> problems;
  for (const ErrorSource& source : log.sources) {
    if (source.problem) problems.push_back(*source.problem);
  }
  if (log.records.empty() && !problems.empty() && problems.size() == log.sources.size()) {
    throw Error("no source of errors could be read:\n  {}", join(problems, "\n  "));
  }
}

/// How many of the rows are of each kind that needs a note.
struct NoteCounts {
  std::size_t left_out_tileless = 0;
  std::size_t not_comparable = 0;
  std::size_t outside_array = 0;
  std::size_t unnamed = 0;
  std::size_t dated = 0;
  std::size_t from_boot = 0;
  std::size_t local = 0;

  void add(const ErrorRecord& error, const std::optional<Geometry>& geometry) {
    outside_array += geometry && error.tile && !geometry->contains(*error.tile) ? 1 : 0;
    unnamed += !geometry && error.event && !error.event_name ? 1 : 0;
    dated += error.wall_time ? 1 : 0;
    from_boot += error.uptime && !error.wall_time && !error.later_boots ? 1 : 0;
    local += error.local_time && !error.uptime ? 1 : 0;
  }
};

NoteCounts apply_filters(ErrorReport& report, const Context& context, const TileFilter& tiles,
                         const std::optional<Since>& since) {
  NoteCounts counts;
  std::vector<std::size_t> kept;
  kept.reserve(report.rows.size());
  for (std::size_t index = 0; index < report.rows.size(); ++index) {
    const ErrorRecord error = report.rows[index].record;
    const std::optional<bool> in_time = since ? since->admits(error) : true;
    if (in_time == false) continue;
    if (!tiles.ranges.empty() && !error.tile) ++counts.left_out_tileless;
    if (!tiles.ranges.empty() && !(error.tile && tiles.admits(*error.tile))) continue;
    if (!in_time) ++counts.not_comparable;
    counts.add(error, context.geometry);
    kept.push_back(index);
  }
  report.filtered = report.rows.size() - kept.size();
  if (report.filtered != 0) report.rows.arrange(kept);
  return counts;
}

void add_notes(ErrorReport& report, const NoteCounts& counts, bool knows_boot_time) {
  const auto note = [&](fmt::format_string<std::string> text, std::size_t count) {
    if (count != 0) report.notes.push_back(fmt::format(text, count_of(count, "error")));
  };
  note("--tile left out {} whose tile is not known.", counts.left_out_tileless);
  note("--since kept {} whose time cannot be compared with it.", counts.not_comparable);
  note("The array has no such tile for {}; check --board or --design.", counts.outside_array);
  note("The event's name depends on the array for {}; give --board or --design.", counts.unnamed);
  if (!knows_boot_time && counts.dated != 0) {
    note("The boot time is not known, so {} timed from boot could not be placed among those with dates.",
         counts.from_boot);
  }
  const auto tells_of_tiles = [](const ErrorSource& source) { return !source.problem && source.name != "zocl"; };
  if (std::ranges::none_of(report.sources, tells_of_tiles) && contains(report.sources, "zocl", &ErrorSource::name)) {
    report.notes.emplace_back(
        "zocl keeps only its last AI Engine error, and from XRT 2024.2 none; the kernel log has them all.");
  }
  note("The log's times name no zone for {}, kept in the log's order; plain 'dmesg' gives exact times.", counts.local);
}

}  // namespace

ErrorReport analyse(const ErrorLog& log, const Context& context, const ReportOptions& options) {
  ErrorReport report{.rows = log.records.list_sharing_texts<ErrorRow>(), .sources = log.sources};
  for (const ErrorRecord& record : log.records) report.rows.push_back(identify(record, context));
  reconcile(report.rows, log);

  const std::optional<Nanoseconds> boot_time = boot_time_of(report.rows, log);
  std::optional<Since> since;
  if (options.since) since.emplace(*options.since, log, boot_time);
  require_a_source(log);
  add_notes(report, apply_filters(report, context, options.tiles, since), boot_time.has_value());
  return report;
}

void add_halted_cores(ErrorReport& report, const status::ArraySnapshot& snapshot, const Context& context) {
  std::set<Tile> tiles;
  for (const ErrorRow& row : report.rows) {
    if (row.record.tile && row.record.module == Module::core) tiles.insert(*row.record.tile);
  }
  for (const Tile tile : tiles) {
    const CoreProgram* program = context.program_at(tile);
    const status::TileState* state = snapshot.find(tile);
    if (program == nullptr || state == nullptr || !state->core) continue;
    auto position = program->position_of(state->core->program_counter, state->core->link_register);
    if (!position || activity_of(*state->core) != status::CoreActivity::halted) continue;
    report.notes.push_back(fmt::format("Core {} has halted at {}.", to_string(tile), to_string(*position)));
    report.halted.push_back({.tile = tile, .position = std::move(*position)});
  }
}

bool has_findings(const ErrorReport& report) {
  return !report.rows.empty() ||
         std::ranges::any_of(report.sources, [](const ErrorSource& source) { return source.loss.has_value(); });
}

}  // namespace aieutil::errors
