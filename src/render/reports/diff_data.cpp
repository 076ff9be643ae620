#include <fmt/core.h>

#include "base/json.hpp"
#include "render/reports/diff.hpp"

namespace aieutil::diff {
namespace {

Json value_json(double value) { return is_count(value) ? Json(static_cast<std::uint64_t>(value)) : Json(value); }

Json work_json(const DiffReport& report) {
  Json work = Json::object({{"same", report.work == Likeness::unknown ? Json() : Json(report.work == Likeness::same)}});
  for (const Per per : all_pers) {
    const std::optional<AmountPair>& pair = report.amounts.at(static_cast<std::size_t>(per));
    work[fmt::format("{}s", name_of(per))] =
        pair ? Json::object({{"old", value_json(pair->old.counted)}, {"new", value_json(pair->now.counted)}}) : Json();
  }
  return work;
}

Json change_json(const Change& change) {
  return Json::object({{"name", change.name},
                       {"metric", change.metric},
                       {"old", value_json(change.old_value)},
                       {"new", value_json(change.new_value)},
                       {"percent", change.percent},
                       {"kind", change.subject},
                       {"effect", change.effect},
                       {"percent_per_run", change.percent_per[0]},
                       {"percent_per_call", change.percent_per[1]},
                       {"percent_per_word", change.percent_per[2]}});
}

}  // namespace

Json report_json(const DiffReport& report) {
  return Json::object({{"regressed", report.regressed},
                       {"conclusive", report.problems.empty()},
                       {"threshold_percent", report.options.threshold_percent},
                       {"per", to_json(report.options.per)},
                       {"work", work_json(report)},
                       {"reasons", to_json(report.reasons)},
                       {"old", report.old_label},
                       {"new", report.new_label},
                       {"changes", json_list(report.changes, change_json)},
                       {"added", to_json(report.added)},
                       {"gone", to_json(report.gone)},
                       {"problems", to_json(report.problems)},
                       {"notes", to_json(report.notes)}});
}

void write_csv(const DiffReport& report, CsvWriter& csv) {
  csv.header({"name", "metric", "old", "new", "percent", "kind", "effect", "percent_per_run", "percent_per_call",
              "percent_per_word"});
  for (const Change& change : report.changes) csv.row_of(change_json(change));
}

}  // namespace aieutil::diff
