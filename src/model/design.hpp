#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arch/dma.hpp"
#include "arch/geometry.hpp"
#include "array/compiled_design.hpp"
#include "base/source.hpp"
#include "base/units.hpp"
#include "model/core_design.hpp"
#include "model/declared_layout.hpp"
#include "model/trace_recording.hpp"

namespace aieutil {

/// Where the runtime writes the number of iterations that a core is to run.
struct IterationWord {
  Tile core;
  Tile memory;
  std::uint32_t address = 0;

  static void fields(auto& self, auto& field) {
    field("core", self.core);
    field("memory", self.memory);
    field("address", self.address);
  }
};

/// A run-time parameter. Nothing is measured of one, so it is kept as xbutil lists it.
struct RuntimeParameter {
  struct Property {
    std::string key;
    std::string value;

    static void fields(auto& self, auto& field) {
      field("key", self.key);
      field("value", self.value);
    }
  };
  std::vector<Property> properties;

  static void fields(auto& self, auto& field) { field("properties", self.properties); }
};

struct DesignGraph {
  std::string name;
  std::vector<Tile> cores;
  /// Core tiles whose DMA it uses, whether or not it uses their core.
  std::vector<Tile> dma_tiles;
  std::vector<IterationWord> iteration_words;
  /// Its kernels in the programmable logic.
  std::vector<std::string> pl_kernels;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("cores", self.cores);
    field("iteration_words", self.iteration_words);
    field("pl_kernels", self.pl_kernels);
    field("dma_tiles", self.dma_tiles);
  }
};

struct DesignKernel {
  std::string graph;
  /// The compiler's "<function>.<instance>".
  std::string function;
  /// What reports call it: the instance.
  std::string name;
  Tile tile;
  /// The tiles whose DMA feeds it. Only the newest metadata tells.
  std::vector<Tile> dma_tiles;

  static void fields(auto& self, auto& field) {
    field("graph", self.graph);
    field("function", self.function);
    field("name", self.name);
    field("tile", self.tile);
    field("dma_tiles", self.dma_tiles);
  }
};

struct DesignBuffer {
  std::string graph;
  std::string full_name;
  /// What reports call it: the last dotted part.
  std::string name;
  Tile tile;
  std::vector<DmaChannel> channels;

  static void fields(auto& self, auto& field) {
    field("graph", self.graph);
    field("full_name", self.full_name);
    field("name", self.name);
    field("tile", self.tile);
    field("channels", self.channels);
  }
};

struct DesignPort {
  std::string graph;
  /// What reports call it: the last dotted part of the compiler's name.
  std::string name;
  std::string logical_name;
  PortType type = PortType::plio;
  Direction direction = Direction::input;
  Tile tile;
  /// A SOUTH port of the tile's switch.
  SwitchPort stream;
  /// GMIO only: its channel, the number that the metadata has for that, and its bursts in units of 16 bytes.
  std::optional<DmaChannel> channel;
  std::optional<std::uint8_t> listed_channel;
  std::optional<std::uint8_t> burst_beats;

  static void fields(auto& self, auto& field) {
    field("graph", self.graph);
    field("name", self.name);
    field("logical_name", self.logical_name);
    field("type", self.type);
    field("direction", self.direction);
    field("tile", self.tile);
    field("stream", self.stream);
    field("listed_channel", self.listed_channel);
    field("burst_beats", self.burst_beats);
    field("channel", self.channel);
  }
};

/// An interface S2MM channel that the compiler set aside to receive trace.
struct TraceChannel {
  Tile tile;
  DmaChannel channel;
  std::optional<std::uint8_t> descriptor;
  std::uint8_t burst_beats = 4;

  static void fields(auto& self, auto& field) {
    field("tile", self.tile);
    field("channel", self.channel);
    field("descriptor", self.descriptor);
    field("burst_beats", self.burst_beats);
  }
};

/// The buffer that a DMA channel fills or drains.
struct ChannelName {
  Tile tile;
  DmaChannel channel;
  std::string name;
};

/// A symbol in a tile's data memory.
struct BufferName {
  Tile tile;
  /// From the start of that memory.
  std::uint32_t address = 0;
  std::string name;
  std::optional<std::uint32_t> bytes;
};

/// The bytes of the trace buffer that one of several designs writes, where they take turns in one partition.
struct TraceSlice {
  std::string design;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::vector<CoreDesign> cores;
  std::vector<TracedUnit> trace_units;
};

/// All that is known of what runs on the array. Each of the user's files adds its part.
struct Design {
  /// The files' names, or "the device".
  std::string source;
  Geometry geometry;
  Partition partition;
  /// Neither a file nor `--board` named the array, so `geometry` is only the likeliest.
  bool array_is_guessed = false;
  /// False while `partition` is only the leftmost that the design could be loaded into.
  bool is_placed = true;
  /// Other first columns that fit the trace as well as the partition's.
  std::vector<ArrayColumn> other_places;

  // From the Vitis compiler's metadata: in the array's columns, and in the compiler's order.

  /// Without it, the lists of this group are empty.
  bool has_metadata = false;
  /// A compile-time figure. Empty for Ryzen AI, whose files give the same number whatever the real clock.
  std::optional<Megahertz> clock;
  std::vector<DesignGraph> graphs;
  std::vector<DesignKernel> kernels;
  std::vector<DesignBuffer> buffers;
  std::vector<DesignPort> ports;
  std::vector<TraceChannel> trace_channels;
  std::vector<RuntimeParameter> runtime_parameters;
  /// The compiler raises INSTR_EVENT_0 once in each iteration.
  bool marks_iterations = false;
  /// The metadata names graphs and their tiles, but says nothing of kernels and buffers.
  bool lacks_tile_mapping = false;

  // From all other files: in the design's own columns, which count from the partition's first.

  /// The register writes of its xclbin, PDI or CDO files, and its instructions. A capture keeps neither these nor the
  /// layouts.
  std::shared_ptr<const compiled::CompiledDesign> compiled;
  /// One for each device of its MLIR.
  std::vector<DeclaredLayout> layouts;
  /// The text of that MLIR, from which a design without binaries can still be checked.
  SharedSource mlir;
  /// In order of tile.
  std::vector<CoreDesign> cores;
  std::vector<ChannelName> channel_names;
  std::vector<BufferName> buffer_names;
  /// The file that says which trace units the design sets up, even if it sets up none; else empty.
  std::string trace_source;
  std::vector<TracedUnit> trace_units;
  /// In place of `cores` and `trace_units`, where several designs share the trace buffer.
  std::vector<TraceSlice> slices;

  /// Where a tile in the design's own columns lies in the array.
  [[nodiscard]] Tile in_array(Tile own) const {
    return tile_at(own.column.value + partition.first.value, own.row.value);
  }
  /// The core on a tile of the array; null if nothing is known of it.
  [[nodiscard]] const CoreDesign* core_at(Tile tile) const;
  /// Null without its ELF file.
  [[nodiscard]] const CoreProgram* program_at(Tile tile) const;

  static void fields(auto& self, auto& field) {
    field("source", self.source);
    field("geometry", self.geometry);
    field("partition", self.partition);
    field("has_metadata", self.has_metadata);
    field("clock_mhz", self.clock);
    field("graphs", self.graphs);
    field("kernels", self.kernels);
    field("buffers", self.buffers);
    field("ports", self.ports);
    field("trace_channels", self.trace_channels);
    field("runtime_parameters", self.runtime_parameters);
    field("marks_iterations", self.marks_iterations);
    field("lacks_tile_mapping", self.lacks_tile_mapping);
    field("cores", self.cores);
  }
  /// Refuses tiles, ports and channels that the array does not have.
  void validate(const JsonField& field) const;
};

/// A design of which only the array's shape is known. Throws `Error` if the partition does not fit the array.
[[nodiscard]] Design bare_design(Geometry geometry, Partition partition);

/// What every report calls a tile: its kernels or buffers, or else the first functions that its core calls, joined by
/// "+". Empty if there are none.
[[nodiscard]] std::string name_at(const Design& design, Tile tile);
/// What the MLIR of a single device calls a lock, whose tile is in the design's own columns. Empty if unknown.
[[nodiscard]] std::string lock_name(const Design& design, Tile own, unsigned lock);
/// Every tile that the metadata names, in order, each once.
[[nodiscard]] std::vector<Tile> tiles_of(const Design& design);

}  // namespace aieutil
