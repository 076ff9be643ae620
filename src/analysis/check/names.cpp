#include "analysis/check/names.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace aieutil::check {

std::string Names::instruction(std::uint32_t index) const {
  return fmt::format("{} {}", counts_lines_ ? "line" : "instruction", index);
}

std::string Names::of(TileChannel on) const {
  const auto named = std::ranges::find_if(
      design_.channel_names, [&](const ChannelName& one) { return one.tile == on.tile && one.channel == on.channel; });
  std::string place = fmt::format("{} of {}", to_string(on.channel), to_string(on.tile));
  if (named == design_.channel_names.end()) return place;
  return on.tile.row.value == 0 ? named->name : fmt::format("{} ({})", named->name, place);
}

std::string Names::core(Tile tile) const {
  const std::string name = name_at(design_, design_.in_array(tile));
  return name.empty() ? "core " + to_string(tile) : fmt::format("{} on core {}", name, to_string(tile));
}

std::string Names::lock(Tile tile, unsigned number) const {
  const std::string name = lock_name(design_, tile, number);
  return name.empty() ? fmt::format("lock {} of {}", number, to_string(tile)) : name;
}

}  // namespace aieutil::check
