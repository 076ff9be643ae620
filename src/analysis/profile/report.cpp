#include "analysis/profile/report.hpp"

#include <algorithm>

#include "analysis/profile/derive.hpp"
#include "analysis/profile/tally.hpp"
#include "base/error.hpp"
#include "base/lists.hpp"

namespace aieutil::profile {
namespace {

/// Keeps samples evenly over a stream of unknown length, in bounded memory.
class SampleThinner {
 public:
  void add(const Sample& sample) {
    if (sample.entry >= latest_.size()) latest_.resize(sample.entry + 1);
    std::vector<Numbered>& counters = latest_[sample.entry];
    if (sample.counter >= counters.size()) counters.resize(sample.counter + 1);
    Numbered& latest = counters[sample.counter];
    counters_ += latest.ordinal == 0 ? 1 : 0;
    latest = {.sample = sample, .ordinal = latest.ordinal + 1, .position = taken_++};
    if (is_kept(latest)) kept_.push_back(latest);
    // The first and last sample of each counter stay, however many counters there are.
    while (kept_.size() > counters_ && kept_.size() + (stride_ > 1 ? counters_ : 0) > ProfileReport::most_samples) {
      stride_ *= 2;
      std::erase_if(kept_, [&](const Numbered& numbered) { return !is_kept(numbered); });
    }
  }

  void move_into(ProfileReport& report) {
    for (const std::vector<Numbered>& counters : latest_) {
      for (const Numbered& latest : counters) {
        if (latest.ordinal != 0 && !is_kept(latest)) kept_.push_back(latest);
      }
    }
    std::ranges::sort(kept_, {}, [](const Numbered& one) { return std::pair(one.sample.time, one.position); });
    report.samples = transformed(kept_, &Numbered::sample);
    report.samples_taken = taken_;
  }

 private:
  struct Numbered {
    Sample sample;
    /// Among the samples of its counter, from 1; and among all.
    std::uint64_t ordinal = 0;
    std::uint64_t position = 0;
  };

  [[nodiscard]] bool is_kept(const Numbered& numbered) const { return ((numbered.ordinal - 1) & (stride_ - 1)) == 0; }

  std::vector<Numbered> kept_;
  /// By entry and counter.
  std::vector<std::vector<Numbered>> latest_;
  std::size_t counters_ = 0;
  std::uint64_t taken_ = 0;
  /// A power of two.
  std::uint64_t stride_ = 1;
};

ProfileReport read_readings(const ProfileReadings& readings, const Context& context, const TileFilter& filter,
                            const SampleVisitor& visit) {
  const Source& source = *readings.source;
  if (source.size() > ProfileReadings::most_bytes) {
    throw Error("{}: it has {}, and profile readings may have {}; split it, or poll less often", source.name(),
                format_bytes(source.size()), format_bytes(ProfileReadings::most_bytes));
  }
  return (looks_like_xrt_csv(source) && !looks_like_poll_log(source) ? read_xrt_csv : read_poll_log)(
      readings.source, context, filter, visit);
}

/// Reads the tiles that the filter admits, and finds the graph's run from them.
ProfileReport read_with_run(const ProfileReadings& readings, const Context& context, const TileFilter& filter,
                            const SampleVisitor& visit) {
  RunFinder finder;
  ProfileReport report = read_readings(readings, context, filter, [&](const Sample& sample) {
    finder.add(sample);
    visit(sample);
  });
  for (const ProfileEntry& entry : report.tiles) report.window.cycles = std::max(report.window.cycles, entry.cycles);
  report.context = context;
  report.run = finder.conclude(report);
  return report;
}

void add_general_notes(ProfileReport& report) {
  std::vector<std::string>& notes = report.notes;
  if (!report.window.complete) {
    notes.emplace(notes.begin(), "The recording was cut short. The report ends with its last whole reading.");
  }
  const auto resets = std::ranges::count_if(report.tiles, &ProfileEntry::timer_reset);
  if (resets != 0) {
    const bool known =
        std::ranges::any_of(report.tiles, [](const ProfileEntry& entry) { return entry.timer_reset && entry.cycles; });
    notes.push_back(fmt::format("Tile timers were reset within the window. The counts stand; {}.",
                                known ? "the window's length, and all that follows from it, is estimated from the "
                                        "host's clock"
                                      : "the window's length is unknown"));
  }
}

}  // namespace

std::optional<double> ProfileEntry::metric(Metric wanted) const {
  const Figure* figure = find_by(metrics, wanted, &Figure::metric);
  return figure != nullptr ? figure->value : std::nullopt;
}

const EventCount* ProfileEntry::find(std::string_view event) const {
  return find_by(counters, event, &EventCount::event);
}

std::optional<Nanoseconds> ProfileReport::time_of(std::optional<Cycles> cycles) const {
  return cycles && clock ? std::optional(to_time(*cycles, clock->rate)) : std::nullopt;
}

ProfileReport analyse(const ProfileReadings& readings, const Context& context, const ReportOptions& options) {
  SampleThinner thinner;
  ProfileReport report =
      read_with_run(readings, context, options.tiles, [&](const Sample& sample) { thinner.add(sample); });
  thinner.move_into(report);
  // The run is that of the whole graph, whichever tiles are shown.
  if (!options.tiles.ranges.empty()) report.run = read_with_run(readings, context, {}, [](const Sample&) {}).run;
  for (ProfileEntry& entry : report.tiles) derive_from_run(entry, report.run, report.clock);
  add_general_notes(report);
  report.readings = readings;
  report.filter = options.tiles;
  return report;
}

void for_each_sample(const ProfileReport& report, const SampleVisitor& visit) {
  if (report.samples.size() == report.samples_taken) {
    std::ranges::for_each(report.samples, visit);
    return;
  }
  // A file that is still being written may have gained counters since the report was made.
  (void)read_readings(report.readings, report.context, report.filter, [&](const Sample& sample) {
    if (sample.entry < report.tiles.size() && sample.counter < report.tiles[sample.entry].counters.size())
      visit(sample);
  });
}

}  // namespace aieutil::profile
