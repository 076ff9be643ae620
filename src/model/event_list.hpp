#pragma once

// The notation of event lists, which the table of metric sets and users' own lists share. Events have ',' or '+'
// between them, and each may have one qualifier:
//
//   PORT_RUNNING_0@s2mm1            the port of a DMA channel
//   PORT_RUNNING_0@master_north2    any port of the tile's switch
//   GROUP_LOCK@0x3                  a group, narrowed to the members with these bits
//   DMA_S2MM_0_STALLED_LOCK@rise    an edge of the event: `rise` or `fall`
//   DMA_S2MM_N_STALLED_LOCK         the event of the selector's channel

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/plan.hpp"

namespace aieutil::plan {

/// What the selector and the design must still supply before an event can be counted.
enum class Needs : std::uint8_t {
  nothing,
  /// A PORT_ event without a qualifier.
  port,
  /// A memory tile's SEL event.
  selection,
  /// An event written with `_N_`. It holds the id for channel 0, which that for channel 1 follows.
  channel_number
};

struct ListedEvent {
  PlannedEvent event;
  Needs needs = Needs::nothing;
  /// Which of the watched ports or channels it takes.
  std::uint8_t position = 0;
  /// The direction of a DMA event.
  std::optional<DmaDirection> dma;
};

[[nodiscard]] std::vector<std::string_view> split_event_list(std::string_view list);

/// Reads one event of the first of `modules` that has it. Nothing if none does; throws `Error` for a wrong qualifier.
/// An edge's id is that of the first detector.
[[nodiscard]] std::optional<ListedEvent> parse_event(std::string_view word, Generation generation,
                                                     std::span<const Module> modules);

/// The event's name, or for an edge that of its input.
[[nodiscard]] std::string watched_name(const PlannedEvent& event, Generation generation);
/// The same, with `@rise` or `@fall` for an edge.
[[nodiscard]] std::string written_name(const PlannedEvent& event, Generation generation);

/// Gives each edge a detector of its own, in order.
void number_edges(std::span<ListedEvent> events, Generation generation);

}  // namespace aieutil::plan
