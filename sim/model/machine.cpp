#include "sim/model/machine.hpp"

#include "array/register_image.hpp"

#include <algorithm>

namespace aieutil::sim {
namespace {

constexpr std::uint32_t switch_register_bytes = 0x1000;

}  // namespace

Machine::Machine(Image image)
    : image_(std::move(image)),
      array_(image_),
      network_(array_),
      dataflow_(array_, network_),
      transport_(array_, network_, dataflow_),
      periods_(array_, dataflow_) {
  if (image_.script) sequencer_.emplace(*this);
}

std::unique_ptr<Machine> Machine::load(Binary binary) {
  auto machine = std::make_unique<Machine>(std::move(binary.image));
  for (const LoadWrite& write : binary.writes) machine->mask_write(write.tile, write.offset, write.mask, write.value);
  if (machine->sequencer_) machine->sequencer_->configure();
  for (const LockValue& lock : binary.locks) machine->dataflow_.locks().set(lock.tile, lock.lock, lock.value);
  for (const Fault& fault : machine->image_.faults) {
    if (fault.cycle > Cycles{0}) break;
    machine->raise(fault);
    ++machine->next_fault_;
  }
  return machine;
}

std::unique_ptr<Machine> Machine::restore(StateReader& reader) {
  auto image = reader.get<Image>();
  image.check();
  auto machine = std::make_unique<Machine>(std::move(image));
  reader.get(*machine);

  const Geometry& geometry = machine->image_.geometry;
  require_intact(machine->array_.now <= last_cycle && machine->next_fault_ <= machine->image_.faults.size());
  for (const Fault& error : machine->errors_) require_intact(geometry.contains(error.unit));
  for (const UnitIndex index : machine->network_.indices()) {
    const EventUnit& unit = machine->network_.unit(index);
    require_intact(!machine->array_.has_clock(unit.unit().tile) || unit.is_sound());
  }
  require_intact(!machine->sequencer_ || machine->sequencer_->is_sound());
  machine->dataflow_.restored();
  machine->transport_.restored();
  return machine;
}

void Machine::save(StateWriter& writer) {
  dataflow_.catch_up();
  for (const UnitIndex index : network_.indices()) network_.unit(index).settle_state();
  writer.put(image_);
  saved(*this, writer);
}

void Machine::rewire() {
  if (std::exchange(wired_, true)) return;
  network_.rewire();
  PortTaps::show_all_idle(array_, network_);
  dataflow_.rewire();
  transport_.rewire();
  periods_.forget();
  is_measured_ = sequencer_ && std::ranges::any_of(network_.indices(), [this](UnitIndex index) {
                   EventUnit& unit = network_.unit(index);
                   return array_.has_clock(unit.unit().tile) && unit.settings().heard.any();
                 });
}

bool Machine::play_instructions() {
  const bool at_rest = dataflow_.next_cycle() == never || periods_.is_endless();
  if (at_rest && state() == RunState::running && dataflow_.locks().let_one_go_ahead()) {
    if (periods_.is_endless()) periods_.forget();
    return true;
  }
  if (!sequencer_->advance(at_rest)) return false;
  if (state() == RunState::running) {
    periods_.forget();
  } else {
    transport_.flush();
  }
  return true;
}

void Machine::allow_room(std::uint32_t words) {
  rewire();
  dataflow_.allow_room(words);
  sequencer_->look_again();
}

void Machine::clear_dataflow() {
  for (const Tile tile : array_.running_tiles()) {
    array_.reset(tile, [&](Offset offset) { return concerns_dataflow(tile, offset); });
  }
  dataflow_.clear();
  transport_.forget_routes();
  wired_ = false;
}

void Machine::run(CycleNumber limit, Until until) {
  while (array_.now < limit && !array_.is_out_of_work() && (until == Until::limit || state() == RunState::running)) {
    if (until == Until::limit_or_last_word && !sequencer_ && dataflow_.is_complete()) break;
    rewire();
    if (sequencer_ && play_instructions()) continue;
    const std::span<const Fault> faults = pending_faults();
    const CycleNumber next = std::min({dataflow_.next_cycle(), transport_.next_cycle(), network_.next_cycle(),
                                       faults.empty() ? never : faults.front().cycle.value});
    if (next > limit) {
      array_.now = limit;
    } else {
      array_.now = std::max(array_.now + 1, next) - 1;
      const bool flows = dataflow_.next_cycle() <= array_.now + 1;
      run_cycle();
      if (sequencer_ && flows && skips_periods_ && !is_measured_ && !sequencer_->is_pausing()) periods_.look(limit);
    }
  }
}

void Machine::run_cycle() {
  const CycleNumber cycle = array_.now + 1;
  for (; !pending_faults().empty() && pending_faults().front().cycle.value <= cycle; ++next_fault_) {
    const Fault& fault = errors_.emplace_back(pending_faults().front());
    if (array_.has_clock(fault.unit.tile)) network_.pulse(array_.index_of(fault.unit), {fault.event});
  }
  const bool was_running = state() == RunState::running;
  dataflow_.run_cycle();
  transport_.run_cycle();
  network_.run_cycle();
  array_.now = cycle;
  transport_.collect();
  // On a board the last packets arrive long before a program can look. Here no time passes unless it is asked for.
  if (was_running && state() != RunState::running) transport_.flush();
}

bool Machine::is_data_memory(Tile tile, Offset offset) const {
  return offset.value < image_.geometry.data_memory_bytes(image_.geometry.kind_of(tile));
}

bool Machine::is_program_memory(Tile tile, Offset offset) const {
  return sequencer_ && image_.geometry.kind_of(tile) == TileKind::core &&
         offset.value - program_memory.value < program_memory_bytes;
}

bool Machine::is_dma_register(Tile tile, Offset offset) const {
  if (!array_.has_dma(tile)) return false;
  const DmaRegisters& dma = array_.dma_at(tile);
  return (offset >= dma.descriptor(0, 0) && offset < dma.descriptor(dma.descriptors, 0)) ||
         (offset >= dma.control({DmaDirection::s2mm}) && offset < dma.control({DmaDirection::mm2s, dma.channels})) ||
         (offset >= dma.lock_value(0).offset && offset < dma.lock_value(dma.locks).offset);
}

bool Machine::concerns_dataflow(Tile tile, Offset offset) const {
  const bool is_core = image_.geometry.kind_of(tile) == TileKind::core;
  return is_data_memory(tile, offset) || is_program_memory(tile, offset) || is_dma_register(tile, offset) ||
         (concerns_routes(tile, offset) && offset < array_.switch_at(tile).selected_index(0).offset) ||
         (is_core && offset == core_registers_of(array_.generation()).control) ||
         (tile.row.value == 0 && offset == interface_multiplexer(array_.generation(), {DmaDirection::mm2s}).offset);
}

std::uint32_t Machine::read(Tile tile, Offset offset) {
  if (is_data_memory(tile, offset)) return array_.tile_memory.load<std::uint32_t>(array_.address_of(tile, offset));
  for (const Module module : modules_of(image_.geometry.kind_of(tile))) {
    if (const auto value = network_.unit(array_.index_of(Unit{tile, module})).read(offset)) return *value;
  }
  const std::optional<std::uint32_t> value = dataflow_.read(tile, offset);
  return value ? *value : array_.read(tile, offset);
}

void Machine::mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) {
  write(tile, offset, mask == UINT32_MAX ? value : (read(tile, offset) & ~mask) | (value & mask));
}

void Machine::write(Tile tile, Offset offset, std::uint32_t value) {
  if (is_data_memory(tile, offset) || is_program_memory(tile, offset)) {
    if (is_data_memory(tile, offset)) array_.tile_memory.store(array_.address_of(tile, offset), value);
    periods_.forget();
    return dataflow_.memory_written(tile, offset, value);
  }
  // An instruction stream writes these by the thousand, and nothing has to be worked out anew for them.
  if (sequencer_ && is_dma_register(tile, offset)) {
    array_.write(tile, offset, value);
    periods_.forget();
    if (dataflow_.written(tile, offset, value)) transport_.flush();
    return;
  }
  wired_ = false;
  const std::span<const Module> modules = modules_of(image_.geometry.kind_of(tile));
  for (const Module module : modules) {
    if (act_on_write({tile, module}, offset, value)) return;
    network_.unit(array_.index_of(Unit{tile, module})).forget_settings();
  }
  array_.write(tile, offset, value);
  for (const Module module : modules) {
    const ModuleRegisters& layout = registers_of(array_.generation(), module);
    network_.unit(array_.index_of(Unit{tile, module})).written(offset, value);
    if (offset >= layout.broadcast(0) && offset < layout.broadcast(broadcast_channels)) network_.forget_reach();
    if (offset == layout.trace_packet_id().offset) transport_.forget_routes();
  }
  if (concerns_routes(tile, offset)) transport_.forget_routes();
  if (dataflow_.written(tile, offset, value)) transport_.flush();
}

bool Machine::concerns_routes(Tile tile, Offset offset) const {
  const std::uint32_t base = array_.switch_at(tile).base;
  return (offset.value >= base && offset.value < base + switch_register_bytes) ||
         (tile.row.value == 0 && offset == interface_multiplexer(array_.generation(), {DmaDirection::s2mm}).offset);
}

bool Machine::act_on_write(Unit unit, Offset offset, std::uint32_t value) {
  const ModuleRegisters& layout = registers_of(array_.generation(), unit.module);
  if (offset == layout.event_generate()) {
    generate(unit, EventId{static_cast<std::uint8_t>(bits(0, layout.event_bits).get(value))});
    return true;
  }
  for (unsigned index = 0; index < layout.broadcast_switches; ++index) {
    for (const Side side : all_sides) {
      const auto at = [&](BlockRegister kind) {
        return layout.broadcast_block(static_cast<BroadcastSwitch>(index), side, kind);
      };
      if (offset != at(BlockRegister::set) && offset != at(BlockRegister::clear)) continue;
      const std::uint32_t blocked = array_.read(unit.tile, at(BlockRegister::value));
      const std::uint32_t channels = bits(0, broadcast_channels).get(value);
      array_.write(unit.tile, at(BlockRegister::value),
                   offset == at(BlockRegister::set) ? blocked | channels : blocked & ~channels);
      network_.forget_reach();
      return true;
    }
  }
  return false;
}

void Machine::generate(Unit unit, EventId event) {
  const EventTable& events = events_of(array_.generation(), unit.module);
  const EventInfo* info = events.find(event);
  if (info == nullptr) return;
  if (events.is_error(*info)) errors_.push_back({.cycle = Cycles{array_.now}, .unit = unit, .event = event});
  if (!array_.has_clock(unit.tile)) return;
  network_.fire(array_.index_of(unit), event);
  transport_.flush();
}

void Machine::raise(const Fault& fault) {
  wired_ = false;
  generate(fault.unit, fault.event);
}

}  // namespace aieutil::sim
