#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.hpp"
#include "model/activity.hpp"
#include "model/context.hpp"
#include "model/core_program.hpp"
#include "model/report_options.hpp"
#include "model/routes.hpp"

namespace aieutil::status {

struct NamedText {
  std::string name;
  std::string value;
};

/// The errors of one module by category, or the fields of one descriptor.
struct NamedGroup {
  std::string name;
  std::vector<NamedText> items;
};

struct ChannelStatus {
  DmaChannel channel;
  ChannelView view;
  std::optional<std::uint32_t> words_written;
};

/// One tile in the words of xbutil and the Linux driver.
struct TileStatus {
  Tile tile;
  /// Its kernels, buffers or ports; empty if the design has none there.
  std::string name;
  bool gated = false;
  bool in_use = false;
  std::optional<CoreState> core;
  /// The name of the core's PC, if its ELF file is known.
  std::optional<CorePosition> position;
  std::vector<ChannelStatus> channels;
  std::vector<std::uint32_t> fifo_words;
  std::vector<NamedText> locks;
  /// Empty if the device refused the event registers.
  std::optional<std::vector<NamedGroup>> errors;
  std::vector<NamedText> events;
  /// Those that a channel is working through, or last did.
  std::vector<NamedGroup> descriptors;
};

[[nodiscard]] TileStatus describe_tile(const Geometry& geometry, const TileState& state, std::string name);
/// "enabled, east_lock_stall".
[[nodiscard]] std::string core_status_text(std::uint32_t status);
[[nodiscard]] std::string channel_status_text(DmaDirection direction, ChannelActivity activity);
/// "0x000001ca".
[[nodiscard]] std::optional<std::string> register_text(std::optional<std::uint32_t> value);

// xbutil's three reports on the state of the array.

struct GraphStatus {
  /// Its position among the design's graphs. Cores that belong to none make a last entry without one.
  std::optional<std::size_t> id;
  std::string name;
  /// As its cores show it: "running", "end", "reset", "stop", "suspend" or "unknown".
  std::string status;
  std::vector<TileStatus> tiles;
  std::vector<IterationWord> iteration_words;
  std::vector<std::string> pl_kernels;
};

/// `aie`, under the JSON key "aie_metadata".
struct CoreTilesReport {
  Geometry geometry;
  std::vector<GraphStatus> graphs;
  std::vector<DesignPort> gmios;
  std::vector<RuntimeParameter> runtime_parameters;
  std::optional<ReportedRoutes> routes;
  std::optional<std::string> refusal;
};

/// `aiemem` and `aieshim`, under the JSON keys "aie_mem_status" and "aie_shim_status".
struct TileRowsReport {
  TileKind kind = TileKind::interface;
  std::vector<TileStatus> tiles;
  std::optional<std::string> refusal;
};

[[nodiscard]] CoreTilesReport aie_report(const ArraySnapshot& snapshot, const Context& context,
                                         const ReportOptions& options);
[[nodiscard]] TileRowsReport aiemem_report(const ArraySnapshot& snapshot, const Context& context,
                                           const ReportOptions& options);
[[nodiscard]] TileRowsReport aieshim_report(const ArraySnapshot& snapshot, const Context& context,
                                            const ReportOptions& options);

/// Adds the routes, if they could be read.
void add_routes(CoreTilesReport& report, const Routes& routes, const Context& context);

/// A tile has raised an error.
[[nodiscard]] bool has_findings(const CoreTilesReport& report);
[[nodiscard]] bool has_findings(const TileRowsReport& report);
[[nodiscard]] bool selects_nothing(const CoreTilesReport& report);
[[nodiscard]] bool selects_nothing(const TileRowsReport& report);

}  // namespace aieutil::status
