#include "analysis/spans/clock_map.hpp"

#include <cmath>
#include <random>

#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

using host_spans::Alignment;
using host_spans::ClockMap;
using host_spans::ClockSample;

ClockSample sample_at(std::int64_t host, std::uint64_t timer, std::int64_t early = 100, std::int64_t late = 100) {
  return {.before = Nanoseconds{host - early},
          .timer = Cycles{timer},
          .after = Nanoseconds{host + late},
          .uptime = Nanoseconds{host}};
}

ClockMap fitted(const std::vector<ClockSample>& samples) {
  const std::optional<ClockMap> map = ClockMap::fit(samples, Clock{Megahertz{1000}, "device"});
  if (!map) throw Error("no map");
  return *map;
}

std::int64_t host_time_of(const ClockMap& map, std::int64_t cycle) {
  return map.host_time(timeline::Tick{cycle}).value;
}

TEST_CASE("offset and drift are found in noisy samples, and no cycle is further off than the stated error") {
  // A timer that has run for a week.
  constexpr std::int64_t first_cycle = 600'000'000'000'000;
  for (const int ppm : {-300, 0, 7, 50, 2000}) {
    CAPTURE(ppm);
    const auto true_time = [&](std::int64_t cycles) {
      return 5'000'000'000 + std::llround(static_cast<double>(cycles) / (1 + ppm * 1e-6));
    };
    std::mt19937 random(static_cast<unsigned>(ppm + 1000));
    const auto delay = [&] { return static_cast<std::int64_t>(random() % 400); };
    std::vector<ClockSample> samples;
    for (std::int64_t cycles = 0; cycles <= 1'000'000'000; cycles += 1'000'000) {
      // Now and then the host loses the processor in the middle of a sample.
      const std::int64_t late = samples.size() % 50 == 7 ? 800'000 : delay();
      samples.push_back(sample_at(true_time(cycles), static_cast<std::uint64_t>(first_cycle + cycles), delay(), late));
    }
    const ClockMap map = fitted(samples);
    CHECK(map.alignment().method == Alignment::Method::offset_and_drift);
    CHECK(std::abs(map.alignment().drift_ppm.value_or(1e9) - ppm) < 0.1);
    CHECK(map.alignment().error.value < 500);
    for (const std::int64_t cycles : {0, 123'456'789, 1'000'000'000})
      CHECK(std::abs(host_time_of(map, first_cycle + cycles) - true_time(cycles)) <= map.alignment().error.value);
  }
}

TEST_CASE("after a change of frequency each sample is joined to the next, and a still timer adds no error") {
  const ClockMap map = fitted({sample_at(1'000'000, 0), sample_at(9'000'000, 0), sample_at(10'000'000, 1'000'000),
                               sample_at(11'000'000, 2'000'000), sample_at(13'000'000, 3'000'000)});
  CHECK(map.alignment().method == Alignment::Method::piecewise);
  CHECK(host_time_of(map, 500'000) == 9'500'000);
  CHECK(host_time_of(map, 2'500'000) == 12'000'000);
  CHECK(map.alignment().error.value == 2'000'200);
}

TEST_CASE("samples from before a reset of the timer are left out, and that is said") {
  const ClockMap map = fitted({sample_at(1'000'000, 7'000'000), sample_at(2'000'000, 500)});
  CHECK(host_time_of(map, 1500) == 2'001'000);
  CHECK(describe(map.alignment()) == Containing{"drift was not measured"});
  CHECK(describe(map.alignment()) == Containing{"timer was reset"});
}

}  // namespace
}  // namespace aieutil::testing
