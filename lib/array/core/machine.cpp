#include "array/core/machine.hpp"

#include <algorithm>
#include <utility>

namespace aieutil::scalar {
namespace {

constexpr unsigned address_bits = 20;
constexpr std::uint32_t most_bundles_in_a_routine = 400;
constexpr std::uint8_t late_store_bundles = 7;

Value inverted(Value a) { return a.known ? known(~a.bits, 0 - a.slope) : Value{}; }

}  // namespace

Step Machine::next(std::uint32_t most_bundles) {
  step_ = {};
  while (!state_.done) {
    if (state_.calling && state_.delay_slots == 0) {
      state_.calling = false;
      const Callee& callee = program_.callee_at(state_.pc);
      if (!callee.must_follow) {
        skip_call(callee);
        return step_;
      }
    }
    if (run_bundle()) return step_;
    if (step_.bundles < most_bundles) continue;
    step_.kind = StepKind::gave_up;
    step_.obstacle = Obstacle::endless;
    return step_;
  }
  step_.pc = state_.pc;
  return step_;
}

bool Machine::run_bundle() {
  const Bundle bundle = program_.bundle_at(state_.pc);
  const std::size_t pending_before = state_.pending.size();
  step_.pc = state_.pc;
  if (bundle.bytes == 0) step_.obstacle = Obstacle::undecodable;
  Outcome outcome;
  for (const Operation& operation : program_.operations(bundle)) execute(operation, outcome);
  if (outcome.calls) {
    std::uint32_t back = state_.pc;
    for (int n = 0; n <= delay_slots; ++n) back += program_.bundle_at(back).bytes;
    write(reg::lr, known(back), outcome.link_latency);
  }
  const Value& loop_end = state_.registers[reg::le];
  std::optional<std::uint32_t> loop_start;
  if (loop_end.known && arithmetic_.fixed(loop_end) == state_.pc) loop_start = close_loop();
  if (step_.obstacle != Obstacle::none) {
    state_.pending.resize(pending_before);
    step_.kind = StepKind::gave_up;
    return true;
  }
  ++step_.bundles;
  if (!state_.pending.empty()) land_results();
  if (state_.done) return true;
  state_.pc = loop_start.value_or(state_.pc + bundle.bytes);
  if (state_.delay_slots > 0 && --state_.delay_slots == 0) state_.pc = std::exchange(state_.target, 0);
  if (outcome.jumps) {
    state_.delay_slots = delay_slots;
    state_.target = outcome.target;
    state_.calling = outcome.calls;
  }
  return outcome.is_step;
}

void Machine::execute(const Operation& operation, Outcome& outcome) {
  switch (operation.action) {
    case Action::move: return write(operation.d, read(operation.a), operation.latency);
    case Action::add_plain: return write(operation.d, plus(read(operation.a), read(operation.b)));
    case Action::forget: return write(operation.d, {}, operation.latency);
    case Action::blur: return state_.pending.push_back({Pending::blur, operation.latency, operation.d});
    case Action::load:
    case Action::load_signed: {
      Value value = memory_.load(address_of(operation), operation.bytes);
      if (operation.action == Action::load_signed) {
        value = arithmetic_.compute(Action::extend_signed, value, known(0), {}, operation.bytes);
      }
      return write(operation.d, value, operation.latency);
    }
    case Action::store:
      if (!operation.late) return memory_.store(address_of(operation), operation.bytes, read(operation.a));
      return state_.pending.push_back({operation.bytes == 1 ? Pending::store_byte : Pending::store_half,
                                       late_store_bundles, operation.a.reg, address_of(operation)});
    case Action::jump:
    case Action::jump_zero:
    case Action::jump_nonzero:
    case Action::jump_decrement:
    case Action::call:
    case Action::leave: return jump(operation, outcome);
    case Action::acquire:
    case Action::release: return use_lock(operation, outcome);
    case Action::event:
      if (operation.a.constant > 1) return;
      step_.kind = StepKind::mark;
      step_.value = static_cast<std::int32_t>(operation.a.constant);
      outcome.is_step = true;
      return;
    case Action::done: state_.done = true; return;
    case Action::stream_read:
    case Action::stream_write:
    case Action::cascade_read:
    case Action::cascade_write:
    case Action::bus_read:
    case Action::bus_write: return note_effects(operation.action, step_.effects);
    default: return calculate(operation);
  }
}

void Machine::calculate(const Operation& operation) {
  const Action action = operation.action;
  const Value a = read(operation.a);
  const Value b = read(operation.b);
  const Value c = read(operation.c);
  if (action >= Action::add && action <= Action::sub_carry) {
    const bool subtracts = action == Action::sub || action == Action::sub_carry;
    const bool carries = action == Action::add_carry || action == Action::sub_carry;
    const Arithmetic::Sum sum = arithmetic_.add(a, subtracts ? inverted(b) : b,
                                                carries ? state_.registers[reg::carry] : known(subtracts ? 1 : 0));
    write(operation.d, sum.value);
    write(reg::carry, sum.carry);
  } else if (action == Action::divide_step) {
    const bool constant = a.known && b.known && c.known && (a.slope | b.slope | c.slope) == 0;
    const std::uint32_t rest = 2 * a.bits + (c.bits >> 31);
    const std::uint32_t digit = rest >= b.bits ? 1 : 0;
    write(operation.d, constant ? known(rest - digit * b.bits) : Value{});
    write(operation.c.reg, constant ? known(2 * c.bits + digit) : Value{});
  } else if (action == Action::mul_add || action == Action::mul_sub) {
    state_.pending.push_back({Pending::add, operation.latency, operation.d, arithmetic_.compute(action, a, b, c, 0)});
  } else {
    write(operation.d, arithmetic_.compute(action, a, b, c, operation.bytes), operation.latency);
  }
}

void Machine::jump(const Operation& operation, Outcome& outcome) {
  const Action action = operation.action;
  if (action == Action::jump_zero || action == Action::jump_nonzero || action == Action::jump_decrement) {
    const Value condition = read(operation.a);
    if (!condition.known && !condition.never_zero) {
      step_.obstacle = Obstacle::branch;
      return;
    }
    if (action == Action::jump_decrement) write(operation.d, plus(condition, known(~0U)));
    if (arithmetic_.is_zero(condition) != (action == Action::jump_zero)) return;
  }
  const Value target = read(operation.b);
  if (!target.known) step_.obstacle = Obstacle::target;
  outcome.jumps = true;
  outcome.calls = action == Action::call;
  outcome.target = arithmetic_.fixed(target);
  if (outcome.calls) outcome.link_latency = operation.latency;
}

void Machine::use_lock(const Operation& operation, Outcome& outcome) {
  constexpr std::uint32_t lock_ids = 64;
  const Value id = read(operation.a);
  const Value value = read(operation.b);
  const Value condition = read(operation.c);
  if (condition.known && arithmetic_.is_zero(condition)) return;
  if (!condition.known || !id.known || !value.known || id.bits >= lock_ids) {
    step_.obstacle = Obstacle::lock;
    return;
  }
  step_.kind = operation.action == Action::acquire ? StepKind::acquire : StepKind::release;
  step_.lock = static_cast<std::uint8_t>(arithmetic_.fixed(id));
  step_.value = static_cast<std::int32_t>(arithmetic_.fixed(value));
  outcome.is_step = true;
}

std::optional<std::uint32_t> Machine::close_loop() {
  const Value count = state_.registers[reg::lc];
  const Value start = state_.registers[reg::ls];
  if (count.known && arithmetic_.is_zero(count)) return std::nullopt;
  if (!count.known || !start.known) {
    step_.obstacle = Obstacle::branch;
    return std::nullopt;
  }
  const Value left = plus(count, known(~0U));
  write(reg::lc, left);
  if (arithmetic_.is_zero(left)) return std::nullopt;
  return arithmetic_.fixed(start);
}

void Machine::skip_call(const Callee& callee) {
  const bool is_routine = callee.only_scalar && !callee.stores;
  const std::array<Value, 2> results = is_routine ? results_of_call() : std::array<Value, 2>{};
  while (!state_.pending.empty()) land_results();
  for (unsigned n = 0; callee.stores && n < 8; ++n) {
    if ((callee.pointer_arguments >> n & 1) != 0)
      memory_.lend(state_.registers[reg::p0 + n], state_.registers[reg::sp]);
  }
  step_.kind = StepKind::kernel;
  step_.callee = state_.pc;
  step_.effects |= callee.effects;
  step_.pc = state_.pc = state_.registers[reg::lr].bits;
  for (std::uint8_t number = 0; number < reg::count; ++number) {
    if (!program_.survives_calls(number)) state_.registers[number] = {};
  }
  std::ranges::copy(results, state_.registers.begin());
}

/// Loop bounds and buffer indices come from library routines such as division, so those are tried on a copy.
std::array<Value, 2> Machine::results_of_call() const {
  State copy = state_;
  const auto varies = [](const Value& value) { return value.slope != 0; };
  for (Value& value : copy.registers) value = varies(value) ? Value{} : value;
  for (Pending& result : copy.pending) result.value = varies(result.value) ? Value{} : result.value;
  for (Word& word : copy.memory) word = word.slope != 0 ? Word{.offset = word.offset} : word;
  const std::uint32_t back = state_.registers[reg::lr].bits;
  Machine trial(program_, copy);
  while (copy.pc != back) {
    if (trial.run_bundle() || trial.step_.bundles > most_bundles_in_a_routine) return {};
  }
  while (!copy.pending.empty()) trial.land_results();
  return {copy.registers[0], copy.registers[1]};
}

void Machine::land_results() {
  std::size_t kept = 0;
  for (Pending& result : state_.pending) {
    Value& destination = state_.registers[result.reg];
    if (result.kind == Pending::blur) destination = {};
    if (--result.bundles > 0) {
      state_.pending[kept++] = result;
    } else if (result.kind == Pending::set) {
      destination = result.value;
    } else if (result.kind == Pending::add) {
      destination = plus(destination, result.value);
    } else if (result.kind != Pending::blur) {
      memory_.store(result.value, result.kind == Pending::store_byte ? 1 : 2, destination);
    }
  }
  state_.pending.resize(kept);
}

Value Machine::address_of(const Operation& operation) {
  return arithmetic_.truncated(plus(read(operation.b), read(operation.c)), address_bits);
}

void Machine::write(std::uint8_t number, Value value, std::uint8_t latency) {
  if (number == reg::other) return;
  if (number >= reg::p0 && number != reg::lc)
    value = arithmetic_.truncated(value, number == reg::carry ? 1 : address_bits);
  state_.pending.push_back({Pending::set, latency, number, value});
}

}  // namespace aieutil::scalar
