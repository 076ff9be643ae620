#include <fmt/core.h>

#include "base/json.hpp"
#include "render/reports/array.hpp"

namespace aieutil::status {
namespace {

/// xbutil's own keys alone, or with ours beside them.
enum class Keys : std::uint8_t { xbutil, all };

Json named_texts_json(const std::vector<NamedText>& items) {
  return json_list(items, [](const NamedText& item) {
    return Json::object({{"name", item.name}, {"value", item.value}});
  });
}

Json named_groups_json(const std::vector<NamedGroup>& groups, const std::string& name_key,
                       const std::string& items_key) {
  return json_list(groups, [&](const NamedGroup& group) {
    return Json::object({{name_key, group.name}, {items_key, named_texts_json(group.items)}});
  });
}

Json core_state_json(const CoreState& core) {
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
  Json dma = Json::object();
  if (keys == Keys::xbutil) dma["fifo"] = fifos_json(tile.fifo_words);
  for (const DmaDirection direction : listed_directions) {
    Json list = Json::array();
    for (const ChannelStatus& status : tile.channels) {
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

Json tile_json(const TileStatus& tile, Keys keys) {
  Json json =
      Json::object({{"column", std::to_string(tile.tile.column.value)}, {"row", std::to_string(tile.tile.row.value)}});
  if (keys == Keys::all) {
    json["name"] = text_or_null(tile.name);
    json["gated"] = tile.gated;
  }
  // xbutil leaves out what a tile lacks or what could not be read.
  if (tile.core) json["core"] = core_state_json(*tile.core);
  if (tile.position && keys == Keys::all) json["core"]["position"] = to_json(*tile.position);
  if (!tile.channels.empty()) json["dma"] = dma_json(tile, keys);
  if (!tile.locks.empty()) json["locks"] = named_texts_json(tile.locks);
  if (tile.errors) json["errors"] = named_groups_json(*tile.errors, "module", "error");
  if (!tile.events.empty()) json["events"] = named_texts_json(tile.events);
  if (!tile.descriptors.empty()) json["bd_info"] = named_groups_json(tile.descriptors, "bd_num", "bd_details");
  return json;
}

}  // namespace
}  // namespace aieutil::status
