#pragma once

#include <map>
#include <set>
#include <utility>

#include "analysis/design/names.hpp"
#include "analysis/design/report.hpp"
#include "array/dma_setup.hpp"

namespace aieutil::overview {

/// The tasks that one channel is given.
struct ChannelWork {
  /// Of its first task.
  BufferRing buffers;
  std::optional<compiled::InTile> first_buffer;
  /// Of all of them. Nothing if one never ends or is not known.
  std::optional<std::uint64_t> bytes = 0;
  std::uint64_t tasks = 0;
  std::set<std::uint32_t> arguments;
  /// Bit n: a descriptor sends packets with id n.
  std::uint32_t packet_ids = 0;
  /// Otherwise packets may bring their ids with their data.
  bool labels_all = true;
};

using ChannelKey = std::pair<Tile, DmaChannel>;
using NumberInTile = std::pair<Tile, std::uint8_t>;

/// One configuration, while the instructions that follow its load are played on it.
class ArrayState {
 public:
  ArrayState(const Geometry& geometry, const compiled::Configuration& configuration, Names names);

  void apply(const compiled::RegisterWrite& write);
  void apply(const compiled::AddressPatch& patch);

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] const Names& names() const { return names_; }
  /// After all writes so far.
  [[nodiscard]] const RegisterImage& image() const { return image_; }
  [[nodiscard]] const std::map<ChannelKey, ChannelWork>& channels() const { return channels_; }
  /// As the configuration has them, or else as they were when the run first started them. Those that the run writes
  /// into interface tiles are left out, since it uses each for many transfers.
  [[nodiscard]] const std::map<NumberInTile, compiled::StoredDescriptor>& descriptors() const { return descriptors_; }
  [[nodiscard]] const std::map<NumberInTile, std::uint32_t>& initial_locks() const { return initial_locks_; }

 private:
  void find_initial_locks(const compiled::Configuration& configuration);
  void start(const compiled::QueuedTask& task);

  Geometry geometry_;
  Names names_;
  RegisterImage image_;
  std::map<ChannelKey, ChannelWork> channels_;
  std::map<NumberInTile, compiled::StoredDescriptor> descriptors_;
  std::map<NumberInTile, std::uint32_t> initial_locks_;
  /// The kernel argument that each descriptor was last pointed at.
  std::map<NumberInTile, std::uint32_t> arguments_;
};

/// In the order of `Setup::flows`.
[[nodiscard]] std::vector<Flow> flows_of(const ArrayState& state);

/// Fills in the locks, descriptors, cores and tiles of a setup that has its flows.
void add_resources(const ArrayState& state, Setup& setup);

/// In words, such as "wait for S2MM 0 of (0,0)". A write is described after it has been applied; a load is not for
/// this.
[[nodiscard]] InstructionText describe_instruction(const compiled::Instruction& instruction, const ArrayState& state);

}  // namespace aieutil::overview
