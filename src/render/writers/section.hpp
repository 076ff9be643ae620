#pragma once

#include <functional>
#include <memory>

#include "base/json.hpp"
#include "render/writers/csv_writer.hpp"
#include "render/writers/metrics_writer.hpp"
#include "render/writers/page.hpp"

namespace aieutil {

/// A report is a plain value. These functions, found beside its type, render it:
///
///   void print(const R&, Page&);
///   Json report_json(const R&);
///   void write_csv(const R&, CsvWriter&);          optional: a header row, then the rows
///   void add_metrics(const R&, MetricsWriter&);    optional
///   void write_dot(const R&, Output&);             optional: a graph for Graphviz
///   Json xbutil_json(const R&);                    optional: JSON-2020.2, where xbutil has the report
///   bool has_findings(const R&);                   optional: makes `--check` exit with status 3
///   bool selects_nothing(const R&);                optional: `--tile` has left nothing to show
template <typename Report>
concept Renderable = requires(const Report& report, Page& page) {
  print(report, page);
  { report_json(report) } -> std::same_as<Json>;
};

/// Any report, ready for every format that it has. The function for one that it lacks is empty.
struct Section {
  std::function<void(Page&)> text;
  std::function<Json()> json;
  std::function<Json()> json_as_xbutil;
  std::function<void(CsvWriter&)> csv;
  std::function<void(MetricsWriter&)> metrics;
  std::function<void(Output&)> dot;
  bool findings = false;
  /// Nothing for a report that is a true answer even when it is empty, such as a list of errors.
  std::optional<bool> is_empty;
  /// Members that stand beside the report's own in our JSON.
  std::function<Json()> json_beside;
  /// Set if the section owns what it renders.
  std::shared_ptr<const void> report;
};

/// The report must outlive the section.
template <Renderable Report>
[[nodiscard]] Section section_of(const Report& report) {
  Section section{.text = [&report](Page& page) { print(report, page); },
                  .json = [&report] { return report_json(report); }};
  if constexpr (requires { xbutil_json(report); }) section.json_as_xbutil = [&report] { return xbutil_json(report); };
  if constexpr (requires(CsvWriter & csv) { write_csv(report, csv); }) {
    section.csv = [&report](CsvWriter& csv) { write_csv(report, csv); };
  }
  if constexpr (requires(MetricsWriter & metrics) { add_metrics(report, metrics); }) {
    section.metrics = [&report](MetricsWriter& metrics) { add_metrics(report, metrics); };
  }
  if constexpr (requires(Output & output) { write_dot(report, output); }) {
    section.dot = [&report](Output& output) { write_dot(report, output); };
  }
  if constexpr (requires { has_findings(report); }) section.findings = has_findings(report);
  if constexpr (requires { selects_nothing(report); }) section.is_empty = selects_nothing(report);
  return section;
}

/// A section that keeps its report.
template <Renderable Report>
[[nodiscard]] Section section_owning(Report report) {
  const auto kept = std::make_shared<const Report>(std::move(report));
  Section section = section_of(*kept);
  section.report = kept;
  return section;
}

}  // namespace aieutil
