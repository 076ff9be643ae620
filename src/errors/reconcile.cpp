// The sources overlap. The log knows time, tile and event; sysfs knows tile and event; zocl and amdxdna keep the last
// error's code and date. Two records become one only where they must be the same error.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <tuple>

#include "errors/error_row.hpp"

namespace aieutil::errors {
namespace {

/// How far a driver's date may lie from the log's. A saved boot time is good only to a second.
constexpr Nanoseconds dating_tolerance = milliseconds(2000);
/// No driver stores more.
constexpr std::size_t most_stored_errors = 32;

bool is_timed(const ErrorRecord& record) { return record.uptime || record.wall_time || record.local_time; }

/// The rows, and which of them are still there, in order.
class Ledger {
 public:
  Ledger(std::vector<ErrorRow>& rows, const ErrorLog& log) : rows_(rows), log_(log), order_(rows.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    absorbed_.resize(rows.size());
  }

  void sort_by_time();
  void merge_copies();
  void merge_untimed();
  void merge_stored();
  void rearrange_rows();

 private:
  [[nodiscard]] const ErrorRecord& record(std::size_t index) const { return rows_[index].record; }
  [[nodiscard]] bool precedes_design(const ErrorRecord& record) const {
    return record.later_boots || (record.uptime && record.uptime < log_.design_loaded);
  }
  [[nodiscard]] std::optional<std::size_t> origin_of_stored(std::size_t stored) const;
  void absorb(std::size_t keeper, std::size_t copy);

  std::vector<ErrorRow>& rows_;
  const ErrorLog& log_;
  std::vector<std::size_t> order_;
  std::vector<bool> absorbed_;
};

void Ledger::absorb(std::size_t keeper, std::size_t copy) {
  ErrorRow& row = rows_[keeper];
  ErrorRecord& kept = row.record;
  const ErrorRecord& told = record(copy);
  const auto fill = [&](auto member) {
    if (!(kept.*member)) kept.*member = told.*member;
  };
  fill(&ErrorRecord::module);
  fill(&ErrorRecord::category);
  fill(&ErrorRecord::event_name);
  kept.count = std::max(kept.count, told.count);
  kept.last_uptime = std::max(kept.last_uptime, told.last_uptime);
  if (told.code) {
    kept.code = told.code;
    kept.raw_time = told.raw_time;
    if (told.wall_time) kept.wall_time = told.wall_time;
    row.code = rows_[copy].code;
  } else if (kept.tile && !kept.code) {
    row.code = tile_error_code(kept.module, kept.category);
  }
  if (told.source != kept.source && std::ranges::count(row.other_sources, told.source) == 0) {
    row.other_sources.push_back(told.source);
  }
  absorbed_[copy] = true;
}

void Ledger::sort_by_time() {
  enum class Era : std::uint8_t { earlier_boot, dated, since_boot, local_time, untimed };
  const std::optional<Nanoseconds> boot = boot_time_of(rows_, log_);
  const auto place_of = [&](const ErrorRecord& error) -> std::tuple<Era, std::int64_t, Nanoseconds> {
    // A date that came with a code is that of the driver's storing it. The log's clock keeps a burst in order.
    if (error.uptime && boot && !error.later_boots && (!error.wall_time || error.code)) {
      return {Era::dated, 0, *boot + *error.uptime};
    }
    if (error.wall_time) return {Era::dated, 0, *error.wall_time};
    if (!error.uptime) return {error.local_time ? Era::local_time : Era::untimed, 0, {}};
    if (error.later_boots) return {Era::earlier_boot, -std::int64_t{*error.later_boots}, *error.uptime};
    return {Era::since_boot, 0, *error.uptime};
  };
  std::vector<decltype(place_of({}))> places;
  places.reserve(rows_.size());
  for (const ErrorRow& row : rows_) places.push_back(place_of(row.record));
  std::erase_if(order_, [&](std::size_t index) { return absorbed_[index]; });
  const auto earlier = [&](std::size_t left, std::size_t right) { return places[left] < places[right]; };
  if (!std::ranges::is_sorted(order_, earlier)) std::ranges::stable_sort(order_, earlier);
}

/// The same line in two logs. Copies have the same time, so each run of equal times is looked at by itself.
void Ledger::merge_copies() {
  const auto facts = [this](std::size_t index) {
    const ErrorRecord& error = record(index);
    return std::tie(error.local_time, error.tile, error.event, error.code, error.pid, error.message);
  };
  const auto by_facts = [&](std::size_t left, std::size_t right) { return facts(left) < facts(right); };
  std::vector<std::size_t> run;
  for (auto begin = order_.begin(), end = begin; begin != order_.end(); begin = end) {
    const ErrorRecord& first = record(*begin);
    end = std::find_if(begin, order_.end(), [&](std::size_t index) {
      const ErrorRecord& other = record(index);
      return other.uptime != first.uptime || (!first.uptime && other.wall_time != first.wall_time);
    });
    if (end - begin == 1) continue;
    run.assign(begin, end);
    std::ranges::stable_sort(run, by_facts);
    std::size_t keeper = run.front();
    for (const std::size_t index : std::span(run).subspan(1)) {
      const bool is_copy = is_timed(record(index)) && facts(index) == facts(keeper);
      if (is_copy) absorb(keeper, index);
      if (!is_copy) keeper = index;
    }
  }
}

/// A node without times holds the errors of the present design, each once: the latest like it that a log has.
void Ledger::merge_untimed() {
  using Likeness = std::tuple<Tile, std::optional<EventId>, std::optional<ErrorCategory>>;
  const auto likeness = [](const ErrorRecord& error) {
    return Likeness{*error.tile, error.event, error.event ? std::nullopt : error.category};
  };
  std::map<Likeness, std::optional<std::size_t>> latest;
  for (const std::size_t index : order_) {
    if (record(index).tile && !is_timed(record(index))) latest.try_emplace(likeness(record(index)));
  }
  if (latest.empty()) return;
  for (const std::size_t index : order_) {
    const ErrorRecord& error = record(index);
    if (absorbed_[index] || !error.tile || error.code || precedes_design(error)) continue;
    if (!is_timed(error)) {
      const std::optional<std::size_t> keeper = latest.at(likeness(error));
      if (keeper && record(*keeper).source != error.source) absorb(*keeper, index);
      if (keeper) continue;
    }
    for (const Likeness& like : {likeness(error), Likeness{*error.tile, std::nullopt, error.category}}) {
      if (const auto wanted = latest.find(like); wanted != latest.end()) wanted->second = index;
    }
  }
}

/// The driver stores its last error, so of several like it that is the latest. If none has a time, it could be any.
std::optional<std::size_t> Ledger::origin_of_stored(std::size_t stored) const {
  const ErrorRecord& coded = record(stored);
  const std::optional<Nanoseconds> boot = if_plausible(log_.boot_time);
  const std::optional<Nanoseconds> loaded = if_plausible(log_.design_loaded);
  const bool is_stale = boot && loaded && coded.wall_time && *coded.wall_time < *boot + *loaded;
  std::optional<std::size_t> timed;
  std::vector<std::size_t> untimed;
  for (const std::size_t index : order_) {
    const ErrorRecord& error = record(index);
    if (absorbed_[index] || error.code || !error.tile || (coded.tile && coded.tile != error.tile)) continue;
    if (!same_tile_error(rows_[stored].code, rows_[index].code)) continue;
    const bool comparable = coded.wall_time && error.wall_time;
    if (comparable && std::abs((*coded.wall_time - *error.wall_time).value) > dating_tolerance.value) continue;
    if (is_timed(error)) timed = index;
    if (!is_timed(error) && !is_stale) untimed.push_back(index);
  }
  return timed || untimed.size() != 1 ? timed : untimed.front();
}

void Ledger::merge_stored() {
  std::size_t tried = 0;
  for (auto index = order_.rbegin(); index != order_.rend() && tried < most_stored_errors; ++index) {
    const ErrorRecord& coded = record(*index);
    if (absorbed_[*index] || !coded.code || coded.event || !rows_[*index].other_sources.empty()) continue;
    ++tried;
    if (const std::optional<std::size_t> origin = origin_of_stored(*index)) absorb(*origin, *index);
  }
}

void Ledger::rearrange_rows() {
  if (order_.size() == rows_.size() && std::ranges::is_sorted(order_)) return;
  std::vector<ErrorRow> arranged;
  arranged.reserve(order_.size());
  for (const std::size_t index : order_) arranged.push_back(std::move(rows_[index]));
  rows_ = std::move(arranged);
}

}  // namespace

std::optional<Nanoseconds> boot_time_of(const std::vector<ErrorRow>& rows, const ErrorLog& log) {
  if (const std::optional<Nanoseconds> boot = if_plausible(log.boot_time)) return boot;
  const auto both = std::find_if(rows.rbegin(), rows.rend(), [](const ErrorRow& row) {
    return row.record.wall_time && row.record.uptime && !row.record.later_boots;
  });
  return both == rows.rend() ? std::nullopt : std::optional(*both->record.wall_time - *both->record.uptime);
}

void reconcile(std::vector<ErrorRow>& rows, const ErrorLog& log) {
  Ledger ledger(rows, log);
  ledger.sort_by_time();
  ledger.merge_copies();
  ledger.merge_untimed();
  ledger.merge_stored();
  ledger.sort_by_time();  // An error may have gained a date.
  ledger.rearrange_rows();
}

}  // namespace aieutil::errors
