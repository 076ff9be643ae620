#include "formats/design/core_links.hpp"

#include <algorithm>

#include "array/switch_map.hpp"

namespace aieutil::design {
namespace {

/// A core's numbers for its own locks follow those for its three neighbours'.
constexpr std::uint8_t first_own_lock = 48;

bool has_lock(Tile core, const std::set<std::uint8_t>& ids, std::pair<Tile, std::uint8_t> lock) {
  return std::ranges::any_of(ids, [&](std::uint8_t id) {
    const std::optional<scalar::TileLock> named = scalar::lock_of(core, id);
    return named && named->tile == lock.first && named->lock == lock.second;
  });
}

}  // namespace

LinkFinder::LinkFinder(const RegisterImage& image, const Geometry& geometry,
                       const std::vector<compiled::QueuedTask>& tasks)
    : image_(image), geometry_(geometry) {
  for (const compiled::QueuedTask& task : tasks) {
    if (geometry.kind_of(task.tile) != TileKind::core) continue;
    for (const std::uint8_t id : compiled::chain_from(image, geometry, task.tile, task.descriptor).ids) {
      const auto stored = compiled::stored_descriptor(image, geometry, task.tile, id);
      if (!stored || !stored->value.release) continue;
      Channel& channel =
          channels_.try_emplace({task.tile, stored->value.release->lock}, Channel{task.channel}).first->second;
      channel.addresses.insert(stored->value.byte_address);
    }
  }
}

std::set<std::uint8_t> LinkFinder::locks_of_own_dma(Tile core) const {
  std::set<std::uint8_t> ids;
  for (const auto& [lock, channel] : channels_) {
    if (lock.first == core) ids.insert(static_cast<std::uint8_t>(first_own_lock + lock.second));
  }
  return ids;
}

unsigned LinkFinder::initial_value(Lock lock) const {
  return image_.value(lock.first, dma_of(geometry_.generation, TileKind::core).lock_value(lock.second));
}

CoreLink LinkFinder::link_of_channel(Tile core, Tile owner, const Channel& channel,
                                     const std::vector<BufferName>& names) const {
  const bool fills = channel.channel.direction == DmaDirection::s2mm;
  CoreLink link{.direction = fills ? Direction::input : Direction::output,
                .buffers = static_cast<unsigned>(channel.addresses.size())};
  if (owner == core) link.channel = channel.channel.number;
  const auto named = std::ranges::find_if(
      names, [&](const BufferName& each) { return each.tile == owner && channel.addresses.contains(each.address); });
  if (named != names.end()) link.name = fifo_name(named->name, "_buff_");

  SwitchMap switches(image_, geometry_);
  const TilePort port{owner, dma_port(channel.channel)};
  std::set<Tile> peers;
  for (const RouteEnd& end : fills ? switches.upstream(port) : switches.downstream(port)) {
    if (end.kind == RouteEnd::Kind::endpoint) peers.insert(end.at.tile);
  }
  if (peers.size() == 1) link.peer = *peers.begin();
  return link;
}

/// Locks have no symbols, so one between cores can be named only if its tile holds a single FIFO that no DMA serves.
std::string LinkFinder::only_shared_fifo(Tile tile, const std::vector<BufferName>& names) const {
  std::set<std::string> shared;
  std::set<std::string> served;
  for (const BufferName& buffer : names) {
    std::string fifo = buffer.tile == tile ? fifo_name(buffer.name, "_buff_") : buffer.name;
    if (fifo == buffer.name) continue;
    const bool has_dma = std::ranges::any_of(channels_, [&](const auto& each) {
      return each.first.first == tile && each.second.addresses.contains(buffer.address);
    });
    (has_dma ? served : shared).insert(std::move(fifo));
  }
  std::erase_if(shared, [&](const std::string& fifo) { return served.contains(fifo); });
  return shared.size() == 1 ? *shared.begin() : "";
}

CoreLink LinkFinder::link_of_shared_lock(Tile core, Lock lock, const std::map<Tile, CoreSurvey>& surveys,
                                         const std::vector<BufferName>& names) const {
  // mlir-aie gives a FIFO two locks in a row: one counts its empty buffers, and the next its full ones.
  for (const auto& [tile, survey] : surveys) {
    if (!has_lock(tile, survey.released, lock)) continue;
    for (const int side : {1, -1}) {
      const Lock other{lock.first, static_cast<std::uint8_t>(lock.second + side)};
      const bool is_pair = has_lock(core, surveys.at(core).released, other) && has_lock(tile, survey.acquired, other);
      if (!is_pair || initial_value(side == 1 ? lock : other) == 0 || initial_value(side == 1 ? other : lock) != 0)
        continue;
      return {.name = only_shared_fifo(lock.first, names),
              .direction = side == 1 ? Direction::output : Direction::input,
              .peer = tile == core ? std::nullopt : std::optional(tile),
              .buffers = initial_value(lock) + initial_value(other)};
    }
    if (tile != core) return {.peer = tile};
  }
  return {};
}

std::vector<CoreLink> LinkFinder::links_of(Tile core, const std::map<Tile, CoreSurvey>& surveys,
                                           const std::vector<BufferName>& names) const {
  std::vector<CoreLink> links;
  for (const std::uint8_t id : surveys.at(core).acquired) {
    const std::optional<scalar::TileLock> named = scalar::lock_of(core, id);
    if (!named) continue;
    const Lock lock{named->tile, named->lock};
    const auto channel = channels_.find(lock);
    links.push_back(channel != channels_.end() ? link_of_channel(core, lock.first, channel->second, names)
                                               : link_of_shared_lock(core, lock, surveys, names));
  }
  // As MLIR lists them.
  std::ranges::stable_sort(links, {}, &CoreLink::name);
  return links;
}

}  // namespace aieutil::design
