#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.hpp"
#include "model/activity.hpp"
#include "model/core_program.hpp"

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

}  // namespace aieutil::status
