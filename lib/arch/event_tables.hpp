#pragma once

#include <vector>

#include "arch/events.hpp"

/// The rows behind `events_of`.
namespace aieutil::event_tables {

/// One event, with the members of `EventInfo`, or a numbered series such as PORT_IDLE_0 to PORT_IDLE_7.
struct Row {
  unsigned id = 0;
  /// In a series, '#' stands for 0, 1, 2 and so on.
  std::string_view name;
  unsigned logical = 0;
  std::uint8_t group = 0;
  unsigned bit = 0;
  std::optional<ErrorCategory> category;
  bool needs_dma = false;
  /// The length of a series. From one event to the next, `id` and `bit` grow by `step` and `logical` by `logical_step`.
  unsigned count = 1;
  unsigned step = 1;
  unsigned logical_step = step;
};

/// In order of id.
[[nodiscard]] std::vector<EventInfo> events_in(std::span<const Row> rows);
/// Keeps a name that was put together, for as long as the program runs.
[[nodiscard]] std::string_view kept_name(std::string name);

[[nodiscard]] std::vector<EventInfo> aie(Module module);
[[nodiscard]] std::vector<EventInfo> aie_ml(Module module);
[[nodiscard]] std::vector<EventInfo> aie2p(Module module);
[[nodiscard]] std::vector<EventInfo> aie2ps(Module module);

}  // namespace aieutil::event_tables
