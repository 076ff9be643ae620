#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/output.hpp"

namespace aieutil {

/// A Prometheus metric. By that format's rules a counter's name ends in "_total" and units are base units.
struct MetricFamily {
  enum class Type : std::uint8_t { gauge, counter };

  /// Without the "aieutil_" that is put before it.
  std::string_view name;
  Type type = Type::gauge;
  std::string_view help;
};

struct MetricLabel {
  std::string_view name;
  std::string value;
};

/// Collects samples in any order and writes the Prometheus text format, in which each family stands together.
class MetricsWriter {
 public:
  /// The labels that every sample gets.
  explicit MetricsWriter(std::vector<MetricLabel> common) : common_(std::move(common)) {}

  /// What was not measured has no sample, and an empty label is left out. Of samples with the same labels only the
  /// first is kept, because Prometheus refuses a whole scrape in which a series comes twice.
  void add(const MetricFamily& family, const std::vector<MetricLabel>& labels, std::optional<double> value);
  void write(Output& output) const;

 private:
  std::vector<MetricLabel> common_;
  std::map<std::string, std::string> families_;
  std::set<std::string> series_;
};

}  // namespace aieutil
