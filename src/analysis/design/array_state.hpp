#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "analysis/design/report.hpp"
#include "array/dma_setup.hpp"

namespace aieutil::overview {

/// What the design's files call the things in one of its configurations. An unknown name is empty.
class Names {
 public:
  /// MLIR's layouts are tied to their configurations. All other names are of the one that the run `begins` in.
  Names(const Design& design, std::optional<std::size_t> configuration, bool begins);

  /// Null without MLIR.
  [[nodiscard]] const DeclaredLayout* layout() const { return layout_; }
  [[nodiscard]] std::string of_lock(Tile tile, std::uint8_t lock) const;
  /// The buffer in which a byte of a tile's memory lies.
  [[nodiscard]] std::string of_buffer(Tile tile, std::uint32_t address) const;
  /// The port or buffer that the metadata or the MLIR puts at the end of a flow.
  [[nodiscard]] std::string of_end(const FlowEnd& end, DmaDirection direction) const;
  /// The one object FIFO that leads from a tile to another.
  [[nodiscard]] std::string of_fifo(Tile producer, Tile consumer) const;
  /// With its name and functions.
  [[nodiscard]] Core core(Tile tile) const;
  [[nodiscard]] std::vector<SharedFifo> shared_fifos() const;

 private:
  struct Buffer {
    std::uint64_t end = 0;
    std::string name;
  };

  [[nodiscard]] Tile in_array(Tile own) const;

  /// Null for a configuration that the run does not begin in.
  const Design* design_ = nullptr;
  const DeclaredLayout* layout_ = nullptr;
  std::map<std::pair<Tile, std::uint8_t>, std::string> locks_;
  std::map<std::pair<Tile, std::uint32_t>, Buffer> buffers_;
};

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
  [[nodiscard]] const std::map<TileChannel, ChannelWork>& channels() const { return channels_; }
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
  std::map<TileChannel, ChannelWork> channels_;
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
