// The error report as text.
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "base/text.hpp"
#include "render/reports/errors.hpp"

namespace aieutil::errors {
namespace {

constexpr std::size_t xbutil_row_width = 137;
constexpr std::size_t tile_column_width = 9;
/// A terminal this wide gets xbutil's columns even if a long name then wraps.
constexpr std::size_t wide_terminal = 180;
constexpr std::size_t most_messages = 20;

std::string seconds_text(Nanoseconds uptime) {
  return fmt::format("{}.{:06} s", uptime.value / 1'000'000'000, uptime.value % 1'000'000'000 / 1000);
}

/// "2022-11-08 14:11:28.683".
std::string short_date(Nanoseconds since_epoch) {
  const std::time_t seconds = since_epoch.value / 1'000'000'000;
  std::tm parts{};
  ::gmtime_r(&seconds, &parts);
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}.{:03}", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                     parts.tm_hour, parts.tm_min, parts.tm_sec, since_epoch.value % 1'000'000'000 / 1'000'000);
}

std::string time_text(const ErrorRecord& error, std::string (*format_date)(Nanoseconds)) {
  if (error.wall_time) return format_date(*error.wall_time);
  if (error.uptime && error.later_boots)
    return fmt::format("boot -{} +{}", *error.later_boots, seconds_text(*error.uptime));
  if (error.uptime) return "boot +" + seconds_text(*error.uptime);
  if (error.local_time) return *error.local_time + " local";
  return error.raw_time.value_or(0) != 0 ? fmt::format("raw {}", *error.raw_time) : "unknown";
}

std::string tile_text(const ErrorRecord& error) { return error.tile ? to_string(*error.tile) : "-"; }

std::string event_text(const ErrorRecord& error, std::string_view otherwise) {
  std::string text(otherwise);
  if (error.message) text = "see below";
  if (error.event) text = fmt::format("event {}", error.event->value);
  if (error.event_name) text = printable(*error.event_name);
  return error.count ? fmt::format("{} x{}", text, format_count(*error.count)) : text;
}

std::string without_prefix(const std::string& name) { return name.substr(name.find('_') + 1); }

/// Our columns, which follow xbutil's six.
struct ExtraWidths {
  std::size_t event = 5;
  std::size_t name = 0;

  [[nodiscard]] std::size_t row() const { return xbutil_row_width + tile_column_width + event + 2 + name; }
};

ExtraWidths extra_widths(const ErrorReport& report) {
  ExtraWidths widths;
  for (const ErrorRow& row : report.rows) {
    widths.event = std::max(widths.event, event_text(row.record, "-").size());
    widths.name = std::max(widths.name, row.name.size());
  }
  return widths;
}

void print_wide_rows(const ErrorReport& report, ExtraWidths widths, Page& page) {
  const auto print_row = [&](const std::array<std::string_view, 9>& cells, Tone tone) {
    std::string line;
    const std::array<std::size_t, 9> cell_widths{35, 20, 20, 20, 20, 20, tile_column_width, widths.event + 2, 0};
    for (std::size_t column = 0; column < cells.size(); ++column) {
      line.append(cells[column])
          .append(std::max(cell_widths[column], cells[column].size() + 1) - cells[column].size(), ' ');
    }
    page.line(trim(line), tone);
  };
  print_row(
      {"Time", "Class", "Module", "Driver", "Severity", "Error Code", "Tile", "Event", widths.name != 0 ? "Name" : ""},
      Tone::strong);
  for (const ErrorRow& row : report.rows) {
    print_row(
        {time_text(row.record, format_utc), class_name(row.code), module_name(row.code), driver_name(row.code),
         severity_name(row.code), number_name(row.code), tile_text(row.record), event_text(row.record, "-"), row.name},
        Tone::plain);
  }
}

void print_compact_rows(const ErrorReport& report, Page& page) {
  const bool has_dates =
      std::ranges::any_of(report.rows, [](const ErrorRow& row) { return row.record.wall_time.has_value(); });
  // Every error in a tile is critical, so the severity is the first thing to give way.
  const bool shows_severity = page.width() >= Page::usual_width;
  TextTable table{.columns = {{has_dates ? "Time (UTC)" : "Time"},
                              {"Severity"},
                              {"Module"},
                              {"Tile"},
                              {"Error"},
                              {"Name", Align::left, Squeeze::names}}};
  // Where a screen has no room for all, the latest matter most.
  const std::size_t earlier =
      report.rows.size() - std::min(report.rows.size(), page.style().row_limit.value_or(SIZE_MAX));
  if (earlier != 0) page.line(fmt::format("The last of {}:", count_of(report.rows.size(), "error")));
  table.row_count = report.rows.size() - earlier;
  table.row_at = [&](std::size_t index) -> TableRow {
    const ErrorRow row = report.rows[earlier + index];
    return {time_text(row.record, short_date),
            shows_severity ? without_prefix(severity_name(row.code)) : "",
            without_prefix(module_name(row.code)),
            row.record.tile ? Cell(*row.record.tile) : "-",
            event_text(row.record, number_name(row.code)),
            row.name};
  };
  page.table(table);
}

std::string repeats_text(const ErrorRecord& error) {
  if (!error.count) return "";
  const bool has_length = error.burst_length > Nanoseconds{};
  return fmt::format(" (first of {}{})", format_count(*error.count),
                     has_length ? " in " + format_time(*error.burst_length) : "");
}

std::string timeout_text(const TimeoutState& state) {
  std::vector<std::string> parts;
  if (state.context) parts.push_back(fmt::format("context {}", *state.context));
  parts.push_back(state.operation_index ? fmt::format("operation {0} ({0:#x})", *state.operation_index)
                                        : "operation not captured");
  if (state.pc) parts.push_back(fmt::format("firmware PC {:#x}", *state.pc));
  if (state.dpu_pc) parts.push_back(fmt::format("DPU PC {:#x}", *state.dpu_pc));
  if (state.sub_command > 0U) parts.push_back(fmt::format("command {} of its run list", *state.sub_command));
  if (state.fatal_error > 0U) parts.push_back(fmt::format("fatal error of type {:#x}", *state.fatal_error));
  return join(parts, ", ");
}

void print_messages(const ErrorReport& report, Page& page) {
  std::size_t count = 0;
  for (const ErrorRow& row : report.rows) {
    if (!row.record.message || ++count > page.room_for(most_messages)) continue;
    if (count == 1) page.blank();
    page.paragraph(
        fmt::format("{}{}: {}", time_text(row.record, short_date), repeats_text(row.record), *row.record.message));
    if (row.record.timeout) page.line("  " + timeout_text(*row.record.timeout));
  }
  if (const std::size_t shown = page.room_for(most_messages); count > shown) {
    page.line(fmt::format("... and {} more; --verbose or -f json shows all", format_count(count - shown)));
  }
}

void print_causes(const ErrorReport& report, Page& page) {
  std::set<std::string> explained;
  for (const ErrorRow& row : report.rows) {
    const std::string name = row.record.event_name.value_or(number_name(row.code));
    if (!explained.insert(name).second || likely_cause(row).empty()) continue;
    page.blank();
    page.paragraph(fmt::format("Likely cause of {}: {}", name, likely_cause(row)));
  }
}

std::string sources_read(const ErrorReport& report) {
  std::vector<std::string> names;
  for (const ErrorSource& source : report.sources) {
    if (!source.problem) names.push_back(source.name);
  }
  return join(names, ", ");
}

std::vector<std::string> warnings_of(const ErrorReport& report) {
  std::vector<std::string> warnings;
  for (const ErrorSource& source : report.sources) {
    if (source.problem) warnings.push_back(fmt::format("Could not read all of '{}': {}", source.name, *source.problem));
    if (source.loss) warnings.push_back(fmt::format("Errors are missing from '{}': {}", source.name, *source.loss));
  }
  if (report.filtered != 0)
    warnings.push_back(fmt::format("Left out by --tile or --since: {}.", count_of(report.filtered, "error")));
  warnings.insert(warnings.end(), report.notes.begin(), report.notes.end());
  return warnings;
}

}  // namespace

void print(const ErrorReport& report, Page& page) {
  page.heading("Asynchronous Errors");
  const std::string sources = sources_read(report);
  if (report.rows.empty()) {
    page.paragraph(fmt::format("No errors{}{}.", report.filtered != 0 ? " selected" : "",
                               sources.empty() ? "" : " in: " + sources),
                   Tone::good);
  } else {
    const ExtraWidths widths = extra_widths(report);
    const bool wide = page.style().terminal_width.value_or(wide_terminal) >= std::min(widths.row(), wide_terminal);
    wide && !page.style().row_limit ? print_wide_rows(report, widths, page) : print_compact_rows(report, page);
    print_messages(report, page);
    if (page.style().verbose) print_causes(report, page);
  }
  const std::vector<std::string> warnings = warnings_of(report);
  const bool lists_sources = page.style().verbose && !report.rows.empty() && !sources.empty();
  if (!report.rows.empty() && (lists_sources || !warnings.empty())) page.blank();
  if (lists_sources) page.paragraph("Sources read: " + sources);
  for (const std::string& warning : warnings) page.paragraph(warning, Tone::warning);
}

}  // namespace aieutil::errors
