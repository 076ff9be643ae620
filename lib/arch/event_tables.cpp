#include "arch/event_tables.hpp"

#include <algorithm>
#include <deque>

namespace aieutil::event_tables {

std::string_view kept_name(std::string name) {
  static std::deque<std::string> names;
  return names.emplace_back(std::move(name));
}

std::vector<EventInfo> events_in(std::span<const Row> rows) {
  std::vector<EventInfo> events;
  for (const Row& row : rows) {
    for (unsigned index = 0; index < row.count; ++index) {
      std::string_view name = row.name;
      if (row.count > 1) name = kept_name(std::string(name).replace(name.find('#'), 1, std::to_string(index)));
      events.push_back({.id = EventId{static_cast<std::uint8_t>(row.id + index * row.step)},
                        .name = name,
                        .logical = static_cast<std::uint16_t>(row.logical + index * row.logical_step),
                        .group = row.group,
                        .bit = static_cast<std::uint8_t>(row.group == 0 ? 0 : row.bit + index * row.step),
                        .category = row.category,
                        .needs_dma = row.needs_dma});
    }
  }
  std::ranges::sort(events, {}, &EventInfo::id);
  return events;
}

}  // namespace aieutil::event_tables
