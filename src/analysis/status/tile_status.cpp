#include <fmt/core.h>

#include <map>

#include "analysis/status/array_reports.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "model/status_words.hpp"

namespace aieutil::status {
namespace {

std::vector<NamedText> lock_texts(Generation generation, const std::vector<std::uint8_t>& locks) {
  std::vector<NamedText> texts;
  texts.reserve(locks.size());
  for (const std::uint8_t value : locks) {
    texts.push_back({.name = std::to_string(texts.size()),
                     .value = !traits_of(generation).has_counting_locks ? std::string(flag_lock_words.at(value % 4U))
                                                                        : std::to_string(value)});
  }
  return texts;
}

NamedText event_numbers(Generation generation, const RaisedEvents& raised) {
  std::vector<std::string> numbers;
  for (const EventInfo& event : events_of(generation, raised.module).all()) {
    if (raised.contains(event.id)) numbers.push_back(std::to_string(event.id.value));
  }
  return {.name = std::string(linux_module_name(raised.module)), .value = join(numbers, ", ")};
}

NamedGroup errors_by_category(Generation generation, const RaisedEvents& raised) {
  std::map<std::string, std::vector<std::string>> names;
  for (const EventInfo* error : errors_in(generation, raised)) {
    names[std::string(error->category ? name_of(*error->category) : "not_fatal")].emplace_back(error->name);
  }
  NamedGroup group{.name = std::string(linux_module_name(raised.module))};
  for (const auto& [category, events] : names) group.items.push_back({.name = category, .value = join(events, ", ")});
  return group;
}

NamedGroup descriptor_texts(std::uint8_t index, const Descriptor& descriptor) {
  NamedGroup group{.name = std::to_string(index)};
  const auto add = [&](std::string name, auto value) {
    group.items.push_back({std::move(name), fmt::format("{}", value)});
  };
  add("base_address", fmt::format("{:#x}", descriptor.byte_address));
  add("buffer_length", descriptor.words);
  if (descriptor.acquire) {
    add("lock_acquire_id", unsigned{descriptor.acquire->lock});
    add("lock_acquire_value", int{descriptor.acquire->value});
  }
  if (descriptor.release) {
    add("lock_release_id", unsigned{descriptor.release->lock});
    add("lock_release_value", int{descriptor.release->value});
  }
  if (descriptor.packet) add("packet_id", unsigned{descriptor.packet->id});
  if (descriptor.next) add("next_bd", unsigned{*descriptor.next});
  add("valid_bd", descriptor.valid ? 1 : 0);
  return group;
}

std::vector<NamedGroup> descriptors_in_use(const Geometry& geometry, const TileState& state) {
  std::map<std::uint8_t, Descriptor> by_index;
  for (const ChannelState& channel : state.channels) {
    if (!channel.descriptors) continue;
    for (const DescriptorState& one : *channel.descriptors)
      by_index[one.index] = descriptor_of(geometry, state.tile, one);
  }
  return transformed(by_index, [](const auto& entry) { return descriptor_texts(entry.first, entry.second); });
}

}  // namespace

std::string core_status_text(std::uint32_t status) {
  std::vector<std::string> words{CoreRegisters::enabled.is_set(status) ? "enabled" : "disabled"};
  for (unsigned index = 1; index < core_status_words.size(); ++index) {
    if (bit(index).is_set(status)) words.emplace_back(core_status_words.at(index));
  }
  return join(words, ", ");
}

std::string channel_status_text(DmaDirection direction, ChannelActivity activity) {
  return std::string(channel_status_words(direction).at(static_cast<std::size_t>(activity)));
}

std::optional<std::string> register_text(std::optional<std::uint32_t> value) {
  if (!value) return std::nullopt;
  return fmt::format("{:#010x}", *value);
}

TileStatus describe_tile(const Geometry& geometry, const TileState& state, std::string name) {
  TileStatus tile{.tile = state.tile,
                  .name = std::move(name),
                  .gated = state.gated,
                  .in_use = is_in_use(geometry, state),
                  .core = state.core,
                  .fifo_words = state.fifo_words,
                  .locks = lock_texts(geometry.generation, state.locks),
                  .descriptors = descriptors_in_use(geometry, state)};
  for (const ChannelState& channel : state.channels) {
    tile.channels.push_back({.channel = channel.channel,
                             .view = channel_view(geometry, state.tile, channel),
                             .words_written = channel.write_count});
  }
  if (!state.events.empty()) tile.errors.emplace();
  for (const Module module : all_modules) {
    const RaisedEvents* raised = state.events_of(module);
    if (raised == nullptr) continue;
    tile.events.push_back(event_numbers(geometry.generation, *raised));
    NamedGroup errors = errors_by_category(geometry.generation, *raised);
    if (!errors.items.empty()) tile.errors->push_back(std::move(errors));
  }
  return tile;
}

}  // namespace aieutil::status
