// What a design's compiled files add to it. They are read together, since each alone says too little.

#include <algorithm>

#include "array/core/interpreter.hpp"
#include "array/register_image.hpp"
#include "base/text.hpp"
#include "formats/compiled/belonging.hpp"
#include "formats/compiled/compiled_files.hpp"
#include "formats/design/readers.hpp"
#include "formats/design/xclbin.hpp"

namespace aieutil::design {
namespace {

using compiled::FileKind;

/// The names of the files, by what they hold.
struct BinaryNames {
  /// Without the xclbins whose metadata has been read already.
  std::vector<std::string> unlisted;
  std::vector<std::string> configuring;
  std::vector<std::string> streams;
};

BinaryNames binary_names(std::span<const SharedSource> files) {
  BinaryNames names;
  for (const SharedSource& file : files) {
    const FileKind kind = compiled::kind_of_file(file);
    if (kind == FileKind::other || kind == FileKind::core_elf) continue;
    if (kind != FileKind::xclbin || !Xclbin(file).metadata()) names.unlisted.push_back(file->name());
    const bool is_stream = kind == FileKind::instructions || kind == FileKind::control_elf;
    (is_stream ? names.streams : names.configuring).push_back(file->name());
  }
  return names;
}

/// An xclbin does not name its NPU, but its first core's program is for only one. Null unless that is another NPU.
const Board* other_npu_of(const compiled::CompiledDesign& binary) {
  constexpr unsigned bundles = 4;
  if (binary.configurations.empty() || binary.geometry.platform != Platform::ryzen_ai ||
      !scalar::can_interpret(binary.geometry.generation))
    return nullptr;
  const std::vector<compiled::RegisterWrite>& writes = binary.configurations.front().writes;
  const auto code = std::ranges::find_if(writes, [&](const compiled::RegisterWrite& write) {
    return write.offset == program_memory && binary.geometry.kind_of(write.tile) == TileKind::core &&
           write.words.size() >= 4 * bundles;
  });
  if (code == writes.end()) return nullptr;
  const auto decodes_on = [&](const Geometry& geometry) {
    scalar::State state;
    const scalar::Step step = scalar::Interpreter(geometry.generation, code->words).next(state, bundles);
    return step.obstacle != scalar::Obstacle::undecodable;
  };
  const Board* other = find_board(binary.geometry.generation == Generation::aie_ml ? "npu2" : "npu1");
  return !decodes_on(binary.geometry) && decodes_on(other->geometry) ? other : nullptr;
}

void require_one_run(compiled::CompiledDesign& binary, const BinaryNames& names) {
  if (names.streams.size() > 1) {
    for (const compiled::InstructionSequence& sequence : binary.sequences) {
      if (sequence.instructions == binary.sequences.front().instructions) continue;
      throw Error("{} and {} are not of one design: their instructions differ. Give the files of one build",
                  names.streams[0], names.streams[1]);
    }
    binary.sequences.resize(1);
  }
  if (binary.sequences.empty() || names.configuring.empty()) return;
  std::optional<std::string> reason = compiled::foreign_instruction(binary, binary.sequences.front());
  if (const Board* other = other_npu_of(binary))
    reason = fmt::format("is for another NPU than the cores' programs, which are for {}", other->name);
  if (reason) {
    throw Error("{} does not belong to {}: it {}. Give the files of one build", names.streams.front(),
                names.configuring.front(), *reason);
  }
}

/// Those of the first run: its configuration, and then its instructions.
std::vector<TracedUnit> units_of_run(const compiled::CompiledDesign& binary) {
  const compiled::InstructionSequence& sequence = binary.sequences.front();
  RegisterImage image;
  if (const auto* configuration = compiled::first_configuration(binary, &sequence))
    image = RegisterImage(*configuration);
  for (const compiled::Instruction& instruction : sequence.instructions) {
    if (const auto* write = std::get_if<compiled::RegisterWrite>(&instruction.operation)) image.apply(*write);
  }
  return traced_units(image, binary.geometry);
}

}  // namespace

bool is_binary(const SharedSource& source) {
  const FileKind kind = compiled::kind_of_file(source);
  return kind != FileKind::other && kind != FileKind::core_elf;
}

Design read_binaries(const SharedSource& first, const Site& site) {
  compiled::CompiledDesign binary = compiled::read_compiled_design(site.files, site.board);
  const bool is_empty = binary.configurations.empty() && binary.sequences.empty();
  if (!site.board && (is_empty || (!binary.generation_is_known && !site.is_last_try))) {
    throw UnknownArray("{} holds no AI Engine metadata, so it does not say which array it is for; add --board ({})",
                       first->name(), join(names_of(all_boards()), ", "));
  }
  const BinaryNames names = binary_names(site.files);
  require_one_run(binary, names);
  Design design = bare_design(binary.geometry, own_columns(binary.geometry, site.placed, binary.partition));
  design.source = join(names.unlisted, ", ");
  design.is_placed = site.placed.has_value();
  // Versal's files tell their generation, but not which part they are for.
  design.array_is_guessed =
      !site.board && (!binary.generation_is_known || binary.geometry.platform == Platform::versal);
  if (!binary.sequences.empty()) {
    design.trace_source = names.streams.front();
    design.trace_units = units_of_run(binary);
  }
  if (!is_empty) design.compiled = std::make_shared<const compiled::CompiledDesign>(std::move(binary));
  return design;
}

}  // namespace aieutil::design
