#include "formats/compiled/belonging.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "array/dma_setup.hpp"
#include "array/switch_map.hpp"
#include "base/text.hpp"

namespace aieutil::compiled {

std::optional<std::string> foreign_instruction(const CompiledDesign& design, const InstructionSequence& sequence) {
  const Configuration* configuration = first_configuration(design, &sequence);
  // Which of several alternatives a stream is for, only the application knows.
  if (configuration == nullptr || design.configurations.size() > 1) return std::nullopt;
  RegisterImage image(*configuration);
  SwitchMap switches(image, design.geometry);
  const auto is_routed = [&](Tile tile, DmaChannel channel) {
    return tile.row.value != 0 ||
           switches.is_enabled({tile, port_of(design.geometry.generation, TileKind::interface, channel)});
  };
  const auto unrouted = [](const Instruction& instruction, std::string_view verb, Tile tile, DmaChannel channel) {
    return fmt::format("{} {} of {} in instruction {}, and the design has no route there", verb, to_string(channel),
                       to_string(tile), instruction.index);
  };
  for (const Instruction& instruction : sequence.instructions) {
    if (std::holds_alternative<ConfigurationLoad>(instruction.operation)) break;
    if (const auto* wait = std::get_if<TokenWait>(&instruction.operation);
        wait && !is_routed(wait->tile, wait->channel)) {
      return unrouted(instruction, "waits for", wait->tile, wait->channel);
    }
    const auto* write = std::get_if<RegisterWrite>(&instruction.operation);
    if (write == nullptr) continue;
    if (write->tile.column.value >= design.partition.width) {
      return fmt::format("writes to tile {} in instruction {}, and the design has {}", to_string(write->tile),
                         instruction.index, count_of(design.partition.width, "column"));
    }
    image.apply(*write);
    // A channel that receives nothing, such as one for trace, does no harm unless it is waited for.
    for (const QueuedTask& task : tasks_queued_by(design.geometry, *write)) {
      if (task.channel.direction == DmaDirection::mm2s && !is_routed(task.tile, task.channel)) {
        return unrouted(instruction, "starts", task.tile, task.channel);
      }
    }
  }
  return std::nullopt;
}

std::optional<Tile> tile_of_core_file(const std::string& path, const Geometry& geometry) {
  const std::string stem = std::filesystem::path(path).stem().string();
  const std::vector<std::string_view> parts = split(stem, '_');
  if (parts.size() < 2) return std::nullopt;
  const std::optional<std::uint64_t> column = parse_unsigned(parts[parts.size() - 2]);
  const std::optional<std::uint64_t> row = parse_unsigned(parts.back());
  if (!column || !row || *column >= geometry.columns || *row >= geometry.rows) return std::nullopt;
  const Tile tile = tile_at(static_cast<unsigned>(*column),
                            static_cast<unsigned>(*row) + (parts.size() == 2 ? 1U + geometry.memory_rows : 0U));
  return geometry.contains(tile) && geometry.kind_of(tile) == TileKind::core ? std::optional(tile) : std::nullopt;
}

bool is_program_of(const Elf& elf, const RegisterImage& image, Tile tile) {
  bool has_code = false;
  for (const ElfSegment& segment : elf.segments()) {
    if (!segment.is_executable) continue;
    if (segment.address + segment.bytes.size() > program_memory_bytes) return false;
    has_code = true;
    for (std::uint32_t at = 0; at < segment.bytes.size(); ++at) {
      const std::uint32_t address = segment.address + at;
      const Offset offset{program_memory.value + address - address % 4};
      const std::optional<std::uint32_t> word = image.known(tile, offset);
      const bool agrees = word ? static_cast<std::uint8_t>(*word >> (8 * (address % 4))) == segment.bytes.u8(at)
                               : image.is_unknown(tile, offset);
      if (!agrees) return false;
    }
  }
  return has_code;
}

}  // namespace aieutil::compiled
