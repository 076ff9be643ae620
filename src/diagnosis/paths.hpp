#pragma once

// The ways from a kernel or port to the next ones, with the buffers that the descriptors show along them.

#include <optional>
#include <vector>

#include "diagnosis/dataflow.hpp"
#include "status/snapshot.hpp"

namespace aieutil::diagnosis {

enum class Way : std::uint8_t { upstream, downstream };

/// The buffers behind one end of a stream.
struct Buffering {
  double words = 0;
  double depth = 0;
};

/// To a kernel or port, through any memory tiles.
struct DataPath {
  StageIndex peer = 0;
  /// Whether the core at either end reads or writes the stream itself, with no DMA.
  bool starts_in_core = false;
  bool ends_in_core = false;
  /// The iterations that the buffers hold: those at the start, and all beyond.
  double first_depth = 0;
  double further_depth = 0;
  /// The memory tiles on the way, and the cycles that one iteration's words need for it at best.
  double hops = 0;
  double transfer = 0;
};

class Paths {
 public:
  /// With no snapshot, no descriptor is known.
  Paths(const Dataflow& flow, const status::ArraySnapshot* snapshot) : flow_(flow), snapshot_(snapshot) {}

  /// Nothing for an end without a DMA, or whose descriptors are not known.
  [[nodiscard]] std::optional<Buffering> buffering_at(TilePort end) const;
  [[nodiscard]] std::vector<DataPath> from(StageIndex stage, Way way) const;

 private:
  [[nodiscard]] double depth_at(TilePort end) const;

  const Dataflow& flow_;
  const status::ArraySnapshot* snapshot_;
};

/// By stage: a number that grows along the data's way, if it is known.
using StageOrder = std::vector<std::optional<double>>;

/// No register shows a shared buffer or a cascade. Its likeliest other end is the neighbour that is next in order.
[[nodiscard]] std::optional<StageIndex> next_neighbour(const Dataflow& flow, const StageOrder& order, StageIndex kernel,
                                                       Way way);

}  // namespace aieutil::diagnosis
