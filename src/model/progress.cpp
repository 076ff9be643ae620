#include "model/progress.hpp"

#include <algorithm>

#include "model/activity.hpp"

namespace aieutil::diagnosis {
namespace {

using status::ArraySnapshot;
using status::TileState;

bool has_core_that(const ArraySnapshot& snapshot, bool (*test)(status::CoreActivity)) {
  return std::ranges::any_of(snapshot.tiles,
                             [&](const TileState& state) { return state.core && test(activity_of(*state.core)); });
}

/// Interface tiles are left out, because trace may flow there while the graph stands.
bool is_in_array(const TileState& state) { return state.tile.row.value != 0; }

bool holds_data_to_send(const Geometry& geometry, const TileState& state) {
  return is_in_array(state) && std::ranges::any_of(state.channels, [&](const status::ChannelState& channel) {
           const status::ChannelActivity activity = channel_view(geometry, state.tile, channel).activity;
           return channel.channel.direction == DmaDirection::mm2s &&
                  (activity == status::ChannelActivity::running ||
                   activity == status::ChannelActivity::waits_for_stream);
         });
}

}  // namespace

bool shows_progress(std::span<const ArraySnapshot> snapshots) {
  if (snapshots.empty()) return false;
  const ArraySnapshot& after = snapshots.back();
  const auto executes = [](status::CoreActivity activity) { return activity == status::CoreActivity::executing; };
  const auto moved = [&](const TileState& state) {
    return is_in_array(state) && !stood_still(snapshots.front(), state);
  };
  return has_core_that(after, executes) || std::ranges::any_of(after.tiles, moved) ||
         std::ranges::any_of(after.ports, &status::PortActivity::moved);
}

bool has_ended(const ArraySnapshot& snapshot) {
  const auto runs = [](status::CoreActivity activity) { return activity >= status::CoreActivity::executing; };
  return !has_core_that(snapshot, runs) && std::ranges::none_of(snapshot.tiles, [&](const TileState& state) {
    return holds_data_to_send(snapshot.geometry, state);
  });
}

std::uint64_t digest_of(const ArraySnapshot& snapshot) {
  std::string text;
  for (const TileState& state : snapshot.tiles) {
    if (!is_in_array(state)) continue;
    if (state.core) text += fmt::format("{} {} ", state.core->status, state.core->program_counter.value_or(0));
    for (const status::ChannelState& channel : state.channels)
      text += fmt::format("{} {} ", channel.status, channel.write_count.value_or(0));
    text.append(state.locks.begin(), state.locks.end());
  }
  return std::hash<std::string>{}(text);
}

std::optional<Cycles> cycles_between(const ArraySnapshot& before, const ArraySnapshot& after) {
  std::optional<Cycles> least;
  for (const TileState& now : after.tiles) {
    const TileState* then = before.find(now.tile);
    if (then == nullptr || !then->timer || !now.timer) continue;
    if (*now.timer < *then->timer) return std::nullopt;
    // An NPU does not say which tiles have no clock, and their timers stand.
    const Cycles passed = *now.timer - *then->timer;
    if (!least || *least == Cycles{} || (passed != Cycles{} && passed < *least)) least = passed;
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
