#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "render/reports/spans.hpp"

namespace aieutil::host_spans {
namespace {

constexpr std::size_t single_spans_shown = 10;

std::string length_cell(std::uint64_t nanoseconds) {
  return format_time(Nanoseconds{static_cast<std::int64_t>(nanoseconds)});
}

std::string title_of(const std::string& name, SpanKind kind) {
  return kind == SpanKind::thread ? name : fmt::format("{} ({})", name, name_of(kind));
}

std::string busy_cell(Nanoseconds time, const BusyShare& share) {
  if (time == Nanoseconds{}) return format_time(share.busy);
  const double percent = 100 * static_cast<double>(share.busy.value) / static_cast<double>(time.value);
  return fmt::format("{} {:>6}", format_time(share.busy), format_percent(percent));
}

std::string payload_cell(const OwnedPayload& payload) {
  if (const auto* integer = std::get_if<std::int64_t>(&payload)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&payload)) return fmt::format("{}", *real);
  const auto* text = std::get_if<std::string>(&payload);
  return text ? *text : "";
}

/// The first column is text, and the rest are figures. A row is made when it is printed.
TextTable table_of(std::initializer_list<const char*> titles, std::size_t rows,
                   std::function<TableRow(std::size_t)> row_at) {
  TextTable table{.row_count = rows, .row_at = std::move(row_at)};
  for (const char* title : titles) table.columns.push_back({title, table.columns.empty() ? Align::left : Align::right});
  return table;
}

void print_overview(const HostSpanReport& report, Page& page) {
  const HostTrace& trace = report.trace;
  const std::string who = trace.processes.size() == 1 ? fmt::format("{} (process {})", trace.processes.front().program,
                                                                    trace.processes.front().id)
                                                      : fmt::format("{} processes", trace.processes.size());
  page.field("Events", fmt::format("{} on {} of {}", format_count(report.sum_of(&HostProcess::events)),
                                   count_of(trace.threads.size(), "thread"), who));
  const std::uint64_t lost = report.sum_of(&HostProcess::lost_events);
  page.field("Lost events", lost == 0 && has_findings(report) ? "none counted, but see below" : format_count(lost));
  print_findings(trace.findings, page);
}

TableRow times_row(const SpanSummary& span) {
  const auto cell = [&](std::uint64_t Spread::*figure) {
    return span.lengths ? length_cell(*span.lengths.*figure) : "-";
  };
  return {title_of(span.name, span.kind),
          format_count(span.count),
          span.lengths ? format_time(span.total) : "-",
          cell(&Spread::min),
          cell(&Spread::median),
          cell(&Spread::p99),
          cell(&Spread::max),
          span.not_ended == 0 ? "" : format_count(span.not_ended)};
}

TextTable times_table(const HostSpanReport& report) {
  return table_of({"Span", "Count", "Total", "Min", "Median", "p99", "Max", "Not ended"}, report.spans.size(),
                  [&](std::size_t index) { return times_row(report.spans[index]); });
}

TableRow busy_row(const SpanSummary& span) {
  const std::string title = title_of(span.name, span.kind) + (span.beyond_recording == 0 ? "" : " *");
  if (!span.tiles) return {title, format_time(span.total), "unknown", "-", "-", "-"};
  const bool any = span.tiles->busy != Nanoseconds{};
  return {title,
          format_time(span.total),
          busy_cell(span.total, *span.tiles),
          format_time(span.total - span.tiles->busy),
          any ? format_time(span.tiles->before) : "-",
          any ? format_time(span.tiles->after) : "-"};
}

TextTable busy_table(const HostSpanReport& report) {
  std::vector<const SpanSummary*> ended;
  for (const SpanSummary& span : report.spans) {
    if (span.count != 0) ended.push_back(&span);
  }
  return table_of({"Span", "Total", "Tiles busy", "Unexplained", "of it before", "after"}, ended.size(),
                  [ended](std::size_t index) { return busy_row(*ended[index]); });
}

std::string describe_basis(const BusyBasis& basis) {
  return fmt::format(
      "Busy means that at least one core was {}. The rest is unexplained: dispatch, transfers and "
      "waiting, and any work that came before the trace's start or after its stop.",
      basis.measure == BusyMeasure::calls ? "in a function, and in no traced wait for a lock, stream or cascade"
                                          : "between two timestamps of an id");
}

void print_busy(const HostSpanReport& report, Page& page) {
  if (!report.basis) {
    page.blank();
    page.paragraph(
        report.alignment
            ? "The tiles' busy time is not known: it takes a trace in which a function returns, or kernel timestamps."
            : "The tiles' busy time is not known: no sample relates the host's clock to theirs. "
              "'aieutil record -- COMMAND' takes them.");
    return;
  }
  page.table_titled("Where the time went", busy_table(report));
  if (std::ranges::any_of(report.spans, &SpanSummary::beyond_recording)) {
    page.paragraph("* Some of this time lies outside the recording, so the tiles may have been busy for longer.",
                   Tone::warning);
  }
  page.paragraph(describe_basis(*report.basis));
  if (report.basis->lower_bound) {
    page.paragraph("Warning: part of the tiles' record was lost or left out, so they were busy for at least this long.",
                   Tone::warning);
  }
  page.paragraph(describe(*report.alignment));
  const auto is_blurred = [&](const SpanSummary& span) {
    return span.tiles && std::cmp_less(span.lengths->median, report.alignment->error.value);
  };
  if (const auto blurred = std::ranges::find_if(report.spans, is_blurred); blurred != report.spans.end()) {
    page.paragraph(fmt::format("Warning: that is more than the median of {}, so work may be counted in the wrong span.",
                               quote(blurred->name)),
                   Tone::warning);
  }
}

TextTable longest_table(const HostSpanReport& report, bool verbose) {
  const std::size_t rows = verbose ? report.longest.size() : std::min(report.longest.size(), single_spans_shown);
  return table_of({"Span", "Start", "Time", "Tiles busy", "Unexplained", "Payload"}, rows, [&](std::size_t index) {
    const auto& [span, tiles] = report.longest[index];
    const Nanoseconds time = span.end - span.begin;
    return TableRow{title_of(report.trace.names[span.name], span.kind),
                    format_time(span.begin - *report.origin),
                    format_time(time),
                    tiles ? busy_cell(time, *tiles) : "",
                    tiles ? format_time(time - tiles->busy) : "",
                    payload_cell(span.payload)};
  });
}

TextTable marks_table(const HostSpanReport& report) {
  return table_of({"Mark", "Count", "First at", "Since boot"}, report.marks.size(), [&](std::size_t index) {
    const MarkSummary& mark = report.marks[index];
    return TableRow{mark.name, format_count(mark.count), format_time(mark.first - *report.origin),
                    mark.uptime ? fmt::format("{:.6f} s", to_seconds(*mark.uptime)) : ""};
  });
}

}  // namespace

void print(const HostSpanReport& report, Page& page) {
  page.heading("Host Spans");
  print_overview(report, page);
  page.table_titled("By name", times_table(report));
  if (!report.longest.empty()) print_busy(report, page);
  page.table_titled("Longest single spans", longest_table(report, page.style().verbose));
  page.table_titled("Marks", marks_table(report));
}

}  // namespace aieutil::host_spans
