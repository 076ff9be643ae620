#include "diagnosis/observe.hpp"

#include <algorithm>

#include "status/activity.hpp"

namespace aieutil::diagnosis {
namespace {

using status::ArraySnapshot;
using status::TileState;

bool has_core_that(const ArraySnapshot& snapshot, bool (*test)(status::CoreActivity)) {
  return std::ranges::any_of(snapshot.tiles,
                             [&](const TileState& state) { return state.core && test(activity_of(*state.core)); });
}

/// Interface tiles are left out, because trace may flow there while the graph stands.
bool seems_stuck(const ArraySnapshot& before, const ArraySnapshot& after) {
  const auto executes = [](status::CoreActivity activity) { return activity == status::CoreActivity::executing; };
  const auto is_still = [&](const TileState& state) { return state.tile.row.value == 0 || stood_still(before, state); };
  return has_core_that(after, status::is_waiting) && !has_core_that(after, executes) &&
         std::ranges::all_of(after.tiles, is_still);
}

}  // namespace

std::vector<ArraySnapshot> observe(Device& device, const Design& design) {
  const ArraySnapshot first = status::take_snapshot(device, design);
  // Each wait is as long as all before it and a half, so that no steady rhythm looks like standing still.
  for (Nanoseconds waited, wait = first_wait;; wait = Nanoseconds{waited.value * 3 / 2 + 1}) {
    wait = std::min(wait, longest_wait - waited);
    device.wait(wait);
    waited += wait;
    ArraySnapshot last = status::take_snapshot(device, design);
    if (!seems_stuck(first, last) || are_apart(first, last, long_stillness) || waited >= longest_wait) {
      return {first, std::move(last)};
    }
  }
}

std::optional<Cycles> cycles_between(const ArraySnapshot& before, const ArraySnapshot& after) {
  std::optional<Cycles> least;
  for (const TileState& now : after.tiles) {
    const TileState* then = before.find(now.tile);
    if (then == nullptr || !then->timer || !now.timer) continue;
    if (*now.timer < *then->timer) return std::nullopt;
    least = std::min(least.value_or(Cycles{UINT64_MAX}), *now.timer - *then->timer);
  }
  return least;
}

bool are_apart(const ArraySnapshot& before, const ArraySnapshot& after, Cycles cycles) {
  if (const std::optional<Cycles> passed = cycles_between(before, after)) return *passed >= cycles;
  return to_seconds(after.uptime) - to_seconds(before.uptime) >= 0.99 * to_seconds(longest_wait);
}

bool stood_still(const ArraySnapshot& before, const TileState& after) {
  const TileState* then = before.find(after.tile);
  const auto same_channel = [](const status::ChannelState& left, const status::ChannelState& right) {
    return left.status == right.status && left.write_count == right.write_count;
  };
  return then != nullptr && then->core == after.core && then->locks == after.locks &&
         std::ranges::equal(then->channels, after.channels, same_channel);
}

}  // namespace aieutil::diagnosis
