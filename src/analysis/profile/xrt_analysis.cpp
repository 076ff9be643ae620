// From one of XRT's files to a report.
#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/profile/derive.hpp"
#include "analysis/profile/tally.hpp"
#include "analysis/profile/xrt_meaning.hpp"
#include "arch/event_meaning.hpp"

namespace aieutil::profile {
namespace {

/// Above six counters in each tile of the largest array that packets can address.
constexpr std::size_t most_xrt_counters = 32'768;
constexpr std::size_t most_events_of_an_entry = 256;
/// The file does not say how long XRT's thread took between reading a timer and a counter.
constexpr Cycles xrt_read_slack{1 << 26};

using RowKey = std::tuple<ArrayColumn, std::uint8_t, std::uint16_t, std::uint16_t, std::optional<std::uint64_t>>;
RowKey key_of(const XrtRow& row) { return {row.column, row.row, row.start, row.end, row.payload}; }

/// The rows of one counter.
struct Series {
  RowKey key;
  XrtCounterKind kind = XrtCounterKind::event;
  std::optional<std::uint64_t> bytes;
  bool is_reset = false;
  /// Its place in the report; nothing if the filter leaves it out.
  std::optional<Sample> shown;
  std::uint32_t first_value = 0;
  XrtRow last;
  bool is_running = false;
  std::uint64_t rows = 0;
  WindowTally window;
  EventTally tally;
};

Nanoseconds between(double from_milliseconds, double to_milliseconds) {
  return from_seconds((to_milliseconds - from_milliseconds) / 1000);
}

bool has_timers(const SharedSource& source) {
  XrtCsvReader reader(source);
  while (const std::optional<XrtRow> row = reader.next()) {
    if (row->timer.value != 0) return true;
  }
  return false;
}

class XrtAnalysis {
 public:
  XrtAnalysis(const SharedSource& source, const Context& context, const TileFilter& filter, const SampleVisitor& visit)
      : reader_(source),
        has_timers_(has_timers(source)),
        meaning_(reader_, context, has_timers_),
        filter_(filter),
        visit_(visit) {
    report_.window.kind = WindowKind::xrt_csv;
    // The file's clock is the one that the device ran at, which a design's need not be.
    const std::optional<Megahertz> own = reader_.header().clock;
    const bool overridden = context.clock && context.clock->source == "--clock";
    report_.clock = own && !overridden ? Clock{.rate = *own, .source = "the file"} : context.clock;
  }

  ProfileReport run() && {
    while (const std::optional<XrtRow> row = reader_.next()) add(series_of(*row), *row);
    if (series_.empty()) report_.notes.emplace_back("The file has no readings: XRT set up no counter.");
    for (const Series& series : series_) {
      if (series.shown) conclude(series, report_.tiles[series.shown->entry]);
    }
    for (ProfileEntry& entry : report_.tiles) derive_from_counts(entry, report_.clock);
    report_.window.complete = !reader_.cut_short();
    add_notes();
    return std::move(report_);
  }

 private:
  Series& series_of(const XrtRow& row) {
    const RowKey key = key_of(row);
    // Every poll lists the counters in the same order.
    next_ = next_ + 1 < series_.size() ? next_ + 1 : 0;
    if (series_.empty() || series_[next_].key != key) {
      const auto [found, is_new] = positions_.try_emplace(key, series_.size());
      next_ = found->second;
      if (is_new) start_series(row);
    }
    return series_[next_];
  }

  void start_series(const XrtRow& row) {
    if (series_.size() == most_xrt_counters) {
      reader_.fail(fmt::format("the file has over {} counters, more than any array", format_count(most_xrt_counters)));
    }
    if (series_.empty()) origin_ = row.milliseconds;
    XrtCounter counter = meaning_.counter_of(row);
    Series& series = series_.emplace_back(Series{.key = key_of(row),
                                                 .kind = counter.kind,
                                                 .bytes = counter.bytes,
                                                 .is_reset = counter.is_reset,
                                                 .first_value = row.value});
    const ProfileEntry& wanted = counter.entry;
    if (!filter_.admits(wanted.unit.tile)) return;
    const auto [found, is_new] = entries_.try_emplace(
        {wanted.unit, wanted.direction, wanted.channel, counter.kind, wanted.peer}, report_.tiles.size());
    if (is_new) report_.tiles.push_back(wanted);
    std::vector<EventCount>& counters = report_.tiles[found->second].counters;
    if (counters.size() == most_events_of_an_entry) reader_.fail(to_string(wanted.unit) + " has too many counters");
    series.shown = Sample{.entry = found->second, .counter = counters.size()};
    if (counter.kind == XrtCounterKind::event) counters.push_back(std::move(counter.count));
  }

  [[nodiscard]] Step step_between(const XrtRow& before, const XrtRow& now) const {
    if (has_timers_ && now.timer >= before.timer) return {.cycles = now.timer - before.timer, .slack = xrt_read_slack};
    Step step = step_by_host(between(before.milliseconds, now.milliseconds), xrt_read_slack, report_.clock);
    step.timer_reset = has_timers_;
    step.is_bound |= !has_timers_;
    return step;
  }

  void add(Series& series, const XrtRow& row) {
    // Two counters of a tile with the same event and port: one poll, and nothing new.
    const bool same_poll = has_timers_ ? row.timer == series.last.timer : row.milliseconds == series.last.milliseconds;
    if (!series.shown || (series.rows != 0 && same_poll)) return;
    Sample sample = *series.shown;
    if (series.rows != 0) {
      const Step step = step_between(series.last, row);
      const std::uint32_t increase = row.value - series.last.value;
      series.window.add(step, true);
      // One that stopped within the step has gained clearly less than the timer.
      series.is_running = increase != 0 && increase >= step.cycles.value - step.cycles.value / 50;
      if (series.tally.add(increase, step, true)) {
        sample.increase = increase;
        sample.elapsed = step.cycles;
      }
    }
    series.last = row;
    report_.window.polls = std::max(report_.window.polls, ++series.rows);
    if (series.kind != XrtCounterKind::event) return;
    sample.time = between(origin_, row.milliseconds);
    sample.timer = row.timer;
    sample.cycle = series.window.phases.total().cycles;
    if (const std::optional<std::uint64_t> count = series.tally.running_count()) {
      sample.value = series.first_value + *count;
    }
    visit_(sample);
  }

  void conclude(const Series& series, ProfileEntry& entry) {
    if (!entry.cycles) series.window.conclude(entry);
    if (series.kind == XrtCounterKind::event) return conclude_count(series, entry.counters[series.shown->counter]);
    if (!entry.metrics.empty()) return;
    if (series.last.value == 0) entry.detail = "the counter reads 0, so no word had passed";
    if (series.is_running) entry.detail = "the counter was still running in the last two rows";
    const auto cycles = entry.detail.empty() ? std::optional(Cycles{series.last.value}) : std::nullopt;
    if (series.kind == XrtCounterKind::transfer)
      return derive_from_transfer(entry, series.bytes, cycles, report_.clock);
    derive_from_latency(entry, cycles, false, report_.clock);
  }

  void conclude_count(const Series& series, EventCount& count) {
    if (series.is_reset) {
      return withhold(count, Standing::not_measured, "an event resets the counter, so its rows do not add up");
    }
    if (series.rows == 1) {
      count.standing = Standing::exact;
      count.value = series.first_value;
      count.coverage = 1;
      has_single_rows_ = true;
    } else {
      series.tally.conclude(series.window, count);
      counted_before_ |= series.first_value != 0;
    }
    if (!meaning_of(count.event).needs_arming(meaning_.generation())) return;
    if (series.last.value == 0) {
      withhold(count, Standing::not_armed, "XRT sets no watchpoints and selects no locks");
    } else {
      has_unchosen_ = true;
    }
  }

  void add_notes() {
    std::vector<std::string>& notes = report_.notes;
    for (std::string& assumption : meaning_.assumptions()) notes.push_back(std::move(assumption));
    if (has_single_rows_) {
      notes.emplace_back(
          "A counter that was read only once has no window, so it has no rates, and a wrap at 2^32 "
          "cannot be ruled out.");
    }
    if (counted_before_) {
      notes.emplace_back(
          "Counts run from each counter's first row to its last. What it held in the first row is in "
          "the samples, but not in the counts.");
    }
    if (has_unchosen_) {
      notes.emplace_back(
          "XRT sets no watchpoints and selects no locks, so those events count whatever the application "
          "chose; by default that is lock 0.");
    }
  }

  using EntryKey = std::tuple<Unit, std::optional<Direction>, std::optional<std::uint8_t>, XrtCounterKind, std::string>;

  XrtCsvReader reader_;
  bool has_timers_;
  XrtMeaning meaning_;
  const TileFilter& filter_;
  const SampleVisitor& visit_;
  ProfileReport report_;
  std::vector<Series> series_;
  std::map<RowKey, std::size_t> positions_;
  std::map<EntryKey, std::size_t> entries_;
  std::size_t next_ = 0;
  double origin_ = 0;
  bool has_single_rows_ = false;
  bool counted_before_ = false;
  bool has_unchosen_ = false;
};

}  // namespace

ProfileReport read_xrt_csv(const SharedSource& source, const Context& context, const TileFilter& filter,
                           const SampleVisitor& visit) {
  return XrtAnalysis(source, context, filter, visit).run();
}

}  // namespace aieutil::profile
