#include "measure/profile/poller.hpp"

#include "base/lists.hpp"
#include "driver/driver.hpp"
#include "model/rotation.hpp"

namespace aieutil::profile {
namespace {

constexpr std::int64_t rounds_in_short_window = 8;
/// A turn that is still growing lasts this part of the window so far, so a run of any length has many.
constexpr std::int64_t turns_in_time_so_far = 64;
/// On a board, nothing is counted while a counter is switched. A turn this many polls long keeps that loss small.
constexpr std::int64_t polls_in_shortest_turn = 16;

bool is_in_force(const CountingUnit& unit, bool may_have_rotated, RegisterAccess& registers, Driver& driver) {
  for (std::size_t index = 0; index < unit.counters.size(); ++index) {
    const CounterEvents found = driver.counter_events(unit.unit, unit.counters[index]);
    const bool is_ours =
        may_have_rotated && unit.rotates() ? contains(unit.events, found.start) : found.start == unit.events[index];
    if (!is_ours || found.stop != found.start || found.reset != event_none) return false;
  }
  return std::ranges::all_of(unit.expected, [&](const RegisterWrite& expected) {
    return (registers.read(expected.tile, expected.offset) & expected.mask) == expected.value;
  });
}

std::uint32_t read_words(const Stopwatch& stopwatch, Unit unit, Device& device, Driver& driver) {
  if (stopwatch.word_counter) return driver.read_counter(unit, *stopwatch.word_counter);
  return device.read_field(unit.tile, driver.layout(unit).sticky_bit(stopwatch.running));
}

/// Calls `after_unit` as soon as a unit has been read, so that little goes uncounted when it switches events.
void take_reading(const ProfileSetup& setup, const std::vector<bool>& skipped, Device& device, Reading& reading,
                  auto&& after_unit) {
  Driver driver(device, setup.geometry);
  reading.units.resize(setup.units.size());
  reading.began = device.uptime();
  std::optional<Tile> timed;
  Cycles timer;
  for (std::size_t index = 0; index < setup.units.size(); ++index) {
    const CountingUnit& unit = setup.units[index];
    std::vector<std::uint32_t>& values = reading.units[index].values;
    values.resize(unit.values_read());
    if (skipped[index]) continue;
    if (timed != unit.unit.tile) timer = driver.read_timer(unit.unit);
    timed = unit.unit.tile;
    reading.units[index].timer = timer;
    auto value = values.begin();
    for (const std::uint8_t counter : unit.counters) *value++ = driver.read_counter(unit.unit, counter);
    for (const Stopwatch& stopwatch : unit.stopwatches) {
      // Words first: once they are complete, the cycles no longer change.
      const std::uint32_t words = read_words(stopwatch, unit.unit, device, driver);
      *value++ = driver.read_counter(unit.unit, stopwatch.cycle_counter);
      *value++ = words;
    }
    after_unit(unit);
  }
  reading.ended = device.uptime();
}

void begin_turn(const CountingUnit& unit, std::uint64_t turn, Driver& driver) {
  const Rotation rotation(unit);
  for (std::size_t index = 0; index < unit.counters.size(); ++index) {
    if (turn != 0 && !rotation.is_switched(index, turn)) continue;
    const EventId event = unit.events[rotation.slot(index, turn)];
    driver.set_counter_events(unit.unit, unit.counters[index], event, event);
    // Last, so that nothing of the previous event is left in it.
    driver.set_counter(unit.unit, unit.counters[index], 0);
  }
}

const ProfileSetup& marked_for(WindowKind kind, ProfileSetup& setup) {
  if (kind == WindowKind::since_configure && !setup.start) {
    throw Error("the profile was never started; run 'aieutil configure profile' again");
  }
  if (kind == WindowKind::polled && setup.rotates()) setup.rotated = true;
  return setup;
}

/// `interval_us`, unless a window of `duration` would then end before every event has had its turn.
Nanoseconds longest_interval(const ProfileSetup& setup, std::optional<Nanoseconds> duration) {
  std::size_t turns = 1;
  for (const CountingUnit& unit : setup.units) turns = std::max(turns, Rotation(unit).turns_in_round());
  const auto round = static_cast<std::int64_t>(turns);
  if (!duration || round == 1 || duration->value / round >= setup.interval.value) return setup.interval;
  return Nanoseconds{std::max<std::int64_t>(duration->value / (round * rounds_in_short_window), 1)};
}

}  // namespace

void mark_start(ProfileSetup& setup, Device& device) {
  const DeviceStep step(device);
  Reading reading;
  take_reading(setup, std::vector<bool>(setup.units.size()), device, reading, [](const CountingUnit&) {});
  setup.start = std::move(reading);
  setup.rotated = false;
}

std::vector<Unit> disturbed_units(const ProfileSetup& setup, Device& device) {
  const DeviceStep step(device);
  Driver driver(device, setup.geometry);
  std::vector<Unit> disturbed;
  for (const CountingUnit& unit : setup.units) {
    if (device.is_gated(unit.unit.tile) || !is_in_force(unit, setup.rotated, device, driver))
      disturbed.push_back(unit.unit);
  }
  return disturbed;
}

bool is_held_by(const ProfileSetup& setup, RegisterAccess& registers) {
  Driver driver(registers, setup.geometry);
  return std::ranges::all_of(
      setup.units, [&](const CountingUnit& unit) { return is_in_force(unit, setup.rotated, registers, driver); });
}

Poller::Poller(Device& device, ProfileSetup& setup, WindowKind kind, Output& log, std::optional<Nanoseconds> duration)
    : device_(device),
      setup_(marked_for(kind, setup)),
      kind_(kind),
      longest_interval_(longest_interval(setup, duration)),
      log_(log, {.kind = kind, .clock = device.clock(), .setup = setup_}),
      disturbed_(setup.units.size()) {
  if (kind == WindowKind::since_configure) log_.add(*setup_.start);
  note_disturbed_units();
}

Poller::~Poller() {
  try {
    restore();
  } catch (const Error&) {
    // The failure that ended the window is on its way to the user, and `rotated` warns later readings.
  }
}

void Poller::poll() {
  {
    const DeviceStep step(device_);
    Driver driver(device_, setup_.geometry);
    const bool rotating = kind_ == WindowKind::polled && setup_.rotates();
    must_restore_ = rotating;
    // Turn 0 is set up like any other, because a rotation that was killed has left its last turn in place.
    take_reading(setup_, disturbed_, device_, reading_, [&](const CountingUnit& unit) {
      if (rotating && unit.rotates()) begin_turn(unit, polls_, driver);
    });
  }
  if (polls_++ == 0) first_poll_ = reading_.began;
  log_.add(reading_);
}

Nanoseconds Poller::interval() const {
  if (!setup_.first_turn || !setup_.rotates()) return longest_interval_;
  const Nanoseconds grown{(reading_.began - first_poll_).value / turns_in_time_so_far};
  const Nanoseconds affordable{(reading_.ended - reading_.began).value * polls_in_shortest_turn};
  return std::min(std::max({grown, affordable, *setup_.first_turn}), longest_interval_);
}

void Poller::finish() {
  if (kind_ == WindowKind::polled) note_disturbed_units();
  restore();
  log_.end();
}

void Poller::note_disturbed_units() {
  for (const Unit unit : disturbed_units(setup_, device_)) {
    const std::size_t index = *setup_.find(unit);
    if (!disturbed_[index]) log_.add_disturbed(index);
    disturbed_[index] = true;
  }
}

void Poller::restore() {
  if (!std::exchange(must_restore_, false)) return;
  const DeviceStep step(device_);
  Driver driver(device_, setup_.geometry);
  for (std::size_t index = 0; index < setup_.units.size(); ++index) {
    if (setup_.units[index].rotates() && !disturbed_[index]) begin_turn(setup_.units[index], 0, driver);
  }
}

}  // namespace aieutil::profile
