// The sources overlap. The log knows time, tile and event; sysfs knows tile and event; zocl and amdxdna keep the last
// error's code and date. Two records become one only where they must be the same error.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <numeric>
#include <tuple>

#include "analysis/errors/error_row.hpp"
#include "base/lists.hpp"
#include "boards/log_time.hpp"

namespace aieutil::errors {
namespace {

/// How far a driver's date may lie from the log's. A saved boot time is good only to a second.
constexpr Nanoseconds dating_tolerance = milliseconds(2000);
/// No driver stores more.
constexpr std::size_t most_stored_errors = 32;

/// XRT hears of a timeout when the driver has made the context anew.
constexpr Nanoseconds timeout_tolerance = milliseconds(10'000);

bool is_timed(const ErrorRecord& record) { return record.uptime || record.wall_time || record.local_time; }

boards::LineTime line_time_of(const ErrorRecord& record) {
  return {.uptime = record.uptime,
          .wall_time = record.wall_time,
          .local_time = record.local_time.value_or(""),
          .local_date = record.local_date};
}

/// What two logs agree on if they hold the same line. One may add a date to the kernel's own time.
auto line_facts(const ErrorRecord& error) {
  return std::tuple(error.uptime, error.uptime ? std::nullopt : error.wall_time,
                    error.uptime ? std::nullopt : error.local_time, error.tile, error.event, error.code, error.pid,
                    error.message, error.timeout);
}

std::uint64_t line_hash(const ErrorRecord& error) {
  std::uint64_t hash = 0;
  const auto add = [&hash](auto part) {
    hash = (hash ^ static_cast<std::uint64_t>(part)) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29U;
  };
  add(error.uptime.value_or(error.wall_time.value_or(Nanoseconds{})).value);
  if (error.local_time && !error.uptime) add(std::hash<std::string>{}(*error.local_time));
  if (error.message) add(std::hash<std::string>{}(*error.message));
  if (error.tile) add(error.tile->column.value << 8 | error.tile->row.value);
  if (error.event) add(error.event->value);
  add(error.code.value_or(0));
  add(error.pid.value_or(0));
  const TimeoutState timeout = error.timeout.value_or(TimeoutState{});
  for (const std::optional<std::uint32_t>& part : {timeout.context, timeout.operation_index, timeout.pc})
    add(part.value_or(0));
  return hash;
}

/// A log that gives only seconds or minutes can tell of two errors in the very same words.
bool has_coarse_time(const ErrorRecord& error) {
  return !error.uptime && !error.code && (!error.wall_time || error.wall_time->value % 1'000'000'000 == 0);
}

/// Sorts the rows by time, and merges those that tell of the same error.
class Reconciler {
 public:
  Reconciler(ErrorRows& rows, const ErrorLog& log) : rows_(rows), log_(log), order_(rows.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    absorbed_.resize(rows.size());
  }

  void run() {
    sort_by_time();
    merge_copies();
    merge_untimed();
    merge_stored();
    merge_timeouts();
    // An error that was merged may have gained a date.
    if (std::find(absorbed_.begin(), absorbed_.end(), true) != absorbed_.end()) sort_by_time();
    rows_.arrange(order_);
  }

 private:
  /// Which kinds of row there are, so that no pass is made for nothing.
  struct Kinds {
    bool untimed_tile = false;
    bool stored = false;
    bool xrt_timeout = false;
  };

  void sort_by_time();
  void merge_copies();
  void merge_untimed();
  void merge_stored();
  void merge_timeouts();
  [[nodiscard]] ErrorRecord record(std::size_t index) const { return rows_[index].record; }
  void merge_alike(std::span<const std::size_t> indices);
  [[nodiscard]] bool precedes_design(const ErrorRecord& record) const {
    return record.later_boots || (record.uptime && record.uptime < log_.design_loaded);
  }
  [[nodiscard]] std::optional<std::size_t> origin_of_stored(std::size_t stored) const;
  void absorb(std::size_t keeper, std::size_t copy);

  ErrorRows& rows_;
  const ErrorLog& log_;
  std::vector<std::size_t> order_;
  std::vector<bool> absorbed_;
  Kinds has_;
};

void Reconciler::absorb(std::size_t keeper, std::size_t copy) {
  ErrorRow row = rows_[keeper];
  ErrorRecord& kept = row.record;
  const ErrorRecord told = record(copy);
  const auto fill = [&](auto member) {
    if (!(kept.*member)) kept.*member = told.*member;
  };
  fill(&ErrorRecord::module);
  fill(&ErrorRecord::category);
  fill(&ErrorRecord::event_name);
  fill(&ErrorRecord::timeout);
  kept.count = std::max(kept.count, told.count);
  kept.burst_length = std::max(kept.burst_length, told.burst_length);
  if (told.code) {
    kept.code = told.code;
    kept.raw_time = told.raw_time;
    if (told.wall_time) kept.wall_time = told.wall_time;
    row.code = rows_[copy].code;
  } else if (kept.tile && !kept.code) {
    row.code = tile_error_code(kept.module, kept.category);
  }
  if (told.source != kept.source) add_once(row.other_sources, told.source);
  rows_.update(keeper, [&](ErrorRow& old) { old = std::move(row); });
  absorbed_[copy] = true;
}

void Reconciler::sort_by_time() {
  enum class Era : std::uint8_t { earlier_boot, dated, since_boot, local_time, untimed };
  const std::optional<Nanoseconds> boot = boot_time_of(rows_, log_);
  // Dates without a zone may step back, as in autumn. A log keeps its own order, and its latest date places it.
  std::map<std::string, Nanoseconds> latest_local;
  const auto place_of = [&](const ErrorRecord& error) -> std::tuple<Era, std::int32_t, Nanoseconds> {
    // A date that came with a code is that of the driver's storing it. The log's clock keeps a burst in order.
    if (error.uptime && boot && !error.later_boots && (!error.wall_time || error.code)) {
      return {Era::dated, 0, *boot + *error.uptime};
    }
    if (error.wall_time) return {Era::dated, 0, *error.wall_time};
    if (!error.uptime && !error.local_time) return {Era::untimed, 0, {}};
    if (!error.uptime) {
      Nanoseconds& latest = latest_local[error.source];
      if (error.local_date) latest = std::max(latest, error.local_date->time);
      return {Era::local_time, 0, latest};
    }
    if (error.later_boots) {
      return {Era::earlier_boot, -static_cast<std::int32_t>(*error.later_boots % INT32_MAX), *error.uptime};
    }
    return {Era::since_boot, 0, *error.uptime};
  };
  std::vector<decltype(place_of({}))> places;
  places.reserve(rows_.size());
  for (const ErrorRow& row : rows_) {
    const ErrorRecord& error = row.record;
    places.push_back(place_of(error));
    has_.untimed_tile |= error.tile && !is_timed(error);
    has_.stored |= error.code.has_value();
    has_.xrt_timeout |= error.timeout && !error.platform;
  }
  std::erase_if(order_, [&](std::size_t index) { return absorbed_[index]; });
  const auto earlier = [&](std::size_t left, std::size_t right) { return places[left] < places[right]; };
  if (!std::ranges::is_sorted(order_, earlier)) std::ranges::stable_sort(order_, earlier);
}

/// The same line in two logs, or twice in one.
void Reconciler::merge_copies() {
  std::vector<std::pair<std::uint64_t, std::size_t>> hashes;
  hashes.reserve(order_.size());
  for (std::size_t place = 0; place < order_.size(); ++place) {
    const ErrorRecord error = record(order_[place]);
    if (is_timed(error)) hashes.emplace_back(line_hash(error), place);
  }
  std::sort(hashes.begin(), hashes.end());
  std::vector<std::size_t> alike;
  for (std::size_t at = 0; at < hashes.size(); ++at) {
    alike.push_back(order_[hashes[at].second]);
    if (at + 1 != hashes.size() && hashes[at + 1].first == hashes[at].first) continue;
    if (alike.size() > 1) merge_alike(alike);
    alike.clear();
  }
}

/// With coarse times, two equal lines in one log are two errors. The n-th in one log is the n-th in another.
void Reconciler::merge_alike(std::span<const std::size_t> indices) {
  std::vector<std::size_t> keepers;
  std::map<std::string, std::size_t> told_by;
  for (const std::size_t index : indices) {
    const ErrorRecord error = record(index);
    const std::size_t turn = has_coarse_time(error) || keepers.empty() ? told_by[error.source]++ : keepers.size() - 1;
    const std::optional<ErrorRecord> first =
        turn < keepers.size() ? std::optional(record(keepers[turn])) : std::nullopt;
    const bool is_copy = first && line_facts(*first) == line_facts(error) &&
                         (first->source != error.source || first->later_boots == error.later_boots) &&
                         boards::may_be_within(dating_tolerance, line_time_of(*first), line_time_of(error));
    is_copy ? absorb(keepers[turn], index) : keepers.push_back(index);
  }
}

/// Sysfs lists each error of the present design once, with no time. It is merged into the log's latest such error.
void Reconciler::merge_untimed() {
  using Likeness = std::tuple<Tile, std::optional<EventId>, std::optional<ErrorCategory>>;
  const auto likeness = [](const ErrorRecord& error) {
    return Likeness{*error.tile, error.event, error.event ? std::nullopt : error.category};
  };
  if (!has_.untimed_tile) return;
  std::map<Likeness, std::optional<std::size_t>> latest;
  for (const ErrorRow& row : rows_) {
    if (row.record.tile && !is_timed(row.record)) latest.try_emplace(likeness(row.record));
  }
  for (const std::size_t index : order_) {
    const ErrorRecord error = record(index);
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
std::optional<std::size_t> Reconciler::origin_of_stored(std::size_t stored) const {
  const ErrorRow stored_row = rows_[stored];
  const ErrorRecord& coded = stored_row.record;
  const std::optional<Nanoseconds> boot = if_plausible(log_.boot_time);
  const std::optional<Nanoseconds> loaded = if_plausible(log_.design_loaded);
  const bool is_stale = boot && loaded && coded.wall_time && *coded.wall_time < *boot + *loaded;
  std::optional<std::size_t> timed;
  std::vector<std::size_t> untimed;
  for (const std::size_t index : order_) {
    const ErrorRow row = rows_[index];
    const ErrorRecord& error = row.record;
    if (absorbed_[index] || error.code || !error.tile || (coded.tile && coded.tile != error.tile)) continue;
    if (!same_tile_error(stored_row.code, row.code)) continue;
    const bool comparable = coded.wall_time && error.wall_time;
    if (comparable && std::abs((*coded.wall_time - *error.wall_time).value) > dating_tolerance.value) continue;
    if (is_timed(error)) timed = index;
    if (!is_timed(error) && !is_stale) untimed.push_back(index);
  }
  return timed || untimed.size() != 1 ? timed : untimed.front();
}

void Reconciler::merge_stored() {
  if (!has_.stored) return;
  std::size_t tried = 0;
  for (auto index = order_.rbegin(); index != order_.rend() && tried < most_stored_errors; ++index) {
    const ErrorRecord coded = record(*index);
    if (absorbed_[*index] || !coded.code || coded.event || !rows_[*index].other_sources.empty()) continue;
    ++tried;
    if (const std::optional<std::size_t> origin = origin_of_stored(*index)) absorb(*origin, *index);
  }
}

/// XRT passes on the firmware's report, which the driver has logged. Each of XRT's is the latest of the driver's with
/// the same operation and PC, unless their times say otherwise.
void Reconciler::merge_timeouts() {
  if (!has_.xrt_timeout) return;
  using Position = std::pair<std::optional<std::uint32_t>, std::optional<std::uint32_t>>;
  std::map<Position, std::vector<std::size_t>> drivers;
  std::vector<std::size_t> xrts;
  for (const std::size_t index : order_) {
    const ErrorRecord error = record(index);
    if (absorbed_[index] || !error.timeout || !error.timeout->pc) continue;
    (error.platform ? drivers[{error.timeout->operation_index, error.timeout->pc}] : xrts).push_back(index);
  }
  for (; !xrts.empty(); xrts.pop_back()) {
    const ErrorRecord told = record(xrts.back());
    const boards::LineTime time = line_time_of(told);
    std::vector<std::size_t>& like = drivers[{told.timeout->operation_index, told.timeout->pc}];
    const auto latest = [&] { return line_time_of(record(like.back())); };
    while (!like.empty() && boards::time_between(time, latest()) > timeout_tolerance) like.pop_back();
    if (like.empty() || (is_timed(told) && !boards::may_be_within(timeout_tolerance, latest(), time))) continue;
    absorb(like.back(), xrts.back());
    like.pop_back();
  }
}

}  // namespace

std::optional<Nanoseconds> boot_time_of(const ErrorRows& rows, const ErrorLog& log) {
  if (const std::optional<Nanoseconds> boot = if_plausible(log.boot_time)) return boot;
  for (std::size_t index = rows.size(); index-- > 0;) {
    const ErrorRecord error = rows[index].record;
    if (error.wall_time && error.uptime && !error.later_boots) return *error.wall_time - *error.uptime;
  }
  return std::nullopt;
}

void reconcile(ErrorRows& rows, const ErrorLog& log) { Reconciler(rows, log).run(); }

}  // namespace aieutil::errors
