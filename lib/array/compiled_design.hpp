#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "arch/dma.hpp"
#include "arch/field.hpp"
#include "arch/geometry.hpp"

// What a compiler makes of a design: register writes that are applied once, and instructions that are applied at
// every run. Every tile here is in the design's own columns, which on Ryzen AI count from its partition's first.

namespace aieutil::compiled {

/// A write to one register, or to several that follow each other. A write to a start queue is an action, so order
/// and repetition matter.
struct RegisterWrite {
  Tile tile;
  Offset offset;
  std::vector<std::uint32_t> words;
  /// The bits that change, in each word.
  std::uint32_t mask = UINT32_MAX;
  /// The number of further words written after `words`, whose values the file does not hold.
  std::uint32_t unknown_words = 0;

  [[nodiscard]] Offset offset_of(std::size_t word) const {
    return Offset{offset.value + 4 * static_cast<std::uint32_t>(word)};
  }

  friend bool operator==(const RegisterWrite&, const RegisterWrite&) = default;
};

/// The stream stops until the register's `mask` bits equal `value`.
struct RegisterPoll {
  Tile tile;
  Offset offset;
  std::uint32_t mask = UINT32_MAX;
  std::uint32_t value = 0;

  friend bool operator==(const RegisterPoll&, const RegisterPoll&) = default;
};

/// The stream stops until a task on `channel` has sent a token, in each tile of a box that begins at `tile`.
struct TokenWait {
  Tile tile;
  DmaChannel channel;
  std::uint8_t columns = 1;
  std::uint8_t rows = 1;

  friend bool operator==(const TokenWait&, const TokenWait&) = default;
};

/// Puts the address of a kernel argument's buffer, plus `addend`, into the descriptor whose address word is `offset`.
struct AddressPatch {
  Tile tile;
  Offset offset;
  /// Counts the kernel's buffers from 0.
  std::uint32_t argument = 0;
  std::uint64_t addend = 0;

  friend bool operator==(const AddressPatch&, const AddressPatch&) = default;
};

/// Resets the design's columns and applies another configuration.
struct ConfigurationLoad {
  std::uint32_t id = 0;
  /// Its place in `CompiledDesign::configurations`. Nothing if the files given do not hold it.
  std::optional<std::size_t> configuration;

  friend bool operator==(const ConfigurationLoad&, const ConfigurationLoad&) = default;
};

/// An operation of which only the length is understood.
struct OtherOperation {
  std::uint8_t code = 0;
  /// False where it is known to leave the registers alone, as a no-op or a preemption point does.
  bool may_change_registers = true;

  friend bool operator==(const OtherOperation&, const OtherOperation&) = default;
};

using Operation = std::variant<RegisterWrite, RegisterPoll, TokenWait, AddressPatch, ConfigurationLoad, OtherOperation>;

struct Instruction {
  /// Its number in the file, from 0. The oldest format writes and patches a descriptor in one instruction, which
  /// becomes two of these with the same index.
  std::uint32_t index = 0;
  Operation operation;

  friend bool operator==(const Instruction&, const Instruction&) = default;
};

/// What the firmware does for one run.
struct InstructionSequence {
  /// The file or section that it came from.
  std::string name;
  std::vector<Instruction> instructions;
};

/// What one PDI, or one set of CDO files, writes into an array that has just been reset.
struct Configuration {
  std::string name;
  std::vector<RegisterWrite> writes;
};

struct CompiledDesign {
  /// The whole array that it was built for. Every tile named below lies within it.
  Geometry geometry;
  /// False if no file tells NPU1 from NPU2. `geometry` is then the smaller that fits: routes, locks and descriptors
  /// read the same on both, but programs do not.
  bool generation_is_known = true;
  /// The leftmost partition that the design can be loaded into. On Versal, the whole array.
  Partition partition;
  /// Alternatives, never to be merged. A run begins in the first, unless its sequence begins with a load.
  std::vector<Configuration> configurations;
  /// Alternatives too: a run is one of them, by default the first. None if no instruction stream was given.
  std::vector<InstructionSequence> sequences;
};

/// The configuration that a run of `sequence` begins in: that of a load before which nothing else happens, or else
/// the first. Null if the design does not hold it.
[[nodiscard]] const Configuration* first_configuration(const CompiledDesign& design,
                                                       const InstructionSequence* sequence);

}  // namespace aieutil::compiled
