#include "sim/simulator/simulator.hpp"

#include <algorithm>

#include "sim/compiler/compiler.hpp"
#include "sim/model/machine.hpp"
#include "sim/simulator/protected_registers.hpp"

namespace aieutil::sim {
namespace {

/// Raised with every change to what is saved or to what it means.
constexpr std::uint64_t state_version = 3;
constexpr std::string_view log_name = "simulator";

class BufferSource final : public Source {
 public:
  BufferSource(const std::unique_ptr<Machine>& machine, BufferId buffer)
      : machine_(machine), buffer_(buffer), size_(memory().size_of(buffer)) {}

  [[nodiscard]] std::string name() const override { return fmt::format("trace buffer {}", buffer_.value); }
  [[nodiscard]] std::uint64_t size() const override { return size_; }
  std::size_t read_at(std::uint64_t offset, std::span<char> bytes) const override {
    return memory().read(buffer_, offset, bytes);
  }

 private:
  [[nodiscard]] const HostMemory& memory() const { return machine_->array().host_memory; }

  const std::unique_ptr<Machine>& machine_;
  BufferId buffer_;
  std::uint64_t size_;
};

ErrorRecord record_of(const Fault& error, const Image& image, Nanoseconds loaded_at) {
  const Nanoseconds uptime = to_time(error.cycle, image.clock);
  const EventInfo* event = events_of(image.geometry.generation, error.unit.module).find(error.event);
  return {.source = std::string(log_name),
          .wall_time = loaded_at + std::min(uptime, Nanoseconds{INT64_MAX} - loaded_at),
          .uptime = uptime,
          .tile = error.unit.tile,
          .module = error.unit.module,
          .event = error.event,
          .category = event == nullptr ? std::nullopt : event->category};
}

}  // namespace

Simulator::Simulator() = default;
Simulator::~Simulator() = default;

std::unique_ptr<Simulator> Simulator::load(const SharedSource& workload) {
  const Workload parsed = read_workload(workload);
  return of(Machine::load(compile(parsed)), {.graph = parsed.graph,
                                             .iterations = parsed.iterations,
                                             .kernels = parsed.kernels.size(),
                                             .buffers = parsed.buffers.size(),
                                             .ports = parsed.ports.size()});
}

std::unique_ptr<Simulator> Simulator::of(std::unique_ptr<Machine> machine, WorkloadSummary summary) {
  std::unique_ptr<Simulator> simulator(new Simulator);
  simulator->summary_ = std::move(summary);
  simulator->summary_.board = find_board(machine->image().geometry)->name;
  simulator->machine_ = std::move(machine);
  simulator->loaded_at_ = host_wall_time();
  return simulator;
}

std::unique_ptr<Simulator> Simulator::restore(std::string_view bytes) {
  std::unique_ptr<Simulator> simulator(new Simulator);
  simulator->adopt(bytes);
  return simulator;
}

std::string Simulator::save() const {
  StateWriter writer;
  writer(state_version, summary_, loaded_at_);
  machine_->save(writer);
  writer.put(reservations_);
  return writer.take();
}

void Simulator::adopt(std::string_view bytes) {
  StateReader reader(bytes);
  if (reader.get<std::uint64_t>() != state_version) {
    throw Error("the simulator's state was saved by another version of aieutil");
  }
  auto summary = reader.get<WorkloadSummary>();
  const auto loaded_at = reader.get<Nanoseconds>();
  std::unique_ptr<Machine> machine = Machine::restore(reader);
  auto reservations = reader.get<Reservations>();
  require_intact(reader.at_end() && loaded_at.value >= 0);

  summary_ = std::move(summary);
  loaded_at_ = loaded_at;
  machine_ = std::move(machine);
  reservations_ = std::move(reservations);
  ++revision_;
}

std::optional<StreamPosition> Simulator::stream_position() const {
  const Sequencer* sequencer = machine_->sequencer();
  if (sequencer == nullptr) return std::nullopt;
  const std::vector<Command>& commands = machine_->image().script->commands;
  StreamPosition position{.runs_finished = sequencer->runs_finished(),
                          .is_in_doubt = !machine_->array().remarks.doubts.empty()};
  if (state() != RunState::finished && sequencer->position() < commands.size()) {
    position.instruction = commands[sequencer->position()].index;
  }
  return position;
}

void Simulator::submit_again() {
  if (machine_->sequencer() == nullptr || state() != RunState::finished) return;
  machine_->sequencer()->add_run();
  ++revision_;
}

std::vector<SharedSource> Simulator::design_trace() const {
  std::vector<SharedSource> buffers;
  for (const auto& [port, words] : machine_->array().host_memory.design_trace) {
    std::string bytes(reinterpret_cast<const char*>(words.data()), sizeof(std::uint32_t) * words.size());
    // The unused part of a buffer reads as zeros. One packet of zeros is enough to show that it was not full.
    const StreamEnd* channel = machine_->dataflow().channel_at(port);
    if (channel != nullptr && channel->is_open()) bytes.append(std::min(4 * channel->words_left(), 256U), '\0');
    buffers.push_back(memory_source(fmt::format("the design's trace at {}", to_string(port.tile)), std::move(bytes)));
  }
  return buffers;
}

RunResult Simulator::run(Cycles at_most) {
  const Cycles start = elapsed();
  // Instructions take no time, so a run without a cycle may still have changed something.
  if (machine_->sequencer() != nullptr && state() == RunState::running) ++revision_;
  machine_->run(start.value + std::min(at_most.value, last_cycle - start.value), Machine::Until::limit_or_end);
  if (state() == RunState::running && elapsed() - start < at_most) {
    throw Error("the workload does not end within the {} cycles that the simulator counts", format_count(last_cycle));
  }
  return result_since(start);
}

RunResult Simulator::run_to_last_word() {
  const Cycles start = elapsed();
  machine_->run(last_cycle, Machine::Until::limit_or_last_word);
  return result_since(start);
}

RunResult Simulator::run_exactly(Cycles cycles) {
  const Cycles start = elapsed();
  if (cycles.value > last_cycle - start.value) {
    throw Error("the simulator cannot run {} cycles: it counts to {} and is at {}", format_count(cycles.value),
                format_count(last_cycle), format_count(start.value));
  }
  machine_->run((start + cycles).value, Machine::Until::limit);
  return result_since(start);
}

RunResult Simulator::result_since(Cycles start) {
  if (elapsed() != start) ++revision_;
  const std::span<const Fault> pending = machine_->pending_faults();
  return {.cycles = elapsed() - start,
          .state = state(),
          .pending_faults = pending.size(),
          .next_fault = pending.empty() ? std::nullopt : std::optional(pending.front().cycle)};
}

RunState Simulator::state() const { return machine_->state(); }
Cycles Simulator::elapsed() const { return Cycles{machine_->array().now}; }

ErrorRecord Simulator::inject(Tile tile, std::string_view event) {
  const Fault fault = make_fault(machine_->image().geometry, tile, event, elapsed());
  machine_->raise(fault);
  ++revision_;
  return record_of(fault, machine_->image(), loaded_at_);
}

std::string Simulator::identity() const { return fmt::format("{}@{}", summary_.graph, loaded_at_.value); }

void Simulator::begin_step() {
  if (identity_met_.value_or(identity()) != identity()) {
    throw DesignGone("another workload was loaded into the simulator, and the configuration went with the old one");
  }
  identity_met_ = identity();
  ++open_steps_;
}

void Simulator::end_step() noexcept { --open_steps_; }

void Simulator::require_step() const {
  if (open_steps_ == 0) throw Error("the array can be reached only during a DeviceStep");
}

void Simulator::require_access(Tile tile, Offset offset) const {
  require_step();
  const Geometry& geometry = machine_->image().geometry;
  if (!geometry.contains(tile)) throw Error("the array has no tile {}", to_string(tile));
  if (!machine_->array().has_clock(tile)) {
    throw Error("tile {} is clock-gated, because the design does not use it", to_string(tile));
  }
  if (offset.value % 4 != 0 || offset.value >> geometry.row_shift() != 0) {
    throw Error("tile {} has no register at {:#x}", to_string(tile), offset.value);
  }
}

std::uint32_t Simulator::read(Tile tile, Offset offset) {
  require_access(tile, offset);
  return machine_->read(tile, offset);
}

void Simulator::mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) {
  require_access(tile, offset);
  if (is_protected(machine_->image().geometry, tile, offset)) {
    throw Error("register {:#x} of tile {} is not writable: the kernel keeps it for itself", offset.value,
                to_string(tile));
  }
  if (mask == 0) return;
  machine_->mask_write(tile, offset, mask, value);
  ++revision_;
}

void Simulator::read_memory(Tile tile, Offset offset, std::span<char> bytes) {
  require_access(tile, offset);
  const Geometry& geometry = machine_->image().geometry;
  const std::uint32_t size = geometry.data_memory_bytes(geometry.kind_of(tile));
  if (offset.value > size || bytes.size() > size - offset.value) {
    throw Error("the data memory of tile {} ends at {:#x}", to_string(tile), size);
  }
  machine_->array().tile_memory.read(machine_->array().address_of(tile, offset), bytes);
}

DeviceInfo Simulator::info() {
  const Geometry& geometry = machine_->image().geometry;
  return {.id = "sim", .name = std::string(find_board(geometry)->name), .simulated = true, .geometry = geometry};
}

std::optional<Clock> Simulator::clock() { return Clock{.rate = machine_->image().clock, .source = "device"}; }

std::optional<LoadedDesign> Simulator::loaded_design() {
  const Image& image = machine_->image();
  LoadedDesign loaded{.identity = identity(), .partition = image.geometry.whole_array(), .metadata = image.metadata};
  if (!image.script) return loaded;
  loaded.partition = image.script->partition;
  loaded.notes = image.script->notes;
  return loaded;
}

std::optional<JobCounts> Simulator::jobs() {
  const Sequencer* sequencer = machine_->sequencer();
  if (sequencer == nullptr) return std::nullopt;
  return JobCounts{.submitted = sequencer->runs(), .completed = sequencer->runs_finished()};
}

bool Simulator::is_gated(Tile tile) {
  return !machine_->image().geometry.contains(tile) || !machine_->array().has_clock(tile);
}

ErrorLog Simulator::error_log() {
  ErrorLog log{.sources = {{.name = std::string(log_name)}}, .design_loaded = Nanoseconds{0}, .read_at = uptime()};
  for (const Fault& error : machine_->errors()) log.records.push_back(record_of(error, machine_->image(), loaded_at_));
  return log;
}

Nanoseconds Simulator::uptime() { return to_time(elapsed(), machine_->image().clock); }

void Simulator::wait(Nanoseconds duration) {
  if (open_steps_ > 0) throw Error("a device cannot wait during a DeviceStep");
  if (duration.value > 0) run_exactly(std::max(to_cycles(duration, machine_->image().clock), Cycles{1}));
}

std::optional<Resource> Simulator::reserve(Unit unit, ResourceKind kind) {
  require_step();
  ++revision_;
  return reservations_.reserve(machine_->image().geometry, unit, kind);
}

std::optional<std::uint8_t> Simulator::reserve_broadcast(std::span<const Unit> units) {
  require_step();
  ++revision_;
  return reservations_.reserve_broadcast(machine_->image().geometry, units);
}

void Simulator::free(Resource resource) {
  require_step();
  ++revision_;
  if (!reservations_.free(resource))
    throw Error("{} {} of {} is not reserved", name_of(resource.kind), resource.index, to_string(resource.unit));
}

BufferId Simulator::create_buffer(std::uint64_t bytes) {
  ++revision_;
  return machine_->array().host_memory.create(bytes);
}

SharedSource Simulator::open_buffer(BufferId buffer) { return std::make_shared<BufferSource>(machine_, buffer); }

void Simulator::release_buffer(BufferId buffer) {
  // The buffers of an earlier load went with it, and this load may have given out the same id.
  if (identity_met_.value_or(identity()) != identity()) return;
  ++revision_;
  machine_->array().host_memory.release(buffer);
}

void Simulator::write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, BufferId buffer) {
  require_access(tile, Offset{0});
  TileArray& array = machine_->array();
  if (tile.row.value != 0 || !array.has_dma(tile)) throw Error("{} is no interface tile with a DMA", to_string(tile));
  const DmaRegisters& dma = array.dma_at(tile);
  if (index >= dma.descriptors) throw Error("an interface DMA has no descriptor {}", index);
  const std::uint64_t size = array.host_memory.size_of(buffer);
  if (descriptor.words == 0 || descriptor.byte_address > size ||
      descriptor.words > (size - descriptor.byte_address) / 4) {
    throw Error("a transfer of {} words from byte {} does not fit a buffer of {}", descriptor.words,
                descriptor.byte_address, format_bytes(size));
  }
  Descriptor placed = descriptor;
  placed.byte_address += array.host_memory.address_of(buffer);
  const DescriptorWords words = encode_descriptor(array.generation(), TileKind::interface, placed);
  for (unsigned word = 0; word < dma.descriptor_words; ++word) {
    machine_->write(tile, dma.descriptor(index, word), words.at(word));
  }
  ++revision_;
}

}  // namespace aieutil::sim
