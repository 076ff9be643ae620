// The profile report as text.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "arch/event_meaning.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "render/reports/profile.hpp"

namespace aieutil::profile {
namespace {

constexpr auto module_titles =
    std::to_array<std::string_view>({"Cores", "Memory modules", "Memory tiles", "Interface tiles"});
constexpr std::size_t most_count_rows = 64;
constexpr std::size_t rows_below_spread = 16;
constexpr std::size_t most_sample_rows = 20;

TableColumn name_column(std::string title = "Name") { return {.title = std::move(title), .squeeze = Squeeze::names}; }

/// "<0.1%" and ">99.9%" are loose enough as they are.
std::string marked(bool estimated, const std::string& text) {
  return estimated && !text.starts_with('<') && !text.starts_with('>') ? "~" + text : text;
}

std::string port_cell(const ProfileEntry& entry) {
  if (!entry.direction) return "";
  return (entry.direction == Direction::input ? "in" : "out") +
         (entry.channel ? fmt::format(" {}", *entry.channel) : std::string());
}

std::string event_cell(const EventCount& count, const ProfileEntry& entry) {
  if (count.label && *count.label != entry.name) return fmt::format("{} ({})", count.event, *count.label);
  const auto watches_another = [&](const EventCount& other) { return other.port && other.port != count.port; };
  const bool row_tells_port = entry.direction && std::ranges::none_of(entry.counters, watches_another);
  return count.port && !row_tells_port ? fmt::format("{} ({})", count.event, to_string(*count.port)) : count.event;
}

TableRow count_row(const ProfileEntry& entry, const EventCount& count, const ProfileReport& report) {
  const bool estimated = count.standing == Standing::estimated;
  std::string value(name_of(count.standing));
  if (count.value) {
    value = marked(estimated, format_count(*count.value));
  } else if (count.at_least) {
    value = ">=" + format_count(*count.at_least);
  }
  const bool lasts = count.value && !meaning_of(count.event).is_occurrence;
  const std::optional<Nanoseconds> time = lasts ? report.time_of(Cycles{*count.value}) : std::nullopt;
  const bool has_share = lasts && count.percent;
  return {entry.unit.tile,
          entry.name,
          port_cell(entry),
          event_cell(count, entry),
          value,
          time ? marked(estimated, format_time(*time)) : "",
          has_share ? marked(estimated || entry.timer_reset, format_percent(count.percent)) : "",
          Cell::bar(has_share ? count.percent : std::nullopt),
          estimated ? format_percent(100 * count.coverage) : ""};
}

/// For a table of counts that is cut, so that the one tile that stands out is not among the rows left out.
TextTable spread_table(const ProfileReport& report, Module module) {
  using Counted = std::pair<const ProfileEntry*, const EventCount*>;
  std::map<std::pair<std::string, std::optional<Direction>>, std::vector<Counted>> by_event;
  for (const ProfileEntry& entry : report.tiles) {
    for (const EventCount& count : entry.counters) {
      if (entry.unit.module == module && count.value)
        by_event[{count.event, entry.direction}].emplace_back(&entry, &count);
    }
  }
  TextTable table{.columns = {{"Event"},
                              name_column("Highest on"),
                              {"Highest", Align::right},
                              {"Median", Align::right},
                              {"Lowest", Align::right},
                              {"Rows", Align::right}}};
  const auto cell = [](const Counted& one) {
    return marked(one.second->standing == Standing::estimated, format_count(*one.second->value));
  };
  for (auto& [key, counts] : by_event) {
    std::ranges::stable_sort(counts, std::greater{}, [](const Counted& one) { return one.second->value; });
    const auto& [event, direction] = key;
    const ProfileEntry& highest = *counts.front().first;
    const bool all_alike = counts.front().second->value == counts.back().second->value;
    table.rows.push_back({direction ? fmt::format("{} ({})", event, name_of(*direction)) : event,
                          all_alike ? "" : to_string(highest.unit.tile) + " " + highest.name, cell(counts.front()),
                          cell(counts[counts.size() / 2]), cell(counts.back()), format_count(counts.size())});
  }
  return table;
}

TextTable counts_table(const ProfileReport& report, Module module) {
  TextTable table{.columns = {{"Tile"},
                              name_column(),
                              {"Port"},
                              {"Event"},
                              {"Count", Align::right},
                              {"Time", Align::right, Squeeze::column},
                              {"Share", Align::right},
                              {""},
                              {"Coverage", Align::right}},
                  .most_rows = most_count_rows};
  for (const ProfileEntry& entry : report.tiles) {
    if (entry.unit.module != module) continue;
    for (const EventCount& count : entry.counters) table.rows.push_back(count_row(entry, count, report));
  }
  return table;
}

std::string figure_text(const Figure& figure) {
  if (!figure.value) return "-";
  const std::string_view name = name_of(figure.metric);
  const double value = std::min(*figure.value, 0x1p62);
  if (name.ends_with("_percent")) return marked(figure.estimated, format_percent(value));
  if (name.ends_with("_mb_s")) return marked(figure.estimated, fmt::format("{:.{}f}", value, value < 10 ? 3 : 1));
  if (name.ends_with("_ns")) return marked(figure.estimated, format_time(Nanoseconds{std::llround(value)}));
  return marked(figure.estimated, format_count(static_cast<std::uint64_t>(std::llround(value))));
}

/// Empty if the figure does not apply.
std::string figure_cell(const ProfileEntry& entry, Metric metric) {
  const Figure* figure = find_by(entry.metrics, metric, &Figure::metric);
  return figure != nullptr ? figure_text(*figure) : "";
}

bool has_figure(const ProfileEntry& entry, Metric metric) { return !figure_cell(entry, metric).empty(); }
bool is_timing(const ProfileEntry& entry) {
  return has_figure(entry, Metric::latency_cycles) || has_figure(entry, Metric::transfer_cycles);
}

/// Counters and timers are not read in the same cycle, so a graph that ran throughout seems to have rested a little.
bool has_idle_time(const ProfileReport& report) {
  const std::uint64_t window = report.window.cycles.value_or(Cycles{}).value;
  return report.run && report.run->cycles.value < window - window / 1000;
}

TextTable figures_table(const ProfileReport& report, Module module) {
  constexpr std::array shown{std::pair{Metric::bytes, "Bytes"},
                             std::pair{Metric::throughput_mb_s, "MB/s"},
                             std::pair{Metric::run_throughput_mb_s, "In run"},
                             std::pair{Metric::peak_percent, "Of peak"},
                             std::pair{Metric::packets, "Packets"},
                             std::pair{Metric::active_percent, "Active"},
                             std::pair{Metric::utilization_percent, "Utilization"},
                             std::pair{Metric::transfer_percent, "Transfer"},
                             std::pair{Metric::stalled_percent, "Stalled"},
                             std::pair{Metric::idle_percent, "Idle"}};
  const auto is_left_out = [&](Metric metric) {
    if (metric == Metric::run_throughput_mb_s) return !report.clock || !has_idle_time(report);
    return metric == Metric::throughput_mb_s && !report.clock;
  };
  TextTable table{.columns = {{"Tile"}, name_column(), {"Port"}}};
  for (const auto& [metric, title] : shown)
    table.columns.push_back({title, Align::right, metric == Metric::peak_percent ? Squeeze::column : Squeeze::nothing});
  for (const ProfileEntry& entry : report.tiles) {
    const bool has_value =
        std::ranges::any_of(shown, [&](const auto& column) { return entry.metric(column.first).has_value(); });
    if (entry.unit.module != module || !has_value || is_timing(entry)) continue;
    TableRow& row = table.rows.emplace_back(TableRow{entry.unit.tile, entry.name, port_cell(entry)});
    for (const auto& [metric, title] : shown) {
      row.push_back(is_left_out(metric) ? "" : figure_cell(entry, metric));
    }
  }
  if (table.rows.size() > table.most_rows) table.most_rows = rows_below_spread;
  return table;
}

void print_tables(const ProfileReport& report, Module module, Page& page) {
  TextTable counts = counts_table(report, module);
  if (counts.size() > most_count_rows) {
    const TextTable spread = spread_table(report, module);
    page.table(spread);
    if (spread.size() != 0) page.blank();
    counts.most_rows = rows_below_spread;
  }
  page.table(counts);
  page.table_below(figures_table(report, module));
}

/// The one table that tells most in so many rows: a port's rates, a core's counts, or else which tiles stand out.
TextTable brief_table(const ProfileReport& report, Module module, std::size_t rows) {
  TextTable counts = counts_table(report, module);
  TextTable figures = figures_table(report, module);
  const bool figures_fit = figures.size() != 0 && figures.size() <= rows;
  if (figures_fit && (tile_kind_of(module) != TileKind::core || counts.size() > rows)) return figures;
  TextTable spread = spread_table(report, module);
  return counts.size() <= rows || spread.size() == 0 ? counts : spread;
}

void print_module(const ProfileReport& report, Module module, Page& page) {
  std::set<std::string> sets;
  for (const ProfileEntry& entry : report.tiles) {
    if (entry.unit.module == module && !entry.counters.empty()) sets.insert(entry.metric_set);
  }
  if (sets.empty()) return;
  // A list of events would only repeat the rows.
  std::erase_if(sets,
                [](const std::string& set) { return set.empty() || set.find_first_of(",+") != std::string::npos; });
  page.subheading(fmt::format("{}{}{}", module_titles.at(static_cast<std::size_t>(module)), sets.empty() ? "" : ": ",
                              join_each(sets, ", ")));
  const std::optional<std::size_t> limit = page.style().row_limit;
  limit ? page.table(brief_table(report, module, *limit)) : print_tables(report, module, page);
}

std::string duration_text(const ProfileEntry& entry, Metric cycles, Metric time) {
  if (!entry.metric(cycles)) return "not measured: " + entry.detail;
  return figure_cell(entry, cycles) + (entry.metric(cycles) == 1 ? " cycle" : " cycles") +
         (entry.metric(time) ? " (" + figure_cell(entry, time) + ")" : "");
}

std::string transfer_text(const ProfileEntry& entry) {
  std::string text = duration_text(entry, Metric::transfer_cycles, Metric::transfer_time_ns);
  if (!entry.metric(Metric::bytes)) return "byte count: " + text;
  const bool rounded = entry.metric(Metric::bytes) != entry.metric(Metric::bytes_requested);
  text = fmt::format(
      "{} bytes{} in {}", figure_cell(entry, Metric::bytes),
      rounded ? " (" + figure_cell(entry, Metric::bytes_requested) + " requested, rounded up to words)" : "", text);
  if (entry.metric(Metric::throughput_mb_s)) text += ", " + figure_cell(entry, Metric::throughput_mb_s) + " MB/s";
  if (entry.metric(Metric::peak_percent)) text += ", " + figure_cell(entry, Metric::peak_percent) + " of peak";
  return text;
}

void print_timings(const ProfileReport& report, Page& page) {
  if (std::ranges::none_of(report.tiles, is_timing)) return;
  page.subheading("Latencies and byte counts");
  for (const ProfileEntry& entry : report.tiles) {
    if (!is_timing(entry)) continue;
    const std::string text =
        entry.peer.empty() ? transfer_text(entry)
                           : fmt::format("latency {} {}: {}", entry.direction == Direction::output ? "from" : "to",
                                         entry.peer, duration_text(entry, Metric::latency_cycles, Metric::latency_ns));
    page.paragraph(
        fmt::format("{}{}{}: {}", to_string(entry.unit.tile), entry.name.empty() ? "" : " ", entry.name, text));
  }
}

void print_samples(const ProfileReport& report, Page& page) {
  if (report.window.kind == WindowKind::since_configure || report.window.polls < 2 || report.samples.empty()) return;
  page.subheading("Samples: running counts, oldest first");
  if (report.samples.size() < report.samples_taken) {
    page.paragraph(fmt::format("Of {}, {} are kept, evenly spaced; -f csv gives all. The counts use all.",
                               count_of(report.samples_taken, "sample"), format_count(report.samples.size())));
  }
  TextTable table{.columns = {{"Tile"},
                              name_column(),
                              {"Module"},
                              {"Event"},
                              {report.clock ? "Time" : "Cycle", Align::right},
                              {"Count", Align::right}},
                  .most_rows = most_sample_rows};
  for (const Sample& sample : report.samples) {
    // A polled window begins with a row of zeros.
    if (report.window.kind == WindowKind::polled && sample.time.value == 0) continue;
    const ProfileEntry& entry = report.tiles[sample.entry];
    table.rows.push_back({entry.unit.tile, entry.name, std::string(name_of(entry.unit.module)),
                          entry.counters[sample.counter].event,
                          report.clock ? format_time(sample.time) : format_count(sample.cycle.value),
                          sample.value ? format_count(*sample.value) : "unknown"});
  }
  page.table(table);
}

std::string window_text(const ProfileReport& report) {
  const Window& window = report.window;
  const std::string text = window.cycles ? cycles_and_time(*window.cycles, report.clock) : "of unknown length";
  if (window.kind == WindowKind::since_configure) return text + " from configure to now, idle time included";
  return fmt::format("{}, {} {}", text, count_of(window.polls, "reading"),
                     window.kind == WindowKind::polled ? "of each counter" : "in XRT's file");
}

std::string run_text(const ProfileReport& report) {
  return marked(report.run->estimated, cycles_and_time(report.run->cycles, report.clock)) +
         (report.clock ? " of the window; \"In run\" is the MB/s in that time" : " of the window");
}

/// One paragraph for each reason, however many counters share it.
void print_caveats(const ProfileReport& report, Page& page) {
  constexpr std::size_t most_named = 4;
  struct Affected {
    std::vector<std::string> events;
    std::size_t counters = 0;
  };
  std::map<std::pair<Standing, std::string>, Affected> reasons;
  bool any_estimated = false;
  for (const ProfileEntry& entry : report.tiles) {
    for (const EventCount& count : entry.counters) {
      any_estimated |= count.standing == Standing::estimated;
      if (count.value) continue;
      Affected& affected = reasons[{count.standing, count.detail}];
      ++affected.counters;
      if (affected.events.size() <= most_named && !contains(affected.events, count.event)) {
        affected.events.push_back(affected.events.size() < most_named ? count.event : "...");
      }
    }
  }
  for (const std::string& note : report.notes) page.paragraph(note, Tone::warning);
  for (const auto& [reason, affected] : reasons) {
    page.paragraph(fmt::format("{} {} ({}): {}.", count_of(affected.counters, "event"), name_of(reason.first),
                               join(affected.events, ", "), reason.second),
                   Tone::warning);
  }
  if (any_estimated && page.style().row_limit) {
    page.line("~ marks what is estimated.");
  } else if (any_estimated) {
    page.paragraph(
        "~ marks what is estimated: the event took turns on a counter, for the part of the window under "
        "Coverage, and is scaled to the whole.");
  }
}

}  // namespace

void print(const ProfileReport& report, Page& page) {
  page.heading("AIE Profile");
  if (!report.tiles.empty()) {
    page.field("Window", window_text(report));
    if (has_idle_time(report)) page.field("Graph ran", run_text(report));
    page.field("Clock", report.clock ? fmt::format("{:g} MHz ({})", report.clock->rate.value, report.clock->source)
                                     : "unknown, so all figures are in cycles; give --clock");
  }
  print_caveats(report, page);
  if (report.tiles.empty()) page.line(report.filter.ranges.empty() ? "No counters" : "No counters on those tiles");
  for (const Module module : all_modules) print_module(report, module, page);
  print_timings(report, page);
  // A page with pictures has the samples on its timeline.
  if (!page.style().is_live && !page.shows_array()) print_samples(report, page);
}

}  // namespace aieutil::profile
