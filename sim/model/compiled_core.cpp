#include "sim/model/compiled_core.hpp"

#include <fmt/format.h>

#include "array/register_image.hpp"
#include "sim/model/archive.hpp"

namespace aieutil::sim {
namespace {

using scalar::StepKind;

/// On Phoenix each acquire and release stalls the core this long, even if it need not wait.
constexpr CycleNumber lock_cycles = 1;
constexpr unsigned locks_on_a_side = 16;

}  // namespace

CompiledCore::CompiledCore(Surroundings around, Tile tile, ActorId id)
    : around_(around),
      tile_(tile),
      id_(id),
      causes_(causes_of(around.array.generation(), Module::core)),
      unit_(around.array.index_of(Unit{tile, Module::core})),
      is_observed_(around.array.image().script->is_observed) {
  const EventTable& events = events_of(around.array.generation(), Module::core);
  signs_ = {.event0 = events.id_of("INSTR_EVENT_0"),
            .event1 = events.id_of("INSTR_EVENT_1"),
            .call = events.id_of("INSTR_CALL"),
            .acquire = events.id_of("INSTR_LOCK_ACQUIRE_REQ"),
            .release = events.id_of("INSTR_LOCK_RELEASE_REQ")};
  for (const KernelTime& time : around.array.image().script->kernel_times) {
    if (time.tile == tile) kernel_times_.push_back(time);
  }
}

void CompiledCore::memory_written(Offset offset, std::uint32_t value) {
  if (offset < program_memory) {
    data_[offset.value] = value;
    if (state_.phase != Phase::starting) scalar::Interpreter::write(state_.program, offset.value, value);
    return;
  }
  const std::size_t word = (offset.value - program_memory.value) / 4;
  if (word >= code_.size()) code_.resize(word + 1);
  code_[word] = value;
  interpreter_.reset();
}

void CompiledCore::control_written() {
  const std::uint32_t control = around_.array.read(tile_, core_registers_of(around_.array.generation()).control);
  is_enabled_ = CoreRegisters::enabled.is_set(control) && !CoreRegisters::reset.is_set(control);
  if (!CoreRegisters::reset.is_set(control)) return;
  state_ = {.acquires = state_.acquires, .releases = state_.releases, .calls = state_.calls};
  interpreter_.reset();
}

void CompiledCore::clear() {
  state_ = {};
  is_enabled_ = false;
  code_.clear();
  data_.clear();
  interpreter_.reset();
}

void CompiledCore::restored() {
  require_intact(scalar::is_intact(state_.program) && code_.size() <= program_memory_bytes / 4);
  require_intact(state_.phase != Phase::awaiting_lock || lock());
  control_written();
}

const scalar::Interpreter& CompiledCore::interpreter() {
  if (interpreter_) return *interpreter_;
  scalar::DataMemory memory{.words = data_};
  for (unsigned index = 0; index < around_.array.dma_at(tile_).descriptors; ++index) {
    const Descriptor buffer = around_.array.descriptor(tile_, index);
    if (buffer.valid) memory.buffers.push_back({static_cast<std::uint32_t>(buffer.byte_address), 4 * buffer.words});
  }
  return interpreter_.emplace(around_.array.generation(), code_, std::move(memory));
}

CycleNumber CompiledCore::advance() {
  const CycleNumber cycle = around_.array.now + 1;
  if (is_enabled_ && state_.busy_until <= cycle) {
    switch (state_.phase) {
      case Phase::in_kernel:
        raise({causes_.returned, state_.step.effects.event1 ? signs_.event1 : event_none});
        [[fallthrough]];
      case Phase::starting:
      case Phase::stalled: fetch(0); break;
      case Phase::computing: perform(); break;
      case Phase::awaiting_lock: acquire(); break;
      case Phase::done:
      case Phase::lost: break;
    }
  }
  show();
  return is_enabled_ && state_.busy_until > cycle ? state_.busy_until : never;
}

void CompiledCore::enter(Phase phase, CycleNumber cycles) {
  state_.phase = phase;
  state_.busy_until = cycles == 0 ? 0 : around_.array.now + 1 + cycles;
}

void CompiledCore::fetch(CycleNumber stall) {
  if (code_.empty()) return give_up("it is enabled without a program");
  // One step can take long, and many cores may begin one in the same cycle.
  if (around_.array.is_out_of_work()) return enter(Phase::lost, 0);
  state_.step = interpreter().next(state_.program);
  ++state_.steps;
  around_.array.work += state_.step.bundles / bundles_per_work;
  if (state_.step.effects != scalar::Effects{}) note_effects();
  enter(Phase::computing, stall + std::max(state_.step.bundles, 1U));
}

void CompiledCore::note_effects() {
  const scalar::Effects& effects = state_.step.effects;
  const auto doubt = [this](bool applies, Doubt::Kind kind, std::string_view reason) {
    if (applies) around_.array.remarks.doubt(kind, tile_, reason);
  };
  doubt(effects.reads_cascade || effects.writes_cascade, Doubt::Kind::cascade, "the core uses the cascade");
  doubt(effects.reads_stream || effects.writes_stream, Doubt::Kind::core_stream, "the core uses a stream itself");
  doubt(effects.writes_registers, Doubt::Kind::bus_write, "the core writes registers");
  state_.met_unseen_code |= effects.unseen_code;
}

void CompiledCore::give_up(const std::string& reason) {
  around_.array.remarks.doubt(Doubt::Kind::core_program, tile_, reason);
  enter(Phase::lost, 0);
}

std::optional<scalar::TileLock> CompiledCore::lock() const {
  const std::optional<scalar::TileLock> lock = scalar::lock_of(tile_, state_.step.lock);
  return lock && around_.array.geometry().contains(Unit{lock->tile, Module::core}) ? lock : std::nullopt;
}

void CompiledCore::perform() {
  const scalar::Step& step = state_.step;
  const bool uses_lock = step.kind == StepKind::acquire || step.kind == StepKind::release;
  if (uses_lock && (!lock() || step.value < -64 || step.value > 63)) {
    return give_up(fmt::format("the core asks for a lock or a value that does not exist, at {:#x}", step.pc));
  }
  if (uses_lock && std::exchange(state_.met_unseen_code, false)) {
    around_.array.remarks.doubt(Doubt::Kind::unseen_code, tile_, "the core calls code that cannot all be followed");
  }
  if (uses_lock) callees_before_lock_ = callees_.size();
  switch (step.kind) {
    case StepKind::acquire:
      raise({signs_.acquire});
      enter(Phase::awaiting_lock, 0);
      return acquire();
    case StepKind::release:
      raise({signs_.release});
      around_.locks.release(lock()->tile, {.lock = lock()->lock, .value = static_cast<std::int8_t>(step.value)});
      ++state_.releases;
      return stall(lock_cycles);
    case StepKind::kernel: return enter_kernel();
    case StepKind::mark: raise({step.value == 0 ? signs_.event0 : signs_.event1}); return fetch(0);
    case StepKind::done: return enter(Phase::done, 0);
    case StepKind::gave_up: return give_up(fmt::format("the core {} at {:#x}", name_of(step.obstacle), step.pc));
  }
}

void CompiledCore::acquire() {
  const scalar::TileLock wanted = *lock();
  const LockStep step{.lock = wanted.lock, .value = static_cast<std::int8_t>(state_.step.value)};
  if (!around_.locks.acquire(wanted.tile, step, id_)) return;
  ++state_.acquires;
  stall(around_.locks.was_just_filled(wanted.tile, wanted.lock) ? fill_lag : lock_cycles);
}

void CompiledCore::stall(CycleNumber cycles) { is_observed_ ? enter(Phase::stalled, cycles) : fetch(cycles); }

void CompiledCore::enter_kernel() {
  const auto time = std::ranges::find(kernel_times_, state_.step.callee, &KernelTime::address);
  const Cycles cycles = time == kernel_times_.end() ? token_kernel_cycles : time->cycles;
  ++state_.calls;
  const Callee callee{state_.step.callee, state_.step.effects.event0 && state_.step.effects.event1};
  const bool is_new = std::ranges::find(callees_, callee) == callees_.end();
  if (is_new && state_.acquires + state_.releases > 0) callees_.push_back(callee);
  raise({signs_.call, state_.step.effects.event0 ? signs_.event0 : event_none});
  is_observed_ ? enter(Phase::in_kernel, cycles.value) : fetch(cycles.value);
}

void CompiledCore::raise(const EventSet& events) {
  if (is_observed_) around_.network.pulse(unit_, events);
}

void CompiledCore::show() {
  if (!is_observed_) return;
  const bool runs = is_enabled_ && state_.phase != Phase::done;
  const bool stalls = runs && (state_.phase == Phase::awaiting_lock || state_.phase == Phase::stalled);
  EventNetwork& network = around_.network;
  network.set_levels(unit_, {causes_.active, causes_.disabled, causes_.lock_stall},
                     {runs ? causes_.active : causes_.disabled, stalls ? causes_.lock_stall : event_none});
  if (network.unit(unit_).set_pc(state_.phase == Phase::in_kernel ? state_.step.callee : state_.step.pc)) {
    network.wake(unit_);
  }
}

CoreActivity CompiledCore::activity() const {
  if (!is_enabled_) return CoreActivity::disabled;
  switch (state_.phase) {
    case Phase::awaiting_lock: return CoreActivity::awaiting_lock;
    case Phase::done: return CoreActivity::done;
    case Phase::lost: return CoreActivity::lost;
    default: return CoreActivity::running;
  }
}

std::uint32_t CompiledCore::status_register() const {
  if (state_.phase == Phase::done) return CoreRegisters::done.mask();
  const std::uint32_t control = around_.array.read(tile_, core_registers_of(around_.array.generation()).control);
  if (!is_enabled_) return CoreRegisters::reset.put(code_.empty() || CoreRegisters::reset.is_set(control));
  const bool stalls = state_.phase == Phase::awaiting_lock || state_.phase == Phase::stalled;
  const unsigned side = state_.step.lock / locks_on_a_side % all_sides.size();
  return CoreRegisters::enabled.mask() | CoreRegisters::lock_stall.put(stalls ? 1U << side : 0);
}

std::uint32_t CompiledCore::program_counter() const {
  if (state_.phase != Phase::in_kernel) return state_.step.pc;
  return busy_program_counter(state_.step.callee, state_.busy_until - around_.array.now);
}

void CompiledCore::compare(const State& earlier, Period& period) const {
  period.require(state_.phase == earlier.phase && state_.program.pc == earlier.program.pc &&
                 state_.step == earlier.step);
  // Chess takes every lock in one helper, so only the caller tells where the core is.
  period.require(state_.program.registers[scalar::reg::lr] == earlier.program.registers[scalar::reg::lr]);
  if (is_enabled_) period.awaits(earlier.busy_until, state_.busy_until);
}

void CompiledCore::prove(const State& earlier, Period& period, scalar::Effort& effort) {
  if (state_.steps == earlier.steps) return;
  period.limit(interpreter().repeats(earlier.program, state_.program, state_.steps - earlier.steps, &effort));
}

void CompiledCore::skip(const State& earlier, const Period& period) {
  if (state_.steps != earlier.steps) {
    interpreter().skip(earlier.program, state_.program, state_.steps - earlier.steps, period.repeats());
  }
  period.postpone(earlier.busy_until, state_.busy_until);
  period.extend(earlier.steps, state_.steps);
  period.extend(earlier.acquires, state_.acquires);
  period.extend(earlier.releases, state_.releases);
  period.extend(earlier.calls, state_.calls);
}

}  // namespace aieutil::sim
