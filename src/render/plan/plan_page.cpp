#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "model/event_list.hpp"
#include "render/plan/plan.hpp"

namespace aieutil::plan {
namespace {

/// Past this many, the tiles of a group are shown as boxes, without names.
constexpr std::size_t most_named_tiles = 16;

/// Entries of one module that one selector asked for, and that have the same events.
struct EntryGroup {
  std::string events;
  std::vector<const PlanEntry*> entries;
};

std::vector<EntryGroup> group_entries(std::span<const PlanEntry> entries, Generation generation) {
  std::map<std::tuple<Module, std::uint32_t, std::uint32_t, std::string, std::string>, EntryGroup> by_kind;
  for (const PlanEntry& entry : entries) {
    const std::string events =
        join_each(entry.events, ", ", [&](const PlannedEvent& event) { return written_name(event, generation); });
    EntryGroup& group = by_kind[{entry.unit.module, entry.origin.line, entry.origin.column,
                                 entry.origin.file + entry.metric_set, events}];
    group.events = events;
    group.entries.push_back(&entry);
  }
  return transformed(by_kind, [](const auto& kind) { return kind.second; });
}

/// "input channel 2", or nothing.
std::string channel_text(const PlanEntry& entry) {
  if (entry.channels.empty()) return "";
  return fmt::format("{}{}channel{} {}", entry.direction ? name_of(*entry.direction) : "", entry.direction ? " " : "",
                     entry.channels.size() == 1 ? "" : "s", join_numbers(entry.channels, "+"));
}

/// Joins tiles, given in order, into boxes: first up each column, then across columns.
std::vector<TileRange> boxes_of(std::span<const Tile> tiles) {
  std::vector<TileRange> strips;
  for (const Tile tile : tiles) {
    const bool extends = !strips.empty() && strips.back().high.column == tile.column &&
                         strips.back().high.row.value + 1 >= tile.row.value;
    if (!extends) strips.push_back({.low = tile});
    strips.back().high = tile;
  }
  std::vector<TileRange> boxes;
  for (const TileRange& strip : strips) {
    const auto beside = std::ranges::find_if(boxes, [&](const TileRange& box) {
      return box.high.column.value + 1 == strip.low.column.value && box.low.row == strip.low.row &&
             box.high.row == strip.high.row;
    });
    if (beside == boxes.end()) {
      boxes.push_back(strip);
    } else {
      beside->high = strip.high;
    }
  }
  return boxes;
}

std::string box_text(TileRange box) {
  return to_string(box.low) + (box.low == box.high ? "" : "-" + to_string(box.high));
}

std::string boxes_text(std::span<const PlanEntry* const> entries) {
  std::map<std::string, std::vector<Tile>> by_channel;
  for (const PlanEntry* entry : entries) by_channel[channel_text(*entry)].push_back(entry->unit.tile);
  std::vector<std::string> parts;
  parts.reserve(by_channel.size());
  for (const auto& [channel, tiles] : by_channel) {
    parts.push_back(join_each(boxes_of(tiles), ", ", box_text) + (channel.empty() ? "" : " " + channel));
  }
  return join(parts, "; ") + " (--verbose lists each)";
}

/// Lines break between tiles, never between a tile and its name.
void print_tiles(std::string_view label, std::span<const PlanEntry* const> entries, Page& page) {
  constexpr std::size_t label_width = 22;
  constexpr std::size_t margins = 4;
  std::vector<std::string> lines;
  for (const PlanEntry* entry : entries) {
    const std::string channel = channel_text(*entry);
    const std::string tile = to_string(entry->unit.tile) + (entry->name.empty() ? "" : " " + entry->name) +
                             (channel.empty() ? "" : " [" + channel + "]");
    if (!lines.empty()) lines.back() += ',';
    if (lines.empty() || label_width + margins + lines.back().size() + tile.size() >= page.width()) {
      lines.push_back(tile);
    } else {
      lines.back() += ' ' + tile;
    }
  }
  page.field(label, lines.front());
  for (const std::string& line : std::span(lines).subspan(1)) page.definition("", label_width, line);
}

std::string origin_text(const Location& origin) {
  return origin.line == 0 ? origin.file : fmt::format("{}:{}", origin.file, origin.line);
}

void print_entries(std::span<const PlanEntry> entries, Purpose purpose, Generation generation, Page& page) {
  for (const EntryGroup& group : group_entries(entries, generation)) {
    const PlanEntry& first = *group.entries.front();
    std::string title = fmt::format("{} {}", name_of(first.unit.module), first.metric_set);
    if (first.bytes) title += " of " + count_of(*first.bytes, "byte");
    if (purpose == Purpose::trace) title += fmt::format(" ({})", name_of(first.mode));
    if (!first.origin.file.empty()) title += ", from " + origin_text(first.origin);
    page.blank();
    page.paragraph(title, Tone::strong);
    page.field("  Events", group.events);
    const std::string label = fmt::format("  Tiles ({})", format_count(group.entries.size()));
    if (page.style().verbose || group.entries.size() <= most_named_tiles) {
      print_tiles(label, group.entries, page);
    } else {
      page.field(label, boxes_text(group.entries));
    }
  }
}

std::string watch_text(const MemoryWatch& watch) {
  std::vector<std::string> parts = transformed(watch.watchpoints, [](const Watchpoint& point) {
    const char* accesses = !point.writes ? "reads of" : !point.reads ? "writes to" : "accesses to";
    return fmt::format("{} {:#x}", accesses, point.byte_address);
  });
  if (!watch.locks.empty()) parts.push_back("locks " + join_numbers(watch.locks, ", "));
  return join(parts, "; ");
}

void print_profile(const ProfilePlan& profile, Generation generation, Page& page) {
  page.heading("Profile plan");
  page.field("Poll interval", format_time(profile.interval));
  if (profile.start_iteration) page.field("Timing starts", fmt::format("at iteration {}", *profile.start_iteration));
  for (const LatencyPair& pair : profile.latencies) {
    page.field("Latency", fmt::format("{} to {}, word {}", profile.entries.at(pair.source).name,
                                      profile.entries.at(pair.destination).name, std::max(pair.word, 1U)));
  }
  std::map<std::string, std::vector<Unit>> watched;
  for (const MemoryWatch& watch : profile.watches) watched[watch_text(watch)].push_back(watch.unit);
  for (const auto& [text, units] : watched) {
    page.field("Watching", fmt::format("{} on {}", text,
                                       units.size() == 1 ? to_string(units.front()) : count_of(units.size(), "tile")));
  }
  print_entries(profile.entries, Purpose::profile, generation, page);
}

std::string start_text(const TracePlan& trace) {
  if (trace.start == TraceStart::iteration) return fmt::format("at iteration {}", trace.start_iteration);
  if (trace.start == TraceStart::kernel_event) return "at the kernel's event0()";
  return trace.start_delay == Cycles{} ? "at once" : "after " + count_of(trace.start_delay.value, "cycle");
}

void print_trace(const TracePlan& trace, Generation generation, Page& page) {
  page.heading("Trace plan");
  page.field("Start", start_text(trace));
  if (trace.stop_on_event1) page.field("Stop", "at the kernel's event1()");
  page.field("Buffer", format_bytes(trace.buffer_bytes) + (trace.reuse_buffer ? ", reused" : ""));
  if (trace.periodic_offload)
    page.field("Offload", fmt::format("every {} under 'record'", format_time(trace.offload_interval)));
  if (traits_of(generation).needs_keep_alive) {
    page.field("Keep-alive",
               fmt::format("{}: a counter's event joins the slots of each core tile", name_of(trace.keep_alive)));
  }
  print_entries(trace.entries, Purpose::trace, generation, page);
}

}  // namespace
}  // namespace aieutil::plan

namespace aieutil {

void print(const Plan& plan, Generation generation, Page& page) {
  if (plan.profile) plan::print_profile(*plan.profile, generation, page);
  if (plan.profile && plan.trace) page.blank();
  if (plan.trace) plan::print_trace(*plan.trace, generation, page);
}

}  // namespace aieutil
