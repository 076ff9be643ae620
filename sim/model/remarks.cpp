#include "sim/model/remarks.hpp"

#include <algorithm>

namespace aieutil::sim {

void Remarks::doubt(Doubt::Kind kind, std::optional<Tile> tile, std::string_view reason) {
  const auto is_same = [&](const Doubt& doubt) { return doubt.kind == kind && doubt.tile == tile; };
  if (std::ranges::none_of(doubts, is_same)) doubts.push_back({kind, tile, std::string(reason)});
}

void Remarks::add(const Race& race) {
  const auto known = std::ranges::find_if(races, [&](const Race& other) {
    return other.kind == race.kind && other.tile == race.tile && other.channel == race.channel &&
           (race.channel || other.number == race.number);
  });
  if (known == races.end()) {
    races.push_back(race);
  } else if (race.is_certain && !known->is_certain) {
    *known = race;
  }
}

}  // namespace aieutil::sim
