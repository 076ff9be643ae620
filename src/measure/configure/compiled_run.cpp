#include <algorithm>
#include <set>

#include "array/dma_setup.hpp"
#include "array/switch_map.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "boards/transaction.hpp"
#include "measure/configure/configure.hpp"
#include "measure/trace/sinks.hpp"
#include "measure/trace/unit_control.hpp"

namespace aieutil::configure {
namespace {

using compiled::Operation;
using trace_setup::Sink;

/// A design's instructions for one run, without those that set a trace of its own up.
struct UntracedRun {
  std::vector<compiled::Operation> operations;
  bool had_trace = false;
  /// The buffer argument that only its own trace used, or else the one after its last.
  std::uint32_t trace_argument = 0;
};

const compiled::InstructionSequence* sequence_of(const compiled::CompiledDesign& design) {
  return design.sequences.empty() ? nullptr : &design.sequences.front();
}

std::vector<compiled::QueuedTask> tasks_of(const Geometry& geometry, const Operation& operation) {
  const auto* write = std::get_if<compiled::RegisterWrite>(&operation);
  return write != nullptr ? compiled::tasks_queued_by(geometry, *write) : std::vector<compiled::QueuedTask>{};
}

/// Tells the operations of a design's own trace from those of its work.
class OwnTrace {
 public:
  OwnTrace(const compiled::CompiledDesign& design, const compiled::InstructionSequence& sequence)
      : geometry_(design.geometry) {
    const compiled::Configuration* configuration = first_configuration(design, &sequence);
    RegisterImage image = configuration != nullptr ? RegisterImage(*configuration) : RegisterImage();
    for (const compiled::Instruction& instruction : sequence.instructions) {
      if (const auto* write = std::get_if<compiled::RegisterWrite>(&instruction.operation)) image.apply(*write);
    }
    for (const auto& [source, end] : SwitchMap(image, geometry_).flows()) {
      carries_only_trace_.try_emplace(end.at, true).first->second &= source.port.kind == PortKind::trace;
    }
    for (const compiled::Instruction& instruction : sequence.instructions) {
      for (const compiled::QueuedTask& task : tasks_of(geometry_, instruction.operation)) {
        serves_only_trace_.try_emplace({task.tile, task.descriptor}, true).first->second &=
            receives_trace(task.tile, task.channel);
      }
    }
  }

  [[nodiscard]] bool includes(const Operation& operation) const {
    if (const auto* wait = std::get_if<compiled::TokenWait>(&operation))
      return receives_trace(wait->tile, wait->channel);
    if (const auto* patch = std::get_if<compiled::AddressPatch>(&operation))
      return is_its_descriptor(patch->tile, patch->offset);
    const auto* write = std::get_if<compiled::RegisterWrite>(&operation);
    if (write == nullptr) return false;
    if (const auto tasks = tasks_of(geometry_, operation); tasks.size() == 1 && write->words.size() == 1) {
      return receives_trace(tasks.front().tile, tasks.front().channel);
    }
    for (std::size_t word = 0; word < write->words.size(); ++word) {
      const Offset offset = write->offset_of(word);
      if (!is_its_descriptor(write->tile, offset) && !is_of_trace_unit(write->tile, offset)) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] bool receives_trace(Tile tile, DmaChannel channel) const {
    const auto found = tile.row.value == 0 && channel.direction == DmaDirection::s2mm
                           ? carries_only_trace_.find(port_of(geometry_.generation, Sink{tile, channel}))
                           : carries_only_trace_.end();
    return found != carries_only_trace_.end() && found->second;
  }
  [[nodiscard]] bool is_its_descriptor(Tile tile, Offset offset) const {
    const std::optional<std::uint8_t> id = compiled::descriptor_at(geometry_, tile, offset);
    const auto found = id ? serves_only_trace_.find({tile, *id}) : serves_only_trace_.end();
    return found != serves_only_trace_.end() && found->second;
  }
  [[nodiscard]] bool is_of_trace_unit(Tile tile, Offset offset) const {
    return std::ranges::any_of(modules_of(geometry_.kind_of(tile)), [&](Module module) {
      return contains(trace_setup::unit_offsets(registers_of(geometry_.generation, module)), offset);
    });
  }

  Geometry geometry_;
  /// By the port at which flows end, and by the descriptor that tasks begin with.
  std::map<TilePort, bool> carries_only_trace_;
  std::map<std::pair<Tile, std::uint8_t>, bool> serves_only_trace_;
};

/// Collects operations, whose tiles are given in array columns.
class OperationList final : public RegisterAccess {
 public:
  explicit OperationList(const Design& design) : design_(design) {}

  std::uint32_t read(Tile /*tile*/, Offset /*offset*/) override { return 0; }
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override {
    if (mask != 0) operations.emplace_back(compiled::RegisterWrite{own(tile), offset, {value & mask}, mask});
  }

  void add(const DescriptorWrite& write, std::uint32_t argument, std::uint64_t start) {
    const Generation generation = design_.geometry.generation;
    const DmaRegisters& dma = dma_of(generation, TileKind::interface);
    Descriptor unplaced = write.descriptor;
    unplaced.byte_address = 0;
    const DescriptorWords words = encode_descriptor(generation, TileKind::interface, unplaced);
    constexpr unsigned address_word = 1;
    operations.emplace_back(compiled::RegisterWrite{
        own(write.tile), dma.descriptor(write.index, 0), {words.begin(), words.begin() + dma.descriptor_words}});
    operations.emplace_back(compiled::AddressPatch{own(write.tile), dma.descriptor(write.index, address_word), argument,
                                                   start + write.descriptor.byte_address});
  }

  std::vector<Operation> operations;

 private:
  [[nodiscard]] Tile own(Tile tile) const {
    const std::optional<PartitionColumn> column = design_.partition.locate(tile.column);
    if (!column) throw Error("tile {} is not in the design's columns", to_string(tile));
    return tile_at(column->value, tile.row.value);
  }

  const Design& design_;
};

/// Nothing if the design has no instructions.
std::optional<UntracedRun> untraced_run(const compiled::CompiledDesign& design) {
  const compiled::InstructionSequence* sequence = sequence_of(design);
  if (sequence == nullptr) return std::nullopt;
  const OwnTrace own_trace(design, *sequence);
  UntracedRun run;
  std::array<std::set<std::uint32_t>, 2> arguments;  // Of the work, and of the trace.
  for (const compiled::Instruction& instruction : sequence->instructions) {
    const bool is_trace = own_trace.includes(instruction.operation);
    if (const auto* patch = std::get_if<compiled::AddressPatch>(&instruction.operation)) {
      arguments.at(is_trace ? 1 : 0).insert(patch->argument);
    }
    run.had_trace |= is_trace;
    if (!is_trace) run.operations.push_back(instruction.operation);
  }
  const auto& [of_work, of_trace] = arguments;
  if (!of_work.empty()) run.trace_argument = *of_work.rbegin() + 1;
  if (!of_trace.empty() && !of_work.contains(*of_trace.begin())) run.trace_argument = *of_trace.begin();
  return run;
}

/// What the firmware is to do for some changes, in the design's own columns.
///
/// Without a `run`, buffer n is the call's argument n. With one, its instructions follow and the trace is then ended;
/// the buffers lie one after another in its `trace_argument`.
std::vector<Operation> operations_for(const std::vector<Changes>& changes, const trace_setup::TraceSetup* trace,
                                      const std::optional<UntracedRun>& run, const Design& design) {
  OperationList list(design);
  const std::span<const Operation> work = run ? std::span(run->operations) : std::span<const Operation>();
  // What remains of a design's own trace set-up, such as a reset of the timers, comes before its first transfer.
  const auto starts_transfer = [&](const Operation& operation) {
    return !tasks_of(design.geometry, operation).empty();
  };
  const auto first = std::ranges::find_if(work, starts_transfer);
  const auto middle = run && run->had_trace && first != work.end() ? first : work.begin();

  list.operations.assign(work.begin(), middle);
  if (run) trace_setup::prepare_blindly(*trace, list);
  for (const Changes& part : changes) {
    for (const DescriptorWrite& write : part.descriptors) {
      const auto number = static_cast<std::uint32_t>(write.buffer.value);
      list.add(write, run ? run->trace_argument : number, run ? number * trace->streams.front().bytes : 0);
    }
    for (const RegisterWrite& write : part.writes) list.mask_write(write.tile, write.offset, write.mask, write.value);
  }
  list.operations.insert(list.operations.end(), middle, work.end());
  if (run) trace_setup::end_blindly(*trace, list);
  return std::move(list.operations);
}

}  // namespace

void assume_design(const compiled::CompiledDesign& design, Partition partition, Staging& staging) {
  const auto assume = [&](const compiled::RegisterWrite& write) {
    const Tile tile = tile_at(partition.first.value + write.tile.column.value, write.tile.row.value);
    if (!design.geometry.contains(tile)) return;
    staging.assume_clock(tile);
    const TileKind kind = design.geometry.kind_of(tile);
    const bool is_program = kind == TileKind::core && write.offset.value - program_memory.value < program_memory_bytes;
    if (is_program || write.offset.value < design.geometry.data_memory_bytes(kind)) return;
    for (std::size_t word = 0; word < write.words.size(); ++word) {
      staging.assume(
          {.tile = tile, .offset = write.offset_of(word), .mask = write.mask, .value = write.words[word] & write.mask});
    }
    for (const compiled::QueuedTask& task : compiled::tasks_queued_by(design.geometry, write)) {
      const ChannelStatusFields status = dma_of(design.geometry.generation, kind).status(task.channel);
      staging.assume({.tile = tile, .offset = status.offset, .value = status.queue_size.put(1)});
    }
  };
  const compiled::Configuration* configuration = first_configuration(design, sequence_of(design));
  if (configuration == nullptr) return;
  std::ranges::for_each(configuration->writes, assume);
  for (const Operation& operation : untraced_run(design).value_or(UntracedRun{}).operations) {
    if (const auto* write = std::get_if<compiled::RegisterWrite>(&operation)) assume(*write);
  }
}

std::string transaction_of(const std::vector<Changes>& changes, const trace_setup::TraceSetup* trace,
                           const Design& design, Diagnostics& diagnostics) {
  if (trace != nullptr && trace->streams.empty()) trace = nullptr;
  const std::optional<UntracedRun> run =
      trace != nullptr && design.compiled ? untraced_run(*design.compiled) : std::nullopt;
  std::string bytes =
      boards::transaction_bytes(design.geometry, design.partition.width, operations_for(changes, trace, run, design));
  if (run) {
    diagnostics.note(
        {}, fmt::format("run the transaction in place of the design's instructions, which it contains{}. Pass a zeroed "
                        "trace buffer of {} bytes as buffer argument {}, counting the buffers from 0",
                        run->had_trace ? " without their own trace" : "",
                        trace->streams.size() * trace->streams.front().bytes, run->trace_argument));
    constexpr std::uint32_t usual_arguments = 5;
    if (run->trace_argument >= usual_arguments) {
      diagnostics.warning({}, "the kernel of an xclbin from mlir-aie usually has only the buffer arguments 0 to 4");
    }
  } else if (trace != nullptr) {
    diagnostics.note(
        {},
        fmt::format("run the transaction as a call of its own, with {} of {}, zeroed, as its buffer arguments; within "
                    "the application's call, trace would overwrite the application's buffers",
                    count_of(trace->streams.size(), "trace buffer"), format_bytes(trace->streams.front().bytes)));
    if (design.compiled) {
      diagnostics.warning({},
                          "the design's instructions may use the trace's descriptors, or set a trace of their own "
                          "up; give them with another --design");
    }
  }
  return bytes;
}

}  // namespace aieutil::configure
