// Proves that a period of a core's program repeats. What differs between its two ends is taken to grow by that much in
// every period. The period is then executed once with those slopes, which shows for how long every branch and lock
// stays the same, and whether each value really ends one slope further on.

#include <algorithm>

#include "array/core/interpreter.hpp"
#include "array/core/machine.hpp"
#include "base/error.hpp"

namespace aieutil::scalar {
namespace {

constexpr std::uint8_t all_bytes = 0xF;

bool same_shape(const State& a, const State& b) {
  const auto same_result = [](const Pending& x, const Pending& y) {
    return x.kind == y.kind && x.bundles == y.bundles && x.reg == y.reg;
  };
  return a.pc == b.pc && a.delay_slots == b.delay_slots && a.target == b.target && a.calling == b.calling &&
         a.done == b.done && std::ranges::equal(a.pending, b.pending, same_result);
}

/// A word that is known in part has no slope; it is compared as a whole.
Value value_of(const Word& word) { return word.known_bytes == all_bytes ? known(word.bits, word.slope) : Value{}; }

Word word_in(const State& state, std::uint32_t offset) {
  const auto found = std::ranges::lower_bound(state.memory, offset, {}, &Word::offset);
  return found != state.memory.end() && found->offset == offset ? *found : Word{.offset = offset};
}

/// Replaces each value of `state` by what `combine` makes of it and of its counterpart, which has the same shape.
void combine_values(State& state, const State& other, Value (*combine)(Value, Value)) {
  for (std::size_t n = 0; n < reg::count; ++n) state.registers[n] = combine(state.registers[n], other.registers[n]);
  for (std::size_t n = 0; n < state.pending.size(); ++n) {
    state.pending[n].value = combine(state.pending[n].value, other.pending[n].value);
  }
  for (Word& word : state.memory) {
    const Word counterpart = word_in(other, word.offset);
    if (word.known_bytes != all_bytes && word == counterpart) continue;
    const Value value = combine(value_of(word), value_of(counterpart));
    word = {word.offset, value.known ? all_bytes : std::uint8_t{0}, word.from_outside, value.bits, value.slope};
  }
}

Value with_slope(Value now, Value earlier) {
  return now.known && earlier.known ? known(earlier.bits, now.bits - earlier.bits) : Value{};
}

Value if_confirmed(Value start, Value end) {
  return end == known(start.bits + start.slope, start.slope) && start.known ? start : Value{};
}

/// The state at the start of a period, without slopes.
State at_period(State state, std::uint64_t period) {
  const auto move_on = [period](std::uint32_t& bits, std::uint32_t& slope) {
    bits += static_cast<std::uint32_t>(slope * period);
    slope = 0;
  };
  for (Value& value : state.registers) move_on(value.bits, value.slope);
  for (Pending& result : state.pending) move_on(result.value.bits, result.value.slope);
  for (Word& word : state.memory) move_on(word.bits, word.slope);
  return state;
}

/// The horizon of the steps, or 0 if they come to an end or are not worth the effort.
std::uint64_t run_steps(Program& program, State& state, std::uint64_t steps, Effort& effort) {
  Machine machine(program, state);
  for (; steps > 0; --steps) {
    const Step step = machine.next();
    effort.bundles_left -= std::min<std::uint64_t>(effort.bundles_left, step.bundles);
    if (step.kind == StepKind::gave_up || step.kind == StepKind::done || effort.bundles_left == 0 ||
        machine.horizon() <= effort.fewest_repeats)
      return 0;
  }
  return machine.horizon();
}

struct Proof {
  State start;  ///< `earlier`, with slopes.
  std::uint64_t repeats = 0;
};

Proof prove(Program& program, const State& earlier, const State& now, std::uint64_t steps, Effort& effort) {
  constexpr int most_tries = 4;
  if (!same_shape(earlier, now) || steps == 0) return {};
  State start = now;
  combine_values(start, earlier, with_slope);
  // Values that are no straight line become unknown. That is harmless if each period computes them afresh.
  bool weakened = at_period(start, 0) != earlier;
  for (int tries = 0; tries < most_tries; ++tries) {
    State end = start;
    const std::uint64_t horizon = run_steps(program, end, steps, effort);
    if (horizon == 0 || !same_shape(start, end)) return {};
    State confirmed = start;
    combine_values(confirmed, end, if_confirmed);
    if (confirmed == start) {
      State replayed = at_period(start, 0);
      if (weakened && (run_steps(program, replayed, steps, effort) == 0 || replayed != now)) return {};
      return {std::move(start), horizon - 1};
    }
    start = std::move(confirmed);
    weakened = true;
  }
  return {};
}

}  // namespace

std::uint64_t Interpreter::repeats(const State& earlier, const State& now, std::uint64_t steps, Effort* effort) const {
  if (earlier == now) return Arithmetic{}.horizon();
  Effort any;
  return prove(*program_, earlier, now, steps, effort != nullptr ? *effort : any).repeats;
}

void Interpreter::skip(const State& earlier, State& now, std::uint64_t steps, std::uint64_t periods) const {
  if (periods == 0 || earlier == now) return;
  Effort any;
  const Proof proof = prove(*program_, earlier, now, steps, any);
  if (periods > proof.repeats) throw Error("a core cannot skip {} periods, only {}", periods, proof.repeats);
  // The last period is executed, which brings back what the proof had to forget.
  now = at_period(proof.start, periods);
  run_steps(*program_, now, steps, any);
}

}  // namespace aieutil::scalar
