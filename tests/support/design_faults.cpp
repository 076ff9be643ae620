#include "support/design_faults.hpp"

#include <algorithm>
#include <functional>

#include "analysis/check/survey.hpp"
#include "arch/module_registers.hpp"
#include "array/switch_map.hpp"

namespace aieutil::testing {
namespace {

/// Lists every way to put a fault into a design.
class FaultFinder {
 public:
  FaultFinder(compiled::CompiledDesign& design, check::Stretch& stretch)
      : design_(design),
        geometry_(design.geometry),
        instructions_(design.sequences[0].instructions),
        stretch_(stretch) {}

  std::vector<std::function<void()>> ways(DesignFault fault) {
    for (const auto& [on, use] : stretch_.channels) {
      if (fault == DesignFault::route_cut && on.channel.direction == DmaDirection::mm2s) cut_routes(on);
      for (const check::Task& task : use.tasks) {
        if (task.at && on.tile.row.value == 0 && !task.chain.empty()) spoil_transfer(fault, on, use, task);
      }
    }
    for (const Tile tile : stretch_.registers.tiles()) {
      const DmaRegisters& dma = dma_of(geometry_.generation, geometry_.kind_of(tile));
      if (fault == DesignFault::core_not_enabled && stretch_.registers.is_written(tile, program_memory) &&
          geometry_.kind_of(tile) == TileKind::core)
        clear(tile, core_registers_of(geometry_.generation).control);
      // The compiler gives interface tiles locks that nothing uses.
      for (unsigned lock = 0; fault == DesignFault::lock_at_zero && tile.row.value > 0 && lock < dma.locks; ++lock) {
        if (stretch_.registers.value(tile, dma.lock_value(lock)) != 0) clear(tile, dma.lock_value(lock).offset);
      }
    }
    return std::move(ways_);
  }

 private:
  void clear(Tile tile, Offset offset) {
    ways_.emplace_back([&writes = design_.configurations[0].writes, tile, offset] {
      for (compiled::RegisterWrite& write : writes) {
        if (write.tile == tile && offset >= write.offset && offset < write.offset_of(write.words.size()))
          write.words[(offset.value - write.offset.value) / 4] = 0;
      }
    });
  }

  void cut_routes(TileChannel on) {
    SwitchMap switches(stretch_.registers, geometry_);
    for (const TilePort port :
         switches.path_of({on.tile, port_of(geometry_.generation, geometry_.kind_of(on.tile), on.channel)}, {}).ports) {
      const SwitchRegisters& ports = switch_of(geometry_.generation, geometry_.kind_of(port.tile));
      clear(port.tile, ports.configuration(port.port.role, ports.index_of(port.port).value()));
    }
  }

  void spoil_transfer(DesignFault fault, TileChannel on, const check::ChannelUse& use, const check::Task& task) {
    const bool sends = on.channel.direction == DmaDirection::mm2s;
    const auto at = instructions_.begin() + static_cast<std::ptrdiff_t>(task.at->place);
    const std::uint32_t words = task.chain[0].descriptor.words;
    const auto set_length = [&](std::uint32_t length) {
      const Offset offset = dma_of(geometry_.generation, TileKind::interface).descriptor(task.chain[0].id, 0);
      const compiled::Instruction write{at->index, compiled::RegisterWrite{on.tile, offset, {length}}};
      ways_.emplace_back([&all = instructions_, at, write] { all.insert(at, write); });
    };
    if (fault == DesignFault::input_missing && sends) ways_.emplace_back([&all = instructions_, at] { all.erase(at); });
    if (fault == DesignFault::input_short && sends && words > 0) set_length(words - 1);
    // A channel that nobody waits for receives trace.
    if (fault == DesignFault::output_doubled && !sends && !use.waits.empty()) set_length(2 * words);
    if (fault == DesignFault::token_removed && task.has_token && !use.waits.empty()) {
      ways_.emplace_back([at] {
        std::get<compiled::RegisterWrite>(at->operation).words.back() &= ~DmaRegisters::queue_issue_token.mask();
      });
    }
  }

  compiled::CompiledDesign& design_;
  const Geometry& geometry_;
  std::vector<compiled::Instruction>& instructions_;
  check::Stretch& stretch_;
  std::vector<std::function<void()>> ways_;
};

}  // namespace

std::optional<compiled::CompiledDesign> with_fault(compiled::CompiledDesign design, DesignFault fault,
                                                   std::mt19937& random) {
  if (design.configurations.size() != 1 || design.sequences.empty()) return std::nullopt;
  check::Stretch stretch = check::survey(design, design.sequences.data());
  const std::vector<std::function<void()>> ways = FaultFinder(design, stretch).ways(fault);
  if (ways.empty()) return std::nullopt;
  ways[random() % ways.size()]();
  return design;
}

}  // namespace aieutil::testing
