#pragma once

// A compiled design as the model keeps it, in the array's columns: what on a board the firmware is given.

#include <string>
#include <vector>

#include "arch/dma.hpp"

namespace aieutil::sim {

/// One instruction, or one write of a configuration.
struct Command {
  enum class Kind : std::uint8_t { write, wait, load, poll, nothing, not_understood };

  Kind kind = Kind::write;
  /// Its number in the user's file.
  std::uint32_t index = 0;
  Tile tile;
  // A write's.
  Offset offset;
  std::vector<std::uint32_t> words;
  std::uint32_t mask = UINT32_MAX;
  std::uint32_t unknown_words = 0;
  // A wait's: the tokens of `channel` in a box of tiles that begins at `tile`.
  DmaChannel channel;
  std::uint8_t columns = 1;
  std::uint8_t rows = 1;
  /// A load's place in `Script::configurations`.
  std::uint32_t configuration = 0;

  [[nodiscard]] Offset offset_of(std::size_t word) const {
    return Offset{offset.value + 4 * static_cast<std::uint32_t>(word)};
  }

  static void saved(auto& self, auto& archive) {
    archive(self.kind, self.index, self.tile, self.offset, self.words, self.mask, self.unknown_words, self.channel,
            self.columns, self.rows, self.configuration);
  }
};
constexpr auto enum_names(Command::Kind /*tag*/) {
  return std::to_array<std::string_view>({"write", "wait", "load", "poll", "nothing", "not_understood"});
}

/// How long a call takes that the interpreter skips.
struct KernelTime {
  Tile tile;
  std::uint32_t address = 0;
  Cycles cycles;

  static void saved(auto& self, auto& archive) { archive(self.tile, self.address, self.cycles); }
};

/// What a call takes if nobody has said.
constexpr Cycles token_kernel_cycles{16};
constexpr std::uint64_t most_kernel_cycles = 1'000'000'000'000;

struct Script {
  Partition partition;
  /// The array begins in the first.
  std::vector<std::vector<Command>> configurations;
  std::vector<Command> commands;
  std::vector<KernelTime> kernel_times;
  /// What a reader of any report must know.
  std::vector<std::string> notes;
  /// False if only its end matters. The design's own trace and counters are then not set up, and the single cycles
  /// that only a trace would show are not played.
  bool is_observed = true;

  static void saved(auto& self, auto& archive) {
    archive(self.partition, self.configurations, self.commands, self.kernel_times, self.notes, self.is_observed);
  }
};

}  // namespace aieutil::sim
