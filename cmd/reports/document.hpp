#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/device.hpp"
#include "reports/catalogue.hpp"

namespace aieutil::examine {

struct DocumentSection {
  const ReportInfo* info = nullptr;
  /// Empty if the report could not be made; `failure` then says why.
  std::optional<Section> section;
  std::string failure;
};

/// All that one `examine` has to say: the one value from which every format but a timeline is rendered.
struct Document {
  std::optional<Section> host;
  /// Empty if only the host was asked about.
  std::optional<DeviceInfo> device;
  /// False for a recording that was cut short.
  bool complete = true;
  std::vector<std::string> notes;
  std::vector<DocumentSection> sections;

  [[nodiscard]] bool has_findings() const;
};

/// xbutil's banner, then the reports.
void print(const Document& document, Page& page);
[[nodiscard]] Json document_json(const Document& document);
/// JSON-2020.2, as xbutil writes it.
void write_xbutil_json(const Document& document, Output& output);
/// A CSV file is one table. Throws `UsageError` unless the document has exactly one.
void write_csv(const Document& document, Output& output);
/// Throws `UsageError` unless the document has the design report.
void write_dot(const Document& document, Output& output);
void write_metrics(const Document& document, Output& output);

}  // namespace aieutil::examine
