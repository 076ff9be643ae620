#include "analysis/timeline/digest.hpp"

#include <random>

#include "analysis/timeline/trace_sketch.hpp"
#include "analysis/timeline/trace_timeline.hpp"
#include "render/timeline/one_timeline.hpp"
#include "trace/traces.hpp"

namespace aieutil::testing {
namespace {

using Spans = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

Spans spans_in(const timeline::DigestRow& row) {
  std::vector<std::uint64_t> numbers;
  unsigned shift = 0;
  for (const char byte : row.items) {
    if (shift == 0) numbers.push_back(0);
    numbers.back() += static_cast<std::uint64_t>(byte & 0x7F) << shift;
    shift = (byte & 0x80) != 0 ? shift + 7 : 0;
  }
  Spans spans;
  for (std::size_t at = 0; at < numbers.size(); at += 2 + numbers[at + 1] % 2) {
    const std::uint64_t last = spans.empty() ? 0 : spans.back().second;
    const std::uint64_t begin = numbers[at] % 2 == 0 ? last + numbers[at] / 2 : last - numbers[at] / 2 - 1;
    spans.emplace_back(begin, begin + numbers[at + 1] / 2);
  }
  return spans;
}

/// Two runs of random frames, and the cycles of the timeline in which each slot is high.
struct RandomRuns {
  TraceWords words;
  std::array<std::vector<std::uint64_t>, 3> high;

  RandomRuns(unsigned seed, CycleRange range) {
    std::mt19937 random(seed);
    FrameWriter frames;
    std::uint64_t origin = 0;
    for (unsigned run = 0; run < 2; ++run) {
      frames.start(5000 + origin);
      std::uint64_t cycle = 0;
      for (unsigned frame = 0; frame < 150; ++frame) {
        // The third slot is rare, and so is a pause that takes a Sync frame.
        const auto mask = static_cast<unsigned>(1 + random() % 3 + (random() % 25 == 0 ? 4 : 0));
        const std::uint64_t idle = seed % 4 == 0 && frame == 70 ? 300'000 : random() % 2 * (random() % 9);
        const std::uint64_t count = random() % 4 == 0 && idle < 10 && mask < 4 ? 1 + random() % 40 : 1;
        frames.event(mask, idle, count);
        for (std::uint64_t repeat = 0; repeat < count; ++repeat) {
          cycle += idle + 1;
          for (unsigned slot = 0; slot < high.size() && cycle >= range.begin.value && cycle < range.end.value; ++slot) {
            if ((mask >> slot & 1) != 0) high.at(slot).push_back(origin + cycle);
          }
        }
      }
      words = joined({words, core_packets(frames.stop(3))});
      origin += cycle + 777;
    }
  }

  [[nodiscard]] Spans intervals(unsigned slot) const {
    Spans spans;
    for (const std::uint64_t cycle : high.at(slot)) {
      if (spans.empty() || spans.back().second != cycle) spans.emplace_back(cycle, cycle);
      ++spans.back().second;
    }
    return spans;
  }
};

TEST_CASE("a digest keeps the first intervals exactly, all of a rare event, and every high cycle in its step") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    ReportOptions options{.slot_names = {"a", "b", "rare"}};
    if (seed % 3 == 1) options.cycles = {.begin = Cycles{101}, .end = Cycles{1500}};
    const RandomRuns runs(seed, options.cycles.value_or(CycleRange{}));
    constexpr std::size_t bytes = 400;
    constexpr timeline::Digest::Limits limits{.item_bytes = bytes, .steps = 500};
    trace::TraceSketch sketch(limits, options.cycles.value_or(CycleRange{}));
    // The other core begins earlier, so that the sketch of this one has to be moved.
    const std::uint64_t delay = seed < 12 ? 0 : 5000 - waking_runs_timer;
    const TraceWords words = joined({seed < 12 ? TraceWords{} : cache_waking_runs(), runs.words});
    const trace::TraceReport report = trace::analyse(recording_of(words), {}, options, {}, &sketch);
    const auto source = trace::timeline_source(report, {}, &sketch);
    const auto picture = host_spans::picture_one_timeline({.trace = source.get()}, {}, {}, limits);
    std::size_t kept = 0;
    for (unsigned slot = 0; slot < 3; ++slot) {
      const timeline::DigestRow& row = picture->digest.row(timeline::TrackId{slot});
      kept += row.items.size();
      CHECK((row.exact_until == timeline::DigestRow::whole) == (slot == 2));
      Spans expected = runs.intervals(slot);
      for (auto& [begin, end] : expected) std::tie(begin, end) = std::pair(begin + delay, end + delay);
      std::erase_if(expected, [&](const auto& span) { return span.first >= row.exact_until; });
      CHECK(spans_in(row) == expected);
      std::vector<double> sums(row.load.sums().size());
      for (const std::uint64_t cycle : runs.high.at(slot))
        ++sums.at((delay + cycle - row.load.begin()) / row.load.step());
      CHECK(row.load.sums() == sums);
      CHECK(sums.size() <= 500 / 4);
    }
    CHECK(kept <= bytes);
    CHECK(kept > bytes / 2);
  }
}

TEST_CASE("spans that nest count once in a load, and a counter by its value") {
  using timeline::Tick;
  timeline::Outline outline;
  const timeline::GroupId group = outline.add_group({}, Tick{1000});
  const timeline::TrackId calls = outline.add_track({.group = group, .name = "f"});
  const timeline::TrackId counter = outline.add_track({.group = group, .kind = timeline::TrackKind::counter});
  timeline::Digest digest(outline, {.item_bytes = 100, .steps = 48});
  digest.span(calls, {Tick{1010}, Tick{1020}}, "f", {});
  digest.span(calls, {Tick{1005}, Tick{1030}}, "outer", {});
  digest.span(calls, {Tick{1100}, Tick{1128}}, "f", {});
  for (const auto& [time, value] : {std::pair{1000, 50}, {1064, 25}, {1128, 25}})
    digest.counter(counter, Tick{time}, value);
  digest.finish();
  CHECK(spans_in(digest.row(calls)) == Spans{{10, 20}, {5, 30}, {100, 128}});
  CHECK(digest.row(calls).labels == std::vector<std::string>{"outer"});
  CHECK(digest.row(calls).load.mean(0, 128) == (25.0 + 28) / 128);
  CHECK(digest.row(counter).load.mean(0, 128) == 37.5);
  CHECK(digest.end(group) == 128);
}

TEST_CASE("a histogram's bins hold every region") {
  FrameWriter frames;
  frames.start(0);
  for (const unsigned length : {100U, 101U, 102U, 100U, 196U}) frames.event(1, 4).event(2, length - 1);
  const trace::TraceReport report =
      report_of(core_packets(frames.stop()), {.slot_names = {"INSTR_EVENT_0", "INSTR_EVENT_1"}});
  std::string bins;
  for (const trace::LengthBin& bin : report.streams.at(0).regions->durations.bins)
    bins += fmt::format("{}-{}:{} ", bin.first.value, bin.last.value, bin.count);
  CHECK(bins == "100-102:4 196-196:1 ");
}

}  // namespace
}  // namespace aieutil::testing
