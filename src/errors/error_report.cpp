#include "errors/error_report.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "errors/since.hpp"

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

template <typename Test>
std::size_t count_rows(const ErrorReport& report, Test test) {
  return static_cast<std::size_t>(
      std::ranges::count_if(report.rows, [&](const ErrorRow& row) { return test(row.record); }));
}

void apply_filters(ErrorReport& report, const TileFilter& tiles, const std::optional<Since>& since) {
  const bool by_tile = !tiles.ranges.empty();
  report.filtered =
      std::erase_if(report.rows, [&](const ErrorRow& row) { return since && since->admits(row.record) == false; });
  const std::size_t tileless = count_rows(report, [&](const ErrorRecord& error) { return by_tile && !error.tile; });
  report.filtered += std::erase_if(report.rows, [&](const ErrorRow& row) {
    return by_tile && !(row.record.tile && tiles.admits(*row.record.tile));
  });
  if (tileless != 0) {
    report.notes.push_back(fmt::format("--tile left out {} whose tile is not known.", count_of(tileless, "error")));
  }
  const std::size_t undated =
      count_rows(report, [&](const ErrorRecord& error) { return since && !since->admits(error); });
  if (undated != 0) {
    report.notes.push_back(
        fmt::format("--since kept {} whose time cannot be compared with it.", count_of(undated, "error")));
  }
}

void add_notes(ErrorReport& report, const Context& context, bool knows_boot_time) {
  const auto note = [&](fmt::format_string<std::string> text, auto test) {
    const std::size_t count = count_rows(report, test);
    if (count != 0) report.notes.push_back(fmt::format(text, count_of(count, "error")));
  };
  if (context.geometry) {
    note("The array has no such tile for {}; check --board or --design.",
         [&](const ErrorRecord& error) { return error.tile && !context.geometry->contains(*error.tile); });
  } else {
    note("The event's name depends on the array for {}; give --board or --design.",
         [](const ErrorRecord& error) { return error.event && !error.event_name; });
  }
  if (!knows_boot_time &&
      count_rows(report, [](const ErrorRecord& error) { return error.wall_time.has_value(); }) != 0) {
    note("The boot time is not known, so {} timed from boot could not be placed among those with dates.",
         [](const ErrorRecord& error) { return error.uptime && !error.wall_time && !error.later_boots; });
  }
  const auto tells_of_tiles = [](const ErrorSource& source) { return !source.problem && source.name != "zocl"; };
  if (std::ranges::none_of(report.sources, tells_of_tiles) &&
      std::ranges::count(report.sources, "zocl", &ErrorSource::name) != 0) {
    report.notes.emplace_back(
        "zocl keeps only its last AI Engine error, and from XRT 2024.2 none; the kernel log has them all.");
  }
  note("The log's times name no zone for {}, kept in the log's order; plain 'dmesg' gives exact times.",
       [](const ErrorRecord& error) { return error.local_time && !error.uptime; });
}

}  // namespace

ErrorReport analyse(const ErrorLog& log, const Context& context, const ReportOptions& options) {
  ErrorReport report{.sources = log.sources};
  report.rows.reserve(log.records.size());
  for (const ErrorRecord& record : log.records) report.rows.push_back(identify(record, context));
  reconcile(report.rows, log);

  const std::optional<Nanoseconds> boot_time = boot_time_of(report.rows, log);
  std::optional<Since> since;
  if (options.since) since.emplace(*options.since, log, boot_time);
  require_a_source(log);
  apply_filters(report, options.tiles, since);
  add_notes(report, context, boot_time.has_value());
  return report;
}

bool has_findings(const ErrorReport& report) {
  return !report.rows.empty() ||
         std::ranges::any_of(report.sources, [](const ErrorSource& source) { return source.loss.has_value(); });
}

}  // namespace aieutil::errors
