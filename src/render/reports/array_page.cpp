#include <fmt/core.h>

#include "base/text.hpp"
#include "render/reports/array.hpp"

namespace aieutil::status {
namespace {

/// Writes xbutil's nested blocks, four columns to a level.
class Outline {
 public:
  explicit Outline(Page& page) : page_(page) {}

  void title(std::size_t level, std::string_view text) { write(level, fmt::format("{}:", text)); }
  void field(std::size_t level, std::string_view label, std::string_view value) {
    write(level, fmt::format("{:<22}: {}", label, value));
  }
  void fields(std::size_t level, const std::vector<NamedText>& items) {
    for (const NamedText& item : items) field(level, item.name, item.value);
  }
  void list(std::string_view heading, const std::vector<NamedText>& items) {
    if (items.empty()) return;
    title(1, heading);
    fields(2, items);
    blank();
  }
  void groups(std::string_view heading, std::string_view prefix, const std::vector<NamedGroup>& groups) {
    if (groups.empty()) return;
    title(1, heading);
    for (const NamedGroup& group : groups) {
      title(2, fmt::format("{}{}", prefix, group.name));
      fields(3, group.items);
    }
    blank();
  }
  void blank() { page_.blank(); }

 private:
  void write(std::size_t level, std::string_view text) { page_.line(fmt::format("{:{}}{}", "", 4 * level - 2, text)); }

  Page& page_;
};

void print_core(const CoreState& core, const std::optional<CorePosition>& position, Outline& outline) {
  outline.title(1, "Core");
  outline.field(2, "Status", core_status_text(core.status));
  outline.field(2, "Program Counter", register_text(core.program_counter).value_or("not readable"));
  if (position) outline.field(2, "Function", to_string(*position));
  outline.field(2, "Link Register", register_text(core.link_register).value_or("not readable"));
  outline.field(2, "Stack Pointer", register_text(core.stack_pointer).value_or("not readable"));
}

void print_channels(const std::vector<ChannelStatus>& channels, Outline& outline) {
  outline.title(1, "DMA");
  for (const DmaDirection direction : listed_directions) {
    outline.title(2, to_upper(name_of(direction)));
    outline.title(3, "Channel");
    for (const ChannelStatus& status : channels) {
      if (status.channel.direction != direction) continue;
      outline.field(4, "Id", std::to_string(status.channel.number));
      outline.field(4, "Channel Status", channel_status_text(direction, status.view.activity));
      outline.field(4, "Queue Size", std::to_string(status.view.queue_size));
      outline.field(4, "Queue Status", queue_status_text(status.view));
      outline.field(4, "Current BD", std::to_string(status.view.current_descriptor));
      outline.blank();
    }
  }
}

/// The lines under a `Core [ 0]` or `Tile[ 0]` heading.

void print_tile(const TileStatus& tile, Page& page) {
  Outline outline(page);
  outline.field(1, "Column", std::to_string(tile.tile.column.value));
  outline.field(1, "Row", std::to_string(tile.tile.row.value));
  if (!tile.name.empty()) outline.field(1, "Name", tile.name);
  if (tile.gated) {
    outline.field(1, "Clock", "gated, so its registers cannot be read");
    outline.blank();
    return;
  }
  if (tile.core) print_core(*tile.core, tile.position, outline);
  if (!tile.channels.empty()) print_channels(tile.channels, outline);
  outline.list("Locks", tile.locks);
  if (tile.errors) outline.groups("Errors", "", *tile.errors);
  outline.list("Events", tile.events);
  outline.groups("BDs", "BD ", tile.descriptors);
}

void print_refusal(const std::optional<std::string>& refusal, Page& page) {
  if (refusal) page.paragraph("Some registers could not be read and are left out: " + *refusal, Tone::warning);
}

void print_graph(const GraphStatus& graph, Page& page) {
  page.line(fmt::format("GRAPH[{:>2}] {:<10}: {}", graph.id ? std::to_string(*graph.id) : "-", "Name", graph.name));
  page.line(fmt::format("{:10}{:<10}: {}", "", "Status", graph.status));
  page.line(fmt::format("  {:<6}{:<20}{:<20}{}", "SNo.", "Core [C:R]", "Name", "Status"));
  for (std::size_t index = 0; index < graph.tiles.size(); ++index) {
    const TileStatus& tile = graph.tiles[index];
    const std::string place = fmt::format("{}:{}", tile.tile.column.value, tile.tile.row.value);
    const std::string unread = tile.gated ? "gated" : "not readable";
    page.line(fmt::format("  [{:2}]   {:<19}{:<19} {}", index, place, tile.name,
                          tile.core ? core_status_text(tile.core->status) : unread));
  }
  page.blank();
  for (std::size_t index = 0; index < graph.tiles.size(); ++index) {
    page.raw_line(fmt::format("Core [{:2}]", index));
    print_tile(graph.tiles[index], page);
  }
}

}  // namespace

RowWords words_for(TileKind kind) {
  if (kind == TileKind::memory) {
    return {.heading = "AIE Memory",
            .subheading = "Mem Status",
            .description = "Aie_Mem_Status",
            .none = "No memory tiles are active on the device"};
  }
  return {
      .heading = "AIE Shim", .subheading = "Shim Status", .description = "Aie_Shim_Status", .none = no_active_columns};
}

std::vector<GmioField> gmio_fields(const DesignPort& port, std::size_t index) {
  return {{.label = "Id", .key = "id", .value = std::to_string(index)},
          {.label = "Name", .key = "name", .value = port.graph + "." + port.name},
          {.label = "Logical Name", .key = "logical_name", .value = port.logical_name},
          {.label = "Type", .key = "type", .value = port.direction == Direction::input ? "0" : "1"},
          {.label = "Shim column", .key = "shim_column", .value = std::to_string(port.tile.column.value)},
          {.label = "Channel Number",
           .key = "channel_number",
           .value = std::to_string(port.channel.value_or(DmaChannel{}).number)},
          {.label = "Stream Id", .key = "stream_id", .value = std::to_string(port.stream.number)}};
}

void print(const CoreTilesReport& report, Page& page) {
  page.heading("AIE");
  print_refusal(report.refusal, page);
  page.line(report.graphs.empty() ? no_active_columns : "Aie_Metadata");
  for (const GraphStatus& graph : report.graphs) print_graph(graph, page);
  for (std::size_t index = 0; index < report.gmios.size(); ++index) {
    page.line(fmt::format("GMIO: [{:2}]", index));
    for (const GmioField& field : gmio_fields(report.gmios[index], index)) {
      page.line(fmt::format("  {:<22}: {}", field.label, field.value));
    }
  }
}

void print(const TileRowsReport& report, Page& page) {
  const RowWords words = words_for(report.kind);
  page.heading(words.heading);
  print_refusal(report.refusal, page);
  page.line(report.tiles.empty() ? words.none : words.subheading);
  const auto is_used = [](const TileStatus& tile) { return tile.in_use || !tile.name.empty(); };
  const bool shows_all = page.style().verbose || report.tiles.size() == 1;
  std::size_t unused = 0;
  for (std::size_t index = 0; index < report.tiles.size(); ++index) {
    if (!shows_all && !is_used(report.tiles[index])) {
      ++unused;
      continue;
    }
    page.raw_line(fmt::format("Tile[{:2}]", index));
    print_tile(report.tiles[index], page);
  }
  if (unused > 0) page.line(count_of(unused, "tile") + " idle or gated; --verbose or -f json shows all");
}

}  // namespace aieutil::status
