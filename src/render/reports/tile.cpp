#include <fmt/core.h>

#include "base/json.hpp"
#include "base/text.hpp"
#include "render/reports/tile.hpp"

namespace aieutil::status {
namespace {

/// xbutil's order.
constexpr std::array listed_directions{DmaDirection::mm2s, DmaDirection::s2mm};

std::string_view queue_status_text(const ChannelView& view) { return view.queue_overflow ? "overflow" : "okay"; }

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
  void write(std::size_t level, std::string_view text) {
    page_.raw_line(fmt::format("{:{}}{}", "", 4 * level, printable(text)));
  }

  Page& page_;
};

void print_core(const CoreState& core, Outline& outline) {
  outline.title(1, "Core");
  outline.field(2, "Status", core_status_text(core.status));
  outline.field(2, "Program Counter", register_text(core.program_counter).value_or("not readable"));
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

Json named_texts_json(const std::vector<NamedText>& items) {
  Json list = Json::array();
  for (const NamedText& item : items) list.push_back(Json::object({{"name", item.name}, {"value", item.value}}));
  return list;
}

Json named_groups_json(const std::vector<NamedGroup>& groups, const std::string& name_key,
                       const std::string& items_key) {
  Json list = Json::array();
  for (const NamedGroup& group : groups) {
    list.push_back(Json::object({{name_key, group.name}, {items_key, named_texts_json(group.items)}}));
  }
  return list;
}

Json core_json(const CoreState& core) {
  return Json::object({{"status", core_status_text(core.status)},
                       {"program_counter", register_text(core.program_counter)},
                       {"link_register", register_text(core.link_register)},
                       {"stack_pointer", register_text(core.stack_pointer)}});
}

Json fifos_json(const std::vector<std::uint32_t>& words) {
  Json counters = Json::array();
  for (std::size_t index = 0; index < words.size(); ++index) {
    counters.push_back(
        Json::object({{"index", fmt::format("Counter{}", index)}, {"count", std::to_string(words[index])}}));
  }
  return Json::object({{"counters", std::move(counters)}});
}

Json dma_json(const TileStatus& tile, Keys keys) {
  const std::vector<ChannelStatus>& channels = tile.channels;
  Json dma = Json::object();
  if (keys == Keys::xbutil) dma["fifo"] = fifos_json(tile.fifo_words);
  for (const DmaDirection direction : listed_directions) {
    Json list = Json::array();
    for (const ChannelStatus& status : channels) {
      if (status.channel.direction != direction) continue;
      Json channel = Json::object({{"id", std::to_string(status.channel.number)},
                                   {"channel_status", channel_status_text(direction, status.view.activity)},
                                   {"queue_size", std::to_string(status.view.queue_size)},
                                   {"queue_status", queue_status_text(status.view)},
                                   {"current_bd", std::to_string(status.view.current_descriptor)}});
      if (keys == Keys::all) channel["words_written"] = status.words_written;
      list.push_back(std::move(channel));
    }
    dma[std::string(name_of(direction))] = Json::object({{"channel", std::move(list)}});
  }
  return dma;
}

}  // namespace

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
  if (tile.core) print_core(*tile.core, outline);
  if (!tile.channels.empty()) print_channels(tile.channels, outline);
  outline.list("Locks", tile.locks);
  if (tile.errors) outline.groups("Errors", "", *tile.errors);
  outline.list("Events", tile.events);
  outline.groups("BDs", "BD ", tile.descriptors);
}

Json tile_json(const TileStatus& tile, Keys keys) {
  Json json =
      Json::object({{"column", std::to_string(tile.tile.column.value)}, {"row", std::to_string(tile.tile.row.value)}});
  if (keys == Keys::all) {
    json["name"] = text_or_null(tile.name);
    json["gated"] = tile.gated;
  }
  // xbutil leaves out what a tile lacks or what could not be read.
  if (tile.core) json["core"] = core_json(*tile.core);
  if (!tile.channels.empty()) json["dma"] = dma_json(tile, keys);
  if (!tile.locks.empty()) json["locks"] = named_texts_json(tile.locks);
  if (tile.errors) json["errors"] = named_groups_json(*tile.errors, "module", "error");
  if (!tile.events.empty()) json["events"] = named_texts_json(tile.events);
  if (!tile.descriptors.empty()) json["bd_info"] = named_groups_json(tile.descriptors, "bd_num", "bd_details");
  return json;
}

}  // namespace aieutil::status
