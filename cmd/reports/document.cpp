#include "reports/document.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"

namespace aieutil::examine {
namespace {

enum class Dialect : std::uint8_t { ours, xbutil };

void print_banner(const DeviceInfo& device, Page& page) {
  const bool unsaid = device.simulated && device.name.find("simulated") == std::string::npos;
  const std::string title = printable(fmt::format("[{}] : {}{}", device.id, device.name, unsaid ? " (simulated)" : ""));
  if (page.style().is_live) return page.heading(title);
  const std::string rule(std::min(display_width(title) + 1, page.width()), '-');
  page.blank();
  page.raw_line(rule);
  page.style().terminal_width.value_or(SIZE_MAX) < display_width(title) ? page.heading(title) : page.raw_line(title);
  page.raw_line(rule);
}

/// xbutil's writer makes every value a string, and "" of null and of an empty list or object.
void make_all_strings(Json& json) {
  if (json.is_structured() && !json.empty()) {
    for (Json& part : json) make_all_strings(part);
  } else if (!json.is_binary()) {
    json = json.is_structured() ? "" : printable(plain_text(json));
  }
}

/// xbutil writes each slash as "\/". In JSON a slash can only stand inside a string.
class SlashEscaper final : public Output {
 public:
  explicit SlashEscaper(Output& output) : output_(output) {}

  void write(std::string_view bytes) override {
    for (std::size_t slash = bytes.find('/'); slash != std::string_view::npos; slash = bytes.find('/')) {
      output_.write(bytes.substr(0, slash));
      output_.write("\\/");
      bytes.remove_prefix(slash + 1);
    }
    output_.write(bytes);
  }

 private:
  Output& output_;
};

Json json_in(Dialect dialect, const Section& section) {
  return dialect == Dialect::xbutil && section.json_as_xbutil ? section.json_as_xbutil() : section.json();
}

Json device_json(const Document& document, Dialect dialect) {
  const bool ours = dialect == Dialect::ours;
  // xbutil says "pcie" of every device, a Versal board too.
  Json device = Json::object({{"interface_type", "pcie"}, {"device_id", document.device->id}});
  if (ours || document.device->simulated) device["simulated"] = document.device->simulated;
  if (ours) device["name"] = document.device->name;
  if (ours || !document.complete) {
    device["capture"] = Json::object({{"complete", document.complete}, {"notes", document.notes}});
  }
  Json failures = Json::array();
  for (const DocumentSection& each : document.sections) {
    const std::string key(each.info->json_key);
    if (each.section) device[key] = json_in(dialect, *each.section);
    if (!ours) continue;
    if (!each.section) {
      device[key] = nullptr;
      failures.push_back(Json::object({{"report", each.info->name}, {"message", each.failure}}));
      continue;
    }
    if (each.section->json_beside) device.update(each.section->json_beside());
  }
  if (ours) device["failed_reports"] = std::move(failures);
  return device;
}

Json envelope(const Document& document, Dialect dialect) {
  Json root = Json::object(
      {{"schema_version", Json::object({{"schema", "JSON"}, {"creation_date", format_utc(host_wall_time())}})}});
  if (document.host) root["system"]["host"] = json_in(dialect, *document.host);
  if (!document.device && dialect == Dialect::xbutil) return root;
  root["devices"] = Json::array();
  if (document.device) root["devices"].push_back(device_json(document, dialect));
  return root;
}

}  // namespace

bool Document::has_findings() const {
  return !complete || std::ranges::any_of(
                          sections, [](const DocumentSection& each) { return each.section && each.section->findings; });
}

void print(const Document& document, Page& page) {
  if (document.host) document.host->text(page);
  if (!document.device) return;
  print_banner(*document.device, page);
  if (!document.complete) page.paragraph("INCOMPLETE: this capture was cut short or is damaged.", Tone::bad);
  for (const std::string& note : document.notes) page.paragraph("Note: " + note + ".", Tone::warning);
  if (!document.complete || !document.notes.empty()) page.blank();
  for (const DocumentSection& each : document.sections) {
    if (!each.section) continue;
    each.section->text(page);
    page.end_block();
  }
}

Json document_json(const Document& document) { return envelope(document, Dialect::ours); }

void write_xbutil_json(const Document& document, Output& output) {
  Json json = envelope(document, Dialect::xbutil);
  make_all_strings(json);
  SlashEscaper escaper(output);
  write_json(json, escaper, JsonLayout::as_xbutil, make_all_strings);
  output.write("\n");
}

void write_csv(const Document& document, Output& output) {
  std::vector<std::string> names;
  const Section* table = nullptr;
  for (const DocumentSection& each : document.sections) {
    if (!each.section || !each.section->csv) continue;
    names.emplace_back(each.info->name);
    table = &*each.section;
  }
  if (table == nullptr)
    throw UsageError("no report here has a CSV form; use -f json, or -r profile, trace, error or timestamp");
  if (names.size() > 1)
    throw UsageError("a CSV file holds one table; choose one report with -r: {}", join(names, ", "));
  CsvWriter csv(output);
  table->csv(csv);
}

void write_dot(const Document& document, Output& output) {
  for (const DocumentSection& each : document.sections) {
    if (each.section && each.section->dot) return each.section->dot(output);
  }
  throw UsageError("-f dot draws the design report; add -r design");
}

void write_metrics(const Document& document, Output& output) {
  constexpr MetricFamily made{.name = "report_up", .help = "1 if the report could be made, 0 if it failed."};
  const auto has_form = [](const DocumentSection& each) { return !each.section || each.section->metrics; };
  if (std::ranges::none_of(document.sections, has_form))
    throw UsageError("no report here has a Prometheus form; use -f json, or -r profile, trace, error or bottleneck");
  MetricsWriter metrics(
      {{"device", document.device->id}, {"simulated", document.device->simulated ? "true" : "false"}});
  for (const DocumentSection& each : document.sections) {
    if (each.section && !each.section->metrics) continue;
    metrics.add(made, {{"report", std::string(each.info->name)}}, each.section ? 1 : 0);
    if (each.section) each.section->metrics(metrics);
  }
  metrics.add({.name = "capture_complete", .help = "0 if the capture was cut short or is damaged."}, {},
              document.complete ? 1 : 0);
  metrics.write(output);
}

}  // namespace aieutil::examine
