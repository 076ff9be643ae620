#include "sim/model/core.hpp"

#include <aieutil/stamp_buffer.hpp>

#include "sim/model/event_network.hpp"

namespace aieutil::sim {
namespace {

struct StallSigns {
  Field status;
  EventId Causes::*event = nullptr;
};
// By `Stall`.
constexpr std::array<StallSigns, 7> stall_signs{{
    {},
    {.status = CoreRegisters::memory_stall, .event = &Causes::memory_stall},
    {.status = CoreRegisters::lock_stall, .event = &Causes::lock_stall},
    {.status = CoreRegisters::stream_in_stall, .event = &Causes::stream_stall},
    {.status = CoreRegisters::stream_out_stall, .event = &Causes::stream_stall},
    {.status = CoreRegisters::cascade_in_stall, .event = &Causes::cascade_stall},
    {.status = CoreRegisters::cascade_out_stall, .event = &Causes::cascade_stall},
}};

const StallSigns& signs_of(Stall stall) { return stall_signs.at(static_cast<std::size_t>(stall)); }

}  // namespace

Core::Core(Surroundings around, const Program& program, ActorId id)
    : around_(around),
      program_(program),
      id_(id),
      causes_(causes_of(around.array.generation(), Module::core)),
      core_unit_(around.array.index_of(Unit{program.tile, Module::core})),
      memory_unit_(around.array.index_of(Unit{program.tile, Module::memory})),
      levels_{causes_.active,     causes_.disabled,     causes_.memory_stall,
              causes_.lock_stall, causes_.stream_stall, causes_.cascade_stall} {
  for (const Step& step : program.steps) {
    EventSet& events = step_events_.emplace_back();
    for (const EventId event : step.events) events.insert(event);
    levels_ |= events;
  }
}

CycleNumber Core::advance() {
  while (!is_done()) {
    if (!perform()) return state_.busy_until > around_.array.now ? state_.busy_until : never;
    state_.begun = false;
    if (++state_.step < program_.steps.size()) continue;
    state_.step = 0;
    ++state_.iteration;
  }
  show({causes_.disabled}, Stall::none, program_counter());
  return never;
}

bool Core::perform() {
  const CycleNumber cycle = around_.array.now + 1;
  const bool first_try = !std::exchange(state_.begun, true);
  const EventSet& events = step_events_[state_.step];
  switch (step().action) {
    case Action::spend:
      if (!first_try) return cycle >= state_.busy_until;
      state_.busy_until = cycle + step().cycles.value;
      show(events | EventSet{causes_.active}, step().stall, step().pc);
      return false;
    case Action::acquire: return acquire(first_try);
    case Action::release: release(); break;
    case Action::stamp: stamp(); break;
  }
  return true;
}

bool Core::acquire(bool first_try) {
  const CycleNumber cycle = around_.array.now + 1;
  const Tile tile = step().buffers.tile;
  if (first_try) {
    state_.busy_until = 0;
    if (step_events_[state_.step].any()) around_.network.pulse(core_unit_, step_events_[state_.step]);
  }
  if (state_.busy_until < cycle && around_.locks.acquire(tile, lock_step(), id_)) {
    state_.busy_until = cycle + (around_.locks.was_just_filled(tile, lock_step().lock) ? fill_lag : 0);
  }
  if (state_.busy_until == cycle) return true;
  show({causes_.active}, step().stall, step().pc);
  return false;
}

unsigned Core::slot() const {
  const Rotation& buffers = step().buffers;
  return static_cast<unsigned>((buffers.first_slot + state_.iteration) % buffers.depth);
}

LockStep Core::lock_step() const {
  LockStep lock = step().lock;
  if (step().buffers.lock_per_slot) lock.lock = static_cast<std::uint8_t>(lock.lock + slot());
  return lock;
}

void Core::release() {
  const Rotation& buffers = step().buffers;
  around_.locks.release(buffers.tile, lock_step());
  raise_watchpoints(around_.array, around_.network,
                    {.tile = buffers.tile,
                     .address = buffers.address + std::uint64_t{buffers.bytes} * slot(),
                     .bytes = buffers.bytes,
                     .writes = buffers.written,
                     .core_side = static_cast<Side>((step().stall_bit + 2) % all_sides.size())});
}

void Core::stamp() {
  SparseMemory& memory = around_.array.tile_memory;
  const std::uint64_t address = around_.array.address_of(tile(), program_.stamp_buffer);
  auto header = memory.load<stamps::Header>(address);
  // The kernels' own `append` works on a window of the buffer: its next record, if there is room for one.
  stamps::Header window{.capacity = header.count < header.capacity ? 1U : 0U, .dropped = header.dropped};
  stamps::Record record{};
  stamps::append(&window, &record, step().stamp_id, around_.network.unit(core_unit_).timer().value, step().pc);
  if (window.count == 1) memory.store(address + sizeof header + sizeof record * header.count++, record);
  header.dropped = window.dropped;
  memory.store(address, header);
}

void Core::show(const EventSet& events, Stall stall, std::uint32_t pc) {
  EventNetwork& network = around_.network;
  network.set_levels(core_unit_, levels_,
                     stall == Stall::none ? events : events | EventSet{causes_.*signs_of(stall).event});
  if (network.unit(core_unit_).set_pc(pc)) network.wake(core_unit_);
  const EventSet conflict{causes_of(around_.array.generation(), Module::memory).first_bank_conflict};
  network.set_levels(memory_unit_, conflict, stall == Stall::memory ? conflict : EventSet{});
}

std::uint32_t Core::status_register() const {
  if (is_done()) return CoreRegisters::done.mask();
  const Field stall = state_.begun ? signs_of(step().stall).status : Field{};
  return CoreRegisters::enabled.mask() | stall.put(1U << step().stall_bit);
}

std::uint32_t Core::program_counter() const {
  if (is_done()) return program_.steps.back().pc + 16;
  if (!state_.begun) return 0;
  if (step().action != Action::spend || step().stall != Stall::none) return step().pc;
  const std::uint64_t spent = around_.array.now - (state_.busy_until - step().cycles.value);
  return busy_program_counter(step().pc, spent);
}

}  // namespace aieutil::sim
