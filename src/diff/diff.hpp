#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/context.hpp"
#include "diagnosis/evidence.hpp"
#include "report/section.hpp"

namespace aieutil::timestamps {
struct TimestampReport;
}

namespace aieutil::diff {

constexpr double default_threshold_percent = 5;

/// One capture or trace. The reports are borrowed.
struct Side {
  /// The file's name.
  std::string label;
  Context context;
  diagnosis::Evidence evidence;
  const timestamps::TimestampReport* timestamps = nullptr;
  /// False if the recording was cut short.
  bool complete = true;
};

enum class Subject : std::uint8_t { graph, kernel, port, region, event };
constexpr auto enum_names(Subject /*tag*/) {
  return std::to_array<std::string_view>({"graph", "kernel", "port", "region", "event"});
}

/// Only a time or a throughput is judged; a stall or a count of events merely explains.
enum class Effect : std::uint8_t { not_judged, within_threshold, better, worse };
constexpr auto enum_names(Effect /*tag*/) {
  return std::to_array<std::string_view>({"not_judged", "within_threshold", "better", "worse"});
}

struct Change {
  Subject subject = Subject::graph;
  std::string name;
  std::string metric;
  double old_value = 0;
  /// For the same amount of data as the old.
  double new_value = 0;
  /// Of the old value; nothing if that is 0.
  std::optional<double> percent;
  Effect effect = Effect::not_judged;
};

struct DiffReport {
  std::string old_label;
  std::string new_label;
  double threshold_percent = default_threshold_percent;
  bool regressed = false;
  /// Largest first, by percent. Figures that are equal are left out.
  std::vector<Change> changes;
  std::size_t figures_compared = 0;
  std::vector<std::string> added;
  std::vector<std::string> gone;
  /// Why the result is not a clean one, even without a regression.
  std::vector<std::string> problems;
  std::vector<std::string> notes;
};

/// Throws `Error` if the two share no kernel, port or region.
[[nodiscard]] DiffReport compare(const Side& old, const Side& now, double threshold_percent);

void print(const DiffReport& report, Page& page);
[[nodiscard]] Json report_json(const DiffReport& report);
void write_csv(const DiffReport& report, CsvWriter& csv);
/// A regression, or a problem: status 3.
[[nodiscard]] bool has_findings(const DiffReport& report);

}  // namespace aieutil::diff
