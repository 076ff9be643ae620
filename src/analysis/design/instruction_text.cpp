#include <fmt/core.h>

#include "analysis/design/array_state.hpp"
#include "arch/module_registers.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::overview {
namespace {

bool lies_in(Offset offset, std::uint32_t first, std::uint32_t bytes) {
  return offset.value >= first && offset.value - first < bytes;
}

std::string with_name(std::string text, const std::string& name) {
  return name.empty() ? std::move(text) : fmt::format("{}, {},", text, name);
}

/// The words for each kind of operation.
class Wording {
 public:
  explicit Wording(const ArrayState& state) : state_(state), geometry_(state.geometry()) {}

  InstructionText operator()(const compiled::RegisterWrite& write) const {
    const bool is_block = write.words.size() + write.unknown_words != 1;
    return {.operation = write.mask != UINT32_MAX ? "masked_write"
                         : is_block               ? "block_write"
                                                  : "write",
            .tile = write.tile,
            .text = of_write(write)};
  }

  InstructionText operator()(const compiled::RegisterPoll& poll) const {
    return {.operation = "poll",
            .tile = poll.tile,
            .text = fmt::format("wait until bits {:#x} of {} are {:#x}", poll.mask, place(poll.tile, poll.offset),
                                poll.value)};
  }

  InstructionText operator()(const compiled::TokenWait& wait) const {
    std::string text = fmt::format("wait for {} of {}", to_string(wait.channel), to_string(wait.tile));
    if (wait.columns != 1 || wait.rows != 1) {
      text +=
          " to " + to_string(tile_at(wait.tile.column.value + wait.columns - 1U, wait.tile.row.value + wait.rows - 1U));
    }
    return {.operation = "wait", .tile = wait.tile, .text = text};
  }

  InstructionText operator()(const compiled::AddressPatch& patch) const {
    return {.operation = "patch",
            .tile = patch.tile,
            .text = fmt::format("point {} at argument {}{}", place(patch.tile, patch.offset), patch.argument,
                                patch.addend == 0 ? "" : " + " + format_count(patch.addend))};
  }

  InstructionText operator()(const compiled::ConfigurationLoad& load) const {
    return {.operation = "load", .text = fmt::format("load PDI {}", load.id)};
  }

  InstructionText operator()(const compiled::OtherOperation& other) const {
    return {.operation = "other", .text = of_other(other.code)};
  }

 private:
  static std::string of_other(std::uint8_t code) {
    switch (code) {
      case 5: return "do nothing";
      case 6: return "allow preemption";
      case 9: return "begin to load program memory";
      case 10: return "create a scratchpad";
      case 0x82: return "read registers";
      case 0x83: return "record the timer";
      default: return fmt::format("operation {:#x}, which is not known", code);
    }
  }

  [[nodiscard]] const DmaRegisters& dma_at(Tile tile) const {
    return dma_of(geometry_.generation, geometry_.kind_of(tile));
  }

  /// The part of a tile that a register belongs to; empty if it is none of the usual ones.
  [[nodiscard]] std::string part_at(Tile tile, Offset offset) const {
    const TileKind kind = geometry_.kind_of(tile);
    for (const DmaDirection direction : dma_directions) {
      for (DmaChannel channel{.direction = direction}; channel.number < dma_at(tile).channels; ++channel.number) {
        if (offset == dma_at(tile).control(channel)) return "control of " + to_string(channel);
      }
    }
    if (lies_in(offset, switch_of(geometry_.generation, kind).base, 0x1000)) return "stream switch";
    if (kind == TileKind::core && offset == core_registers_of(geometry_.generation).control) return "core control";
    for (const Module module : modules_of(kind)) {
      const ModuleRegisters& registers = registers_of(geometry_.generation, module);
      if (offset >= registers.trace_start().offset && offset <= registers.trace_slot(7).offset) return "trace unit";
      if (offset == registers.timer_reset().offset) return "timer";
      if (offset == registers.event_generate()) return "event generator";
      if (lies_in(offset, registers.event_base, 0x600)) return "events";
      if (lies_in(offset, registers.counter_base, 0x90)) return "counters";
    }
    return "";
  }

  [[nodiscard]] std::string place(Tile tile, Offset offset) const {
    if (const auto id = compiled::descriptor_at(geometry_, tile, offset)) {
      return fmt::format("descriptor {} of {}", *id, to_string(tile));
    }
    const DmaRegisters& dma = dma_at(tile);
    if (lies_in(offset, dma.lock_base, 0x10U * dma.locks)) {
      const auto lock = static_cast<std::uint8_t>((offset.value - dma.lock_base) / 0x10);
      return with_name(fmt::format("lock {} of {}", lock, to_string(tile)), state_.names().of_lock(tile, lock));
    }
    const TileKind kind = geometry_.kind_of(tile);
    std::string part;
    if (offset.value < geometry_.data_memory_bytes(kind)) {
      part = state_.names().of_buffer(tile, offset.value);
      if (part.empty()) part = "data memory";
    } else if (kind == TileKind::core && lies_in(offset, program_memory.value, program_memory_bytes)) {
      part = "program memory";
    } else {
      part = part_at(tile, offset);
    }
    return fmt::format("{:#x} of {}{}", offset.value, to_string(tile), part.empty() ? "" : " (" + part + ")");
  }

  [[nodiscard]] std::string of_task(const compiled::QueuedTask& task) const {
    const compiled::DescriptorChain chain = compiled::chain_from(state_.image(), geometry_, task.tile, task.descriptor);
    std::string amount = chain.bytes ? count_of(*chain.bytes, "byte") : "an unknown length";
    if (chain.loops) {
      amount += " over and over";
    } else if (task.runs != 1) {
      amount = fmt::format("{} x {}", task.runs, amount);
    }
    return fmt::format("start {} of {} at descriptor {}: {}{}", to_string(task.channel), to_string(task.tile),
                       task.descriptor, amount, task.sends_token ? ", then a token" : "");
  }

  [[nodiscard]] std::string of_descriptor(Tile tile, std::uint8_t id) const {
    const auto stored = compiled::stored_descriptor(state_.image(), geometry_, tile, id);
    std::string text = fmt::format("set descriptor {} of {}", id, to_string(tile));
    if (stored && stored->length_is_known) text += ": " + count_of(std::uint64_t{4} * stored->value.words, "byte");
    if (stored && stored->value.next) text += fmt::format(", then descriptor {}", *stored->value.next);
    return text;
  }

  [[nodiscard]] std::string of_write(const compiled::RegisterWrite& write) const {
    const std::vector<compiled::QueuedTask> tasks = compiled::tasks_queued_by(geometry_, write);
    if (!tasks.empty()) return join_each(tasks, "; ", [&](const compiled::QueuedTask& task) { return of_task(task); });
    const std::string where = place(write.tile, write.offset);
    if (write.unknown_words != 0) return fmt::format("update {} from the scratchpad", where);
    if (write.words.size() != 1) {
      const auto id = compiled::descriptor_at(geometry_, write.tile, write.offset);
      const DmaRegisters& dma = dma_at(write.tile);
      const bool is_one_descriptor =
          id && write.offset == dma.descriptor(*id, 0) && 4 * write.words.size() <= dma.descriptor_stride;
      return is_one_descriptor ? of_descriptor(write.tile, *id)
                               : fmt::format("write {} from {}", count_of(write.words.size(), "word"), where);
    }
    const std::uint32_t value = write.words.front() & write.mask;
    if (write.mask != UINT32_MAX) return fmt::format("set bits {:#x} of {} to {:#x}", write.mask, where, value);
    if (const auto id = compiled::descriptor_at(geometry_, write.tile, write.offset)) {
      const std::uint32_t word = (write.offset.value - dma_at(write.tile).descriptor(*id, 0).value) / 4;
      return fmt::format("set word {} of {} to {:#x}", word, where, value);
    }
    return value < 10 || where.starts_with("lock") ? fmt::format("set {} to {}", where, value)
                                                   : fmt::format("set {} to {:#x}", where, value);
  }

  const ArrayState& state_;
  Geometry geometry_;
};

}  // namespace

InstructionText describe_instruction(const compiled::Instruction& instruction, const ArrayState& state) {
  InstructionText text = std::visit(Wording(state), instruction.operation);
  text.index = instruction.index;
  return text;
}

}  // namespace aieutil::overview
