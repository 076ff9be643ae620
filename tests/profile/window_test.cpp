// Windows, wraps, rotation and the log.
#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "driver/driver.hpp"
#include "fixtures.hpp"
#include "measure/profile/poller.hpp"
#include "model/rotation.hpp"
#include "support/counting_device.hpp"

namespace aieutil::testing {
namespace {

constexpr Cycles billion{1'000'000'000};

ProfileRig configured(std::uint64_t iterations, std::vector<PlanEntry> entries) {
  ProfileRig rig(paced_by_kernel(iterations));
  rig.configure({.entries = std::move(entries)});
  return rig;
}

void reset_timer(ProfileRig& rig, Unit unit) {
  const DeviceStep step(*rig.device);
  Driver(*rig.device, rig.setup.geometry).reset_timer(unit);
}

}  // namespace

TEST_CASE("polling extends a counter beyond 32 bits") {
  ProfileRig rig = configured(4, {output_entry({"PORT_IDLE_0", "PORT_RUNNING_0"})});
  const ProfileReport report = rig.read_polled(billion, 10);
  CHECK(report.tiles[0].counters[0].value == 10'000'000'000 - 4 * 256);
  CHECK(report.tiles[0].counters[0].standing == Standing::exact);
  CHECK(report.samples.back().time == Nanoseconds{8'000'000'000});
  CHECK(report.samples.size() == 2 * 11);
  CHECK(std::ranges::is_sorted(report.samples, {}, &profile::Sample::time));
}

TEST_CASE("readings that are far enough apart to hide a wrap give a lower bound and no value") {
  ProfileRig rig = configured(4, {output_entry({"PORT_IDLE_0", "PORT_RUNNING_0"})});
  rig.device->run_exactly(Cycles{UINT32_MAX});
  CHECK(rig.read_once().tiles[0].counters[0].value == UINT32_MAX - 4 * 256);
  rig.device->run_exactly(Cycles{1});
  const ProfileReport report = rig.read_once();
  const profile::EventCount& running = report.tiles[0].counters[1];
  CHECK(running.standing == Standing::possibly_wrapped);
  CHECK(!running.value);
  CHECK(running.at_least == 4 * 256);
  CHECK(!report.tiles[0].metric(Metric::throughput_mb_s));
  CHECK(RenderedProfile(report).text == Containing{">=1,024"});
  CHECK(RenderedProfile(report).text == Containing{"2 events possibly wrapped"});

  CHECK(rig.read_polled(Cycles{5 * billion.value}, 2).tiles[0].counters[0].standing == Standing::possibly_wrapped);
}

TEST_CASE("a polled window holds only what happened in it") {
  ProfileRig rig = configured(4, {output_entry()});
  rig.device->run();
  const ProfileEntry entry = rig.read_polled(Cycles{100}, 3).tiles[0];
  CHECK(entry.cycles == Cycles{300});
  CHECK(entry.counters[0].value == 0);
  CHECK(rig.read_once().tiles[0].counters[0].value == 4 * 256);
}

TEST_CASE("a timer that the application resets gives no false window") {
  for (const std::uint64_t before_configure : {0U, 500'000U}) {
    CAPTURE(before_configure);
    ProfileRig rig(paced_by_kernel(4));
    rig.device->run_exactly(Cycles{before_configure});
    rig.configure({.entries = {output_entry()}});
    rig.device->run_exactly(Cycles{30'000});
    reset_timer(rig, output_unit);
    rig.device->run_exactly(Cycles{70'000});
    const ProfileReport report = rig.read_once();
    CHECK(report.tiles[0].timer_reset);
    CHECK(report.tiles[0].cycles == Cycles{100'000});
    CHECK(RenderedProfile(report).text == Containing{"timers were reset"});
  }
}

TEST_CASE("a counter that something else zeroes is not taken for one that wrapped") {
  ProfileRig rig = configured(64, {output_entry()});
  rig.device->run_exactly(Cycles{10'000});
  StringOutput log;
  profile::Poller poller(*rig.device, rig.setup, profile::WindowKind::polled, log);
  poller.poll();
  {
    const DeviceStep step(*rig.device);
    Driver(*rig.device, rig.setup.geometry).set_counter(output_unit, 0, 0);
  }
  rig.device->run_exactly(Cycles{100});
  poller.poll();
  CHECK(profile_of(log.text()).tiles[0].counters[0].detail == Containing{"rose faster than the clock"});
}

TEST_CASE("in every round each event has a counter for equally many turns, and never two at once") {
  for (std::size_t counters = 1; counters <= 4; ++counters) {
    for (std::size_t events = counters; events <= 12; ++events) {
      const profile::Rotation rotation(
          {.counters = std::vector<std::uint8_t>(counters), .events = std::vector<EventId>(events)});
      std::vector<std::size_t> turns(events);
      for (std::size_t turn = 0; turn < rotation.turns_in_round(); ++turn) {
        std::set<std::size_t> counted;
        for (std::size_t counter = 0; counter < counters; ++counter) counted.insert(rotation.slot(counter, turn));
        CHECK(counted.size() == counters);
        for (const std::size_t slot : counted) ++turns[slot];
      }
      CHECK(turns == std::vector<std::size_t>(events, rotation.turns_in_round() * counters / events));
    }
  }
}

TEST_CASE("rotated events are scaled to the window and marked, with their coverage") {
  ProfileRig rig = configured(200, {crowded_core(), input_entry()});
  rig.device->run_exactly(Cycles{10 * period.value});
  const ProfileReport report = rig.read_polled(period, 40);
  const std::vector<std::uint64_t> in_each_period{1024, 0, 0, 1022};
  for (std::size_t event = 0; event < 4; ++event) {
    const profile::EventCount& count = report.tiles[0].counters[event];
    CHECK(count.standing == Standing::estimated);
    CHECK(count.coverage == 0.75);
    CHECK(count.value == 40 * in_each_period[event]);
    CHECK(count.at_least == 30 * in_each_period[event]);
  }
  CHECK(report.tiles[1].counters[0].standing == Standing::exact);
  CHECK(report.notes.empty());
  CHECK(RenderedProfile(report).text == Containing{"~40,880"});
}

TEST_CASE("a workload that ends within the first turn is neither scaled up nor missed in silence") {
  PlanEntry core = profile_entry(core_unit, {"INSTR_VECTOR", "INSTR_CALL", "LOCK_STALL", "INSTR_RETURN"});
  for (const unsigned steps : {1U, 2U, 40U}) {
    CAPTURE(steps);
    ProfileRig rig = configured(8, {core});
    const std::vector<profile::EventCount> counters = rig.read_polled(Cycles{1'000'000}, steps).tiles[0].counters;
    CHECK(counters[0].value == 8 * 1022);
    CHECK(counters[1].value == 8);
    CHECK(counters[3].standing == Standing::not_measured);
    CHECK(counters[3].detail == Containing{"no turn on a counter"});
  }
}

TEST_CASE("estimates from a few turns are called rough") {
  ProfileRig rig = configured(8, {crowded_core()});
  CHECK(RenderedProfile(rig.read_polled(Cycles{3'000}, 10)).text == Containing{"only a few turns"});
}

TEST_CASE("rotation puts the configured events back, and a later one-shot reading does not use its counts") {
  ProfileRig rig = configured(200, {crowded_core(), input_entry()});
  (void)rig.log_polled(period, 5);
  profile::ProfileSetup as_configured = rig.setup;
  as_configured.rotated = false;
  CHECK(profile::disturbed_units(as_configured, *rig.device).empty());
  rig.device->run();
  const ProfileReport report = rig.read_once();
  CHECK(!report.tiles[0].counters[0].value);
  CHECK(report.tiles[0].counters[0].detail == Containing{"rotated since configure"});
  CHECK(report.tiles[1].counters[0].value == 200 * 256);
}

TEST_CASE("a rotation that was killed is noticed, and the next window recovers from it") {
  ProfileRig rig = configured(200, {crowded_core()});
  const profile::ProfileSetup unsaved = rig.setup;
  rig.device->run_exactly(Cycles{10 * period.value});
  std::string when_killed;
  {
    StringOutput log;
    profile::Poller poller(*rig.device, rig.setup, profile::WindowKind::polled, log);
    poller.poll();
    poller.poll();
    when_killed = rig.device->save();
  }
  rig.device->adopt(when_killed);
  CHECK(profile::disturbed_units(unsaved, *rig.device) == std::vector{core_unit});
  CHECK(!rig.read_once().tiles[0].counters[0].value);
  CHECK(rig.read_polled(period, 4).tiles[0].counters[0].value == 4 * period.value);
}

TEST_CASE("a short window is polled often enough for every event to have its turn") {
  const auto interval = [](const PlanEntry& entry, std::optional<Nanoseconds> duration) {
    ProfileRig rig = configured(4, {entry});
    StringOutput log;
    return profile::Poller(*rig.device, rig.setup, profile::WindowKind::polled, log, duration).interval();
  };
  CHECK(interval(input_entry(), microseconds(100)) == milliseconds(1));
  CHECK(interval(crowded_core(), std::nullopt) == milliseconds(1));
  CHECK(interval(crowded_core(), milliseconds(4)) == milliseconds(1));
  // Eight rounds of four turns.
  CHECK(interval(crowded_core(), microseconds(320)) == microseconds(10));
}

TEST_CASE("an application whose period is one round of the rotation is still estimated rightly") {
  PlanEntry port = output_entry({"PORT_RUNNING_0", "PORT_STALLED_0", "PORT_IDLE_0", "PORT_TLAST_0"});
  ProfileRig rig = configured(200, {port});
  rig.device->run_exactly(Cycles{10 * period.value});
  const ProfileEntry entry = rig.read_polled(Cycles{period.value / 2}, 80).tiles[0];
  // With a fixed order each event would see only one half of the period, and read 0 or double. The last turn is
  // quiet and is scaled apart, which is worth one turn in eighty.
  CHECK(static_cast<double>(entry.counters[0].value.value()) == doctest::Approx(40 * 256).epsilon(0.02));
  CHECK(entry.counters[3].value == 40);
}

TEST_CASE("stalls that only the first turn saw do not make the rest of the window idle") {
  const PlanEntry core = profile_entry(core_unit, {"MEMORY_STALL", "STREAM_STALL", "LOCK_STALL", "CASCADE_STALL"});
  const ProfileReport report = configured(200, {core}).read_polled(period, 40);
  // The kernel waits for its first buffer to fill, and never again.
  CHECK(report.tiles[0].counters[2].value == 256 + 8);
  CHECK(report.tiles[0].counters[3].standing == Standing::estimated);
  CHECK(report.tiles[0].counters[3].value == 0);
  CHECK(report.notes.front() == Containing{"rough"});
}

TEST_CASE("one poll reads each counter once, and each tile's timer once with its tear check") {
  ProfileRig rig = configured(4, {crowded_core(), profile_entry(memory_unit, {"TRUE", "GROUP_ERRORS"}), input_entry()});
  CountingDevice device(*rig.device);
  StringOutput log;
  profile::Poller poller(device, rig.setup, profile::WindowKind::since_configure, log);
  const std::uint64_t before = device.reads;
  poller.poll();
  CHECK(device.reads - before == (3 + 2 + 2) + 2 * 3);
  poller.finish();
  CHECK(device.writes == 0);
}

TEST_CASE("a log that is cut at any byte after its header opens, and says so") {
  ProfileRig rig = configured(200, {input_entry()});
  rig.device->run_exactly(Cycles{10 * period.value});
  const std::string log = rig.log_polled(period, 3);
  CHECK(profile_of(log).window.complete);
  const std::size_t first_poll = log.find("\npoll") + 1;
  for (std::size_t length = first_poll; length < log.size(); ++length) {
    const std::string part = log.substr(0, length);
    const ProfileReport report = profile_of(part);
    const auto polls = static_cast<std::uint64_t>(std::ranges::count(part, '\n')) - 2;
    CHECK(!report.window.complete);
    CHECK(report.notes.front() == Containing{"cut short"});
    CHECK(report.tiles[0].counters[0].value == (polls < 2 ? std::nullopt : std::optional(256 * (polls - 1))));
  }
  CHECK(error_from([&] { (void)profile_of(log.substr(0, first_poll - 9)); }) == Containing{"cut short"});
}

TEST_CASE("a damaged log or one of another version is refused, with its line") {
  ProfileRig rig = configured(4, {input_entry()});
  std::string log = rig.log_polled(period, 1);
  log.resize(log.rfind("end"));
  const auto refusal = [](const std::string& text) { return error_from([&] { (void)profile_of(text); }); };
  CHECK(refusal(log + "poll 9000000000000 9000000000000 7\n") ==
        Containing{"readings:5: the line has too few numbers"});
  CHECK(refusal(log + "poll 9000000000000 9000000000000 7 4294967296 0\n") == Containing{"from 0 to 4294967295"});
  CHECK(refusal(log + "poll 0 0 0 0 0\n") == Containing{"time runs backwards"});
  CHECK(refusal(log + "disturbed 1\n") == Containing{"from 0 to 0"});
  CHECK(refusal("aieutil-profile 2\n{}\n") == Containing{"version '2'"});
}

TEST_CASE("many samples are thinned evenly in the report, and all are streamed") {
  ProfileRig rig = configured(4, {output_entry({"PORT_IDLE_0", "PORT_RUNNING_0"})});
  const ProfileReport report = rig.read_polled(Cycles{10}, 12'345);
  CHECK(report.samples_taken == 2 * 12'346);
  CHECK(report.samples.size() == 2 * (6'173 + 1));
  CHECK(report.samples.back().cycle == Cycles{123'450});
  CHECK(RenderedProfile(report).text == Containing{"Of 24,692 samples"});
  std::uint64_t streamed = 0;
  std::uint64_t running = 0;
  for_each_sample(report, [&](const profile::Sample& sample) {
    ++streamed;
    if (sample.counter == 1) running += sample.increase.value_or(0);
  });
  CHECK(streamed == 2 * 12'346);
  CHECK(running == 4 * 256);
}

}  // namespace aieutil::testing
