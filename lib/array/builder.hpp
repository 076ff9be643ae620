#pragma once

#include <cstdint>
#include <vector>

#include "array/compiled_design.hpp"
#include "array/descriptor.hpp"

namespace aieutil::compiled {

/// Lists the register writes of a design as a compiler would, for its configuration or for its instruction stream.
class Builder {
 public:
  explicit Builder(const Geometry& geometry) : geometry_(geometry) {}

  void write(Tile tile, Offset offset, std::vector<std::uint32_t> words, std::uint32_t mask = UINT32_MAX);
  void add(Operation operation);
  /// All that follows gets this index. Otherwise instructions are counted.
  void number_as(std::uint32_t index) { index_ = index; }

  /// A circuit through one switch.
  void connect(Tile tile, SwitchPort slave, SwitchPort master);
  /// A packet route through one switch, in the slave's first slot.
  void connect_packets(Tile tile, SwitchPort slave, SwitchPort master, unsigned id, unsigned mask = 31);
  /// The switch port of a channel. On an interface tile, that port is given to the DMA.
  SwitchPort port_for(Tile tile, DmaChannel channel);

  void set_lock(Tile tile, unsigned lock, unsigned value);
  void set_descriptor(Tile tile, unsigned id, const Descriptor& descriptor);
  /// Ties a descriptor of an interface tile to an argument of the kernel.
  void patch(Tile tile, unsigned descriptor, unsigned argument);
  void start(Tile tile, DmaChannel channel, unsigned descriptor, unsigned repeat = 0, bool token = false);
  /// Loads the program and enables the core.
  void set_program(Tile tile, std::vector<std::uint32_t> words);

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  /// For a builder that holds only writes.
  [[nodiscard]] Configuration configuration() const;
  [[nodiscard]] const InstructionSequence& sequence() const { return sequence_; }

 private:
  Geometry geometry_;
  InstructionSequence sequence_;
  std::optional<std::uint32_t> index_;
};

}  // namespace aieutil::compiled
