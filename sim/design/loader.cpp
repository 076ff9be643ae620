#include "sim/design/loader.hpp"

#include <algorithm>

#include "array/core/interpreter.hpp"
#include "base/error.hpp"
#include "sim/model/machine.hpp"

namespace aieutil::sim {
namespace {

class ScriptWriter {
 public:
  ScriptWriter(const compiled::CompiledDesign& design, const compiled::Configuration& first)
      : design_(design), script_{.partition = design.partition} {
    static_cast<void>(place_of(first));
  }

  Script write(const compiled::InstructionSequence& sequence) && {
    script_.commands.reserve(sequence.instructions.size());
    for (const compiled::Instruction& instruction : sequence.instructions) {
      Command command = std::visit([this](const auto& each) { return this->command_for(each); }, instruction.operation);
      command.index = instruction.index;
      script_.commands.push_back(std::move(command));
    }
    return std::move(script_);
  }

 private:
  /// The partition grows to hold every tile that is named.
  Tile placed(Tile own) {
    const unsigned column = own.column.value + design_.partition.first.value;
    if (column >= design_.geometry.columns || own.row.value >= design_.geometry.rows) {
      throw Error("the design uses tile {}, which lies outside the array if its first column is {}", to_string(own),
                  design_.partition.first.value);
    }
    script_.partition.width = std::max(script_.partition.width, static_cast<std::uint8_t>(own.column.value + 1));
    return tile_at(column, own.row.value);
  }

  std::uint32_t place_of(const compiled::Configuration& configuration) {
    const auto place = static_cast<std::uint32_t>(std::ranges::find(used_, &configuration) - used_.begin());
    if (place < used_.size()) return place;
    used_.push_back(&configuration);
    std::vector<Command>& writes = script_.configurations.emplace_back();
    writes.reserve(configuration.writes.size());
    for (const compiled::RegisterWrite& write : configuration.writes) writes.push_back(command_for(write));
    return place;
  }

  Command command_for(const compiled::RegisterWrite& write) {
    return {.tile = placed(write.tile),
            .offset = write.offset,
            .words = write.words,
            .mask = write.mask,
            .unknown_words = write.unknown_words};
  }

  /// Every argument lies at address 0, where the model keeps no data.
  Command command_for(const compiled::AddressPatch& patch) {
    return {.tile = placed(patch.tile), .offset = patch.offset, .words = {static_cast<std::uint32_t>(patch.addend)}};
  }

  Command command_for(const compiled::TokenWait& wait) {
    return {.kind = Command::Kind::wait,
            .tile = placed(wait.tile),
            .channel = wait.channel,
            .columns = std::max<std::uint8_t>(wait.columns, 1),
            .rows = std::max<std::uint8_t>(wait.rows, 1)};
  }

  Command command_for(const compiled::RegisterPoll& poll) {
    return {.kind = Command::Kind::poll, .tile = placed(poll.tile)};
  }

  Command command_for(const compiled::ConfigurationLoad& load) {
    if (!load.configuration) return {.kind = Command::Kind::not_understood};
    return {.kind = Command::Kind::load, .configuration = place_of(design_.configurations.at(*load.configuration))};
  }

  static Command command_for(const compiled::OtherOperation& other) {
    return {.kind = other.may_change_registers ? Command::Kind::not_understood : Command::Kind::nothing};
  }

  const compiled::CompiledDesign& design_;
  Script script_;
  std::vector<const compiled::Configuration*> used_;
};

}  // namespace

Image image_of(const compiled::CompiledDesign& design, std::size_t sequence) {
  const Geometry& geometry = design.geometry;
  const Board* board = find_board(geometry);
  if (board == nullptr || geometry.platform != Platform::ryzen_ai || !scalar::can_interpret(geometry.generation)) {
    throw Error("the simulator runs compiled designs for npu1 and npu2 only; describe this one as a workload");
  }
  if (sequence >= design.sequences.size()) {
    throw Error("the design has no instruction stream to play; give its insts.bin, insts.txt or ELF file too");
  }
  const compiled::Configuration* first = first_configuration(design, &design.sequences[sequence]);
  if (first == nullptr) throw Error("the design has no configuration; give its xclbin, PDI or CDO files too");

  Image image{.geometry = geometry,
              .clock = board->typical_clock,
              .top_rows = std::vector<AbsoluteRow>(geometry.columns),
              .script = ScriptWriter(design, *first).write(design.sequences[sequence])};
  const Partition& partition = image.script->partition;
  for (unsigned column = 0; column < geometry.columns; ++column) {
    const Tile top = tile_at(column, geometry.rows - 1U);
    if (partition.locate(top.column)) image.top_rows[column] = top.row;
  }
  return image;
}

std::unique_ptr<Simulator> load_design(const compiled::CompiledDesign& design, std::vector<KernelTime> times,
                                       std::vector<std::string> notes, std::vector<KeptFile> files) {
  Image image = image_of(design, 0);
  for (KernelTime& time : times) time.tile.column = design.partition.place(PartitionColumn{time.tile.column.value});
  image.script->kernel_times = std::move(times);
  image.script->notes = std::move(notes);
  return Simulator::of(Machine::load({.image = std::move(image)}),
                       {.graph = design.sequences.front().name, .files = std::move(files)});
}

}  // namespace aieutil::sim
