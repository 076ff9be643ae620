#include <fmt/core.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "render/reports/timestamps.hpp"

namespace aieutil::timestamps {
namespace {

constexpr std::size_t records_shown = 20;

/// A table whose rows start with the core, its kernel, the id and its name.
TextTable table_by_id(std::initializer_list<TableColumn> more) {
  TextTable table{.columns = {{"Core"}, {"Kernel"}, {"Id", Align::right}, {"Name"}}};
  table.columns.insert(table.columns.end(), more);
  return table;
}

TableRow row_by_id(const TimestampReport& report, std::size_t core_index, SpanIds ids,
                   std::initializer_list<Cell> more) {
  const CoreSummary& core = report.cores[core_index];
  TableRow row{core.name.value_or(""), core.kernel, describe(ids),
               span_name(report.names, core.vendor, ids).value_or("")};
  row.insert(row.end(), more);
  return row;
}

std::string time_cell(const TimestampReport& report, std::uint64_t cycles) {
  return report.clock ? format_time(to_time(Cycles{cycles}, report.clock->rate)) : "";
}

void print_summary(const TimestampReport& report, Page& page) {
  const auto named = static_cast<std::uint64_t>(
      std::ranges::count_if(report.cores, [](const CoreSummary& core) { return core.name.has_value(); }));
  page.field("Stamps", format_count(report.records.size()) + (named == 0 ? "" : " from " + count_of(named, "core")));
  if (report.clock) {
    page.field("Clock", fmt::format("{:g} MHz ({})", report.clock->rate.value, report.clock->source));
  } else {
    page.field("Clock", contains(report.cores, Vendor::ascend, &CoreSummary::vendor)
                            ? "unknown; for times give --clock 50 (Atlas A2, A3) or --clock 1000 (Ascend 950)"
                            : "unknown; for times give --clock MHZ");
  }
  const bool overflowed = std::ranges::any_of(report.cores, &CoreSummary::overflowed);
  page.field("Dropped", report.dropped ? format_count(*report.dropped)
                        : overflowed   ? "some; the input does not say how many"
                                       : "unknown; this input would not show it");
}

void print_spans(const TimestampReport& report, Page& page) {
  TextTable table = table_by_id({{"Count", Align::right},
                                 {"Min", Align::right},
                                 {"Median", Align::right},
                                 {"p99", Align::right},
                                 {"Max", Align::right},
                                 {"Median time", Align::right, Squeeze::column}});
  table.row_count = report.spans.size();
  table.row_at = [&](std::size_t index) {
    const SpanSummary& span = report.spans[index];
    return row_by_id(
        report, span.core, {span.id, span.end_id},
        {format_count(span.count), format_count(span.cycles.min), format_count(span.cycles.median),
         format_count(span.cycles.p99), format_count(span.cycles.max), time_cell(report, span.cycles.median)});
  };
  page.table_titled(report.between.empty() ? "Spans between successive stamps of an id, in cycles" : "Spans, in cycles",
                    table);
}

void print_unpaired(const TimestampReport& report, Page& page) {
  TextTable table = table_by_id({{"Count", Align::right}, {"Last at cycle", Align::right}});
  table.most_rows = 10;
  table.row_count = report.unpaired.size();
  table.row_at = [&](std::size_t index) {
    const UnpairedStamps& row = report.unpaired[index];
    return row_by_id(report, row.core, {row.id, row.id}, {format_count(row.count), std::to_string(row.last.value)});
  };
  page.table_titled("Unpaired stamps", table);
}

void print_first_records(const TimestampReport& report, Page& page) {
  TextTable table = table_by_id({{"Cycle", Align::right}, {"Since first", Align::right}, {"PC", Align::right}});
  for (const StampRecord& record : std::span(report.records).first(std::min(records_shown, report.records.size()))) {
    const Stamp& stamp = record.stamp;
    const CodePlace* place = report.cores[record.core].place_of(stamp);
    table.rows.push_back(row_by_id(
        report, record.core, {stamp.id, stamp.id},
        {std::to_string(stamp.cycle.value), time_cell(report, (stamp.cycle - report.records.front().stamp.cycle).value),
         stamp.pc ? fmt::format("{}{:#x}", place != nullptr ? to_string(*place) + " at " : "", *stamp.pc) : ""}));
  }
  page.table(table);
  if (report.records.size() <= records_shown) return;
  page.line(fmt::format("... and {} more; --verbose, -f json or -f csv shows all",
                        format_count(report.records.size() - records_shown)));
}

/// PrintTimeStamp's own line, so that scripts written for it can read any vendor's stamps.
void print_record_lines(const TimestampReport& report, Page& page) {
  if (contains(report.cores, Vendor::xrt, &CoreSummary::vendor)) page.line("XRT records no PC, so pcPtr is 0.");
  for (const StampRecord& record : report.records) {
    const CoreSummary& core = report.cores[record.core];
    const Stamp& stamp = record.stamp;
    const bool four_fields = core.vendor == Vendor::ascend && !stamp.entry;
    const std::string label =
        fmt::format("{} {}", core.name.value_or(""), report.names.find(core.vendor, stamp.id).value_or(""));
    page.line(fmt::format("descId is {}, rsv is {}, timeStamp is {}, pcPtr is {}{}.{}", stamp.id, stamp.reserved,
                          stamp.cycle.value, stamp.pc.value_or(0),
                          four_fields ? "" : fmt::format(", entry is {}", stamp.entry.value_or(0)),
                          trim(label).empty() ? "" : fmt::format("  [{}]", trim(label))));
  }
}

}  // namespace

void print(const TimestampReport& report, Page& page) {
  page.heading("Kernel Timestamps");
  if (report.cores.empty()) {
    page.paragraph(
        "No timestamp buffer was found. Call AIEUTIL_STAMP(id) in a kernel and compile it with "
        "-DAIEUTIL_STAMPS; on the simulator, give a kernel \"timestamps\".");
  } else {
    print_summary(report, page);
  }
  print_findings(report.findings, page);
  print_spans(report, page);
  print_unpaired(report, page);
  if (report.records.empty()) return;
  page.subheading("Records, by cycle");
  page.style().verbose ? print_record_lines(report, page) : print_first_records(report, page);
}

}  // namespace aieutil::timestamps
