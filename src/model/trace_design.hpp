#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/core_design.hpp"
#include "model/trace_recording.hpp"

namespace aieutil::trace {

/// A trace unit as a design sets it up.
struct DesignedUnit {
  PartitionColumn column;
  AbsoluteRow row;
  Module module = Module::core;
  TraceMode mode = TraceMode::event_time;
  std::vector<TraceSlot> slots;
  std::optional<std::uint8_t> packet_id;
  std::optional<std::string> metric_set;
  bool timer_resets_at_start = false;
  /// The functions that the tile's core calls, joined by "+"; empty if unknown.
  std::string kernel;
  /// In the design's own columns.
  std::optional<CoreDesign> core;
};

/// The bytes of the trace buffer that one of several designs writes.
struct TraceSlice {
  std::string design;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::vector<DesignedUnit> units;
};

/// What a file that was built or written with a trace says about its slots.
struct TraceDesign {
  std::string source;
  Generation generation = Generation::aie_ml;
  /// Neither the file nor `--board` named the generation.
  bool generation_is_inferred = false;
  /// The file's columns are the array's already.
  bool is_placed = false;
  /// The lowest column at which a partition can start.
  ArrayColumn lowest_start;
  std::vector<DesignedUnit> units;
  /// In place of `units`, where several designs share the buffer.
  std::vector<TraceSlice> slices;
};

constexpr std::uint64_t design_size_limit = std::uint64_t{256} << 20;
constexpr std::uint64_t runtime_config_size_limit = std::uint64_t{32} << 20;

/// Reads MLIR, a transaction (insts.bin, insts.txt) or XRT's aie_event_runtime_config.json. Nothing if the content
/// is none of those; `Error` if it is one and is broken. `board` serves where the file names no generation.
[[nodiscard]] std::optional<TraceDesign> read_trace_design(const SharedSource& source, std::optional<Geometry> board);

}  // namespace aieutil::trace
