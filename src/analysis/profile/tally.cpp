#include "analysis/profile/tally.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace aieutil::profile {
namespace {

/// The fastest array runs at 1800 MHz.
constexpr Megahertz above_any_clock{2000};

/// Files can hold any numbers, and a sum that wrapped would look like a short window.
Cycles saturating_sum(Cycles left, Cycles right) { return left + right < left ? Cycles{UINT64_MAX} : left + right; }

double scaled(const Exposure& seen, Cycles to) {
  if (seen.cycles.value == 0) return static_cast<double>(seen.count);
  return static_cast<double>(seen.count) * static_cast<double>(to.value) / static_cast<double>(seen.cycles.value);
}

double estimate(const Phases& event, const Phases& window) {
  if (event.working().steps == 0) return scaled(event.total(), window.total().cycles);
  const double in_work = scaled(event.working(), window.working().cycles);
  if (event.quiet().steps != 0) return in_work + scaled(event.quiet(), window.quiet().cycles);
  // The other steps may look quiet only because this event was not counted in them. One sighting does not show that.
  return event.working().steps > 1 ? scaled(event.working(), window.total().cycles) : in_work;
}

}  // namespace

Cycles Step::longest() const { return saturating_sum(cycles, slack); }

Cycles most_cycles_in(Nanoseconds time) { return to_cycles(time, above_any_clock); }

Step step_by_host(Nanoseconds time, Cycles slack, const std::optional<Clock>& clock) {
  const Cycles cycles = clock ? to_cycles(time, clock->rate) : most_cycles_in(time);
  // The clock's figure is rounded, and so is the host's time.
  const Cycles error{cycles.value / 100 + 2};
  return {.cycles = cycles, .slack = saturating_sum(slack, error), .timer_reset = true, .is_bound = !clock};
}

Exposure& Exposure::operator+=(const Exposure& other) {
  count += other.count;
  cycles = saturating_sum(cycles, other.cycles);
  steps += other.steps;
  return *this;
}

void Phases::note_work(bool is_first) { (is_first ? before_ : working_) += std::exchange(undecided_, {}); }

void WindowTally::add(const Step& step, bool is_work) {
  phases.add({.cycles = step.cycles, .steps = 1}, is_work);
  timer_reset |= step.timer_reset;
  cycles_unknown |= step.is_bound;
}

void WindowTally::conclude(ProfileEntry& entry) const {
  entry.timer_reset = timer_reset;
  if (!cycles_unknown && phases.total().steps != 0) entry.cycles = phases.total().cycles;
}

bool EventTally::add(std::uint32_t increase, const Step& step, bool is_work) {
  const bool hides_wrap = step.hides_wrap();
  const bool impossible = increase > step.longest().value;
  possibly_wrapped_ |= hides_wrap;
  overwritten_ |= impossible;
  phases_.add({.count = increase, .cycles = step.cycles, .steps = 1}, is_work);
  return !hides_wrap && !impossible;
}

std::optional<std::uint64_t> EventTally::running_count() const {
  if (possibly_wrapped_ || overwritten_) return std::nullopt;
  return phases_.total().count;
}

void EventTally::conclude(const WindowTally& window, EventCount& count) const {
  const Exposure seen = phases_.total();
  const Exposure whole = window.phases.total();
  const auto cycles = static_cast<double>(whole.cycles.value);
  if (whole.steps == 0) return withhold(count, Standing::not_measured, "the window has fewer than two readings");
  const bool throughout = seen.steps == whole.steps;
  count.coverage = throughout ? 1 : cycles > 0 ? static_cast<double>(seen.cycles.value) / cycles : 0;
  if (overwritten_) {
    return withhold(count, Standing::not_measured,
                    "the counter rose faster than the clock, so something else has reset or written it");
  }
  if (possibly_wrapped_) {
    withhold(count, Standing::possibly_wrapped,
             "two readings lie 2^32 cycles or more apart, so a counter can have wrapped unseen; measure with "
             "--duration or record, and an interval_us under 2 s");
    count.at_least = seen.count;
    return;
  }
  const bool missed_work = window.quiet_is_rest && window.phases.working().steps != 0 && phases_.working().steps == 0;
  if (seen.steps == 0 || missed_work) {
    return withhold(count, Standing::not_measured,
                    "the event had no turn on a counter while the array was at work; lower interval_us, or measure "
                    "for longer");
  }
  count.standing = throughout ? Standing::exact : Standing::estimated;
  count.value = seen.count;
  if (!throughout) {
    count.at_least = seen.count;
    count.value = static_cast<std::uint64_t>(std::round(std::min(estimate(phases_, window.phases), 0x1p63)));
  }
  if (cycles > 0 && !window.cycles_unknown) {
    count.percent = std::min(100 * static_cast<double>(*count.value) / cycles, 100.0);
  }
}

void withhold(EventCount& count, Standing standing, std::string_view detail) {
  count.standing = standing;
  count.value = count.at_least = std::nullopt;
  count.percent = std::nullopt;
  count.detail = detail;
}

}  // namespace aieutil::profile
