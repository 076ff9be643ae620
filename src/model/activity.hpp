#pragma once

// What the raw registers of a snapshot mean.

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "arch/module_registers.hpp"
#include "array/descriptor.hpp"
#include "model/snapshot.hpp"

namespace aieutil::status {

enum class CoreActivity : std::uint8_t {
  /// In reset or disabled, and never run to its end.
  off,
  done,
  /// Stopped by an error or a debugger.
  halted,
  /// Running instructions. A bank conflict, which passes by itself, counts as that.
  executing,
  waits_for_lock,
  reads_stream,
  writes_stream,
  reads_cascade,
  writes_cascade,
};

[[nodiscard]] CoreActivity activity_of(const CoreState& core);
[[nodiscard]] constexpr bool is_waiting(CoreActivity activity) { return activity >= CoreActivity::waits_for_lock; }

/// The tile whose memory and locks a core reaches on one side, which on one side is its own.
[[nodiscard]] std::optional<Tile> memory_beside(const Geometry& geometry, Tile core, Side side);
/// The tile that has the lock that a core waits for.
[[nodiscard]] std::optional<Tile> awaited_memory(const Geometry& geometry, Tile tile, const CoreState& core);
/// The tiles whose cores reach the memory of a core tile, itself first.
[[nodiscard]] std::vector<Tile> cores_reaching(const Geometry& geometry, Tile memory);

enum class ChannelActivity : std::uint8_t {
  idle,
  starting,
  /// On the first generation also a channel that waits for its stream, which that generation does not show.
  running,
  waits_for_lock,
  waits_for_stream,
};

struct ChannelView {
  ChannelActivity activity = ChannelActivity::idle;
  std::uint8_t queue_size = 0;
  bool queue_overflow = false;
  std::uint8_t current_descriptor = 0;

  friend bool operator==(const ChannelView&, const ChannelView&) = default;
};

[[nodiscard]] ChannelView channel_view(const Geometry& geometry, Tile tile, const ChannelState& state);
[[nodiscard]] Descriptor descriptor_of(const Geometry& geometry, Tile tile, const DescriptorState& state);
/// The current descriptor first. Empty if it is not valid or the device refused them.
[[nodiscard]] std::vector<Descriptor> descriptors_of(const Geometry& geometry, Tile tile, const ChannelState& state);

/// The error events that a module has raised, in order of number.
[[nodiscard]] std::vector<const EventInfo*> errors_in(Generation generation, const RaisedEvents& raised);

/// Whether the sticky bits show that a core has run and has raised none of `events`.
[[nodiscard]] bool never_raised(Generation generation, const TileState& state,
                                std::initializer_list<std::string_view> events);

/// Whether a core was started, a channel has a task, or an error was raised.
[[nodiscard]] bool is_in_use(const Geometry& geometry, const TileState& state);

}  // namespace aieutil::status
