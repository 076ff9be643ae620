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

}  // namespace
}  // namespace aieutil::status
