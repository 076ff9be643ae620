#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "array/compiled_design.hpp"
#include "array/descriptor.hpp"

namespace aieutil::testing {

/// Lists the register writes of a design as a compiler would, for its configuration or for its instruction stream.
class DesignBuilder {
 public:
  explicit DesignBuilder(std::string_view board);

  void write(Tile tile, Offset offset, std::vector<std::uint32_t> words, std::uint32_t mask = UINT32_MAX);
  void add(compiled::Operation operation);

  /// A circuit through one switch.
  void connect(Tile tile, SwitchPort slave, SwitchPort master);
  /// A packet route through one switch, in the slave's first slot.
  void connect_packets(Tile tile, SwitchPort slave, SwitchPort master, unsigned id, unsigned mask = 31);
  /// A circuit from an MM2S channel to an S2MM channel of another tile in its column, by the ports numbered `lane`.
  void route(Tile from, unsigned from_channel, Tile to, unsigned to_channel, unsigned lane = 0);
  void set_lock(Tile tile, unsigned lock, unsigned value);
  void set_descriptor(Tile tile, unsigned id, const Descriptor& descriptor);
  void start(Tile tile, DmaChannel channel, unsigned descriptor, unsigned repeat = 0, bool token = false);
  /// `count` buffers that take turns on a channel, from descriptor `first` and `address` on. The locks `free_lock`
  /// and the one after it count the empty and the full ones. `address` and `free_lock` are the tile's own.
  void ring(Tile tile, DmaChannel channel, unsigned first, unsigned count, std::uint32_t address, std::uint32_t bytes,
            unsigned free_lock);
  /// Loads the program and enables the core.
  void set_program(Tile tile, std::vector<std::uint32_t> words);

  /// A descriptor, its patch and its start, on an interface tile.
  void host_transfer(unsigned column, DmaChannel channel, unsigned descriptor, unsigned argument, std::uint32_t bytes,
                     bool token = false, unsigned repeat = 0);
  void wait(unsigned column, DmaChannel channel);

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] compiled::Configuration configuration() const;
  [[nodiscard]] const compiled::InstructionSequence& sequence() const { return sequence_; }

 private:
  Geometry geometry_;
  compiled::InstructionSequence sequence_;
};

/// The configuration and instructions of two builders, in `columns` columns from the first that has a DMA.
[[nodiscard]] compiled::CompiledDesign design_of(const DesignBuilder& configuration, const DesignBuilder& run,
                                                 unsigned columns = 1);

/// The host sends 1,024 bytes through memory tile (0,1) to core (0,2), in buffers of 256, and gets 512 back from the
/// core, in buffers of 128. Every ring has two buffers. The core's are at 0x400 with locks 0 and 1 (input), and at
/// 0x800 with locks 2 and 3 (output).
[[nodiscard]] compiled::CompiledDesign one_core_design(std::string_view board, std::vector<std::uint32_t> program);

}  // namespace aieutil::testing
