#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/design.hpp"

// What a design is, for someone who did not write it. Every tile here is in the design's own columns.

namespace aieutil::overview {

/// What stands at one end of a flow.
enum class EndKind : std::uint8_t { host, pl, memory_tile, core_memory, core_stream, trace, control, tokens, nothing };
constexpr auto enum_names(EndKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"host", "pl", "memory_tile", "core_memory", "core_stream", "trace", "control", "tokens", "nothing"});
}

/// The buffers that take turns on a DMA channel.
struct BufferRing {
  std::size_t count = 0;
  /// Of the largest. Nothing if a descriptor is not known.
  std::optional<std::uint64_t> bytes;
};

struct FlowEnd {
  Tile tile;
  /// An interface tile's channel is `dma`, not the south port that it lies behind.
  PortKind port = PortKind::dma;
  std::uint8_t channel = 0;
  EndKind kind = EndKind::nothing;
  /// Nothing for the host's, and for a channel that is never started.
  std::optional<BufferRing> buffers;
};

struct Flow {
  FlowEnd source;
  /// Of a broken route, the last port that it reaches.
  FlowEnd destination;
  /// Nothing for a circuit.
  std::optional<std::uint8_t> packet_id;
  std::string name;
  /// In one run. Known only where the host sends or receives it.
  std::optional<std::uint64_t> bytes;
  /// The tiles that the source's words pass, on the way to any of their destinations.
  std::vector<Tile> route;

  [[nodiscard]] bool carries_data() const;
};

/// A FIFO in the memory that two neighbouring cores share. It has no route.
struct SharedFifo {
  Tile producer;
  Tile consumer;
  std::string name;
  std::optional<unsigned> buffers;
};

struct Lock {
  Tile tile;
  std::uint8_t lock = 0;
  /// Nothing on the first generation, which does not set its locks by writes.
  std::optional<std::uint32_t> initial;
  std::string name;
};

struct LockUse {
  Tile tile;
  std::uint8_t lock = 0;
  int value = 0;
};

struct BufferDescriptor {
  Tile tile;
  std::uint8_t id = 0;
  /// As the descriptor has it: a memory tile's own memory begins at 0x80000.
  std::optional<std::uint64_t> address;
  std::optional<std::uint64_t> bytes;
  std::optional<LockUse> acquire;
  std::optional<LockUse> release;
  std::optional<std::uint8_t> next;
  /// False if the file lacks some of its words. The three above are then not known.
  bool is_whole = true;
  /// Of its buffer.
  std::string name;
};

/// The neighbours that a core's cascade is set to come from and go to.
struct CascadeSides {
  PortKind input = PortKind::north;
  PortKind output = PortKind::south;
};

/// One that is set up. Whether it is used shows only in the programs.
struct Cascade {
  Tile source;
  Tile destination;
};

struct Core {
  Tile tile;
  std::string name;
  std::optional<std::uint32_t> program_bytes;
  std::optional<bool> is_enabled;
  std::optional<CascadeSides> cascade;
  /// Nothing without its ELF file.
  std::optional<std::vector<ProgramFunction>> functions;
};

struct Share {
  std::uint32_t used = 0;
  std::uint32_t capacity = 0;
};

/// A tile that the design uses, if only for a route.
struct TileUse {
  Tile tile;
  TileKind kind = TileKind::core;
  Share memory_bytes;
  Share locks;
  Share descriptors;
  Share program_bytes;
  /// The streams that leave it for each neighbour.
  unsigned south = 0, west = 0, north = 0, east = 0;
  /// A flow begins or ends here.
  bool is_end = false;
};

/// The array as one configuration leaves it, with what the run adds to that.
struct Setup {
  std::string name;
  /// The run begins in it or loads it.
  bool is_used = false;
  /// From the inputs to the outputs; then trace and control.
  std::vector<Flow> flows;
  std::vector<SharedFifo> shared_fifos;
  std::vector<Cascade> cascades;
  std::vector<Lock> locks;
  std::vector<BufferDescriptor> descriptors;
  std::vector<Core> cores;
  std::vector<TileUse> tiles;
  /// Memory is counted from the MLIR's buffers; otherwise from what descriptors cover.
  bool has_declared_buffers = false;
};

/// All that one interface channel moves in a run.
struct HostTransfer {
  Tile tile;
  DmaChannel channel;
  /// Nothing if a task never ends, or has a descriptor that is not known.
  std::optional<std::uint64_t> bytes;
  std::uint64_t tasks = 0;
  /// The kernel's buffers that it reads or writes, counted from 0.
  std::vector<std::uint32_t> arguments;
  bool is_trace = false;
  std::string name;
};

struct InstructionText {
  std::uint32_t index = 0;
  /// "write", "masked_write", "block_write", "poll", "wait", "patch", "load" or "other".
  std::string_view operation;
  std::optional<Tile> tile;
  std::string text;
};

/// One playing of the instruction stream.
struct Run {
  std::string name;
  std::vector<HostTransfer> host_transfers;
  /// Without trace.
  std::optional<std::uint64_t> bytes_in;
  std::optional<std::uint64_t> bytes_out;
  /// The names of the configurations that it loads, in order.
  std::vector<std::string> loads;
  std::vector<InstructionText> instructions;
};

struct DesignReport {
  std::string source;
  /// Nothing if no file tells.
  std::optional<Generation> generation;
  Geometry geometry;
  /// False if the shape in `geometry` is only the likeliest.
  bool array_is_known = true;
  unsigned columns = 0;
  /// The one that the run begins in comes first. None without an xclbin, a PDI or CDO files.
  std::vector<Setup> setups;
  /// In place of `setups`: what other files say of the cores.
  std::vector<Core> named_cores;
  /// Nothing without an instruction stream.
  std::optional<Run> run;
  /// What is not shown or not known, and what to give for it.
  std::vector<std::string> notes;
};

[[nodiscard]] DesignReport describe(const Design& design);

}  // namespace aieutil::overview
