#include "render/writers/metrics_writer.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"

namespace aieutil {
namespace {

void append_labels(std::string& text, const std::vector<MetricLabel>& labels) {
  for (const MetricLabel& label : labels) {
    if (label.value.empty()) continue;
    text.append(text.empty() ? "" : ",").append(label.name).append("=\"");
    for (const char letter : printable(label.value)) {
      if (letter == '"' || letter == '\\') text += '\\';
      text += letter;
    }
    text += '"';
  }
}

}  // namespace

void MetricsWriter::add(const MetricFamily& family, const std::vector<MetricLabel>& labels,
                        std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return;
  const std::string name = fmt::format("aieutil_{}", family.name);
  std::string& text = families_[name];
  if (text.empty()) {
    text = fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, family.help,
                       family.type == MetricFamily::Type::counter ? "counter" : "gauge");
  }
  std::string joined;
  append_labels(joined, common_);
  append_labels(joined, labels);
  const auto [series, is_new] = series_.insert(fmt::format("{}{{{}}}", name, joined));
  if (is_new) text += fmt::format("{} {}\n", *series, *value);
}

void MetricsWriter::write(Output& output) const {
  for (const auto& [name, text] : families_) output.write(text);
}

}  // namespace aieutil
