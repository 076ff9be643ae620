#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "analysis/diagnosis/paths.hpp"
#include "base/lists.hpp"
#include "model/activity.hpp"

namespace aieutil::diagnosis {
namespace {

/// The usual one first.
constexpr std::array guessed_depths{2U, 1U, 3U, 4U};

/// For each lock in use that no descriptor names, the buffers that it stands for.
std::vector<unsigned> spare_locks(const status::ArraySnapshot& snapshot, const status::TileState& state) {
  std::set<unsigned> named;
  for (const status::ChannelState& channel : state.channels) {
    for (const Descriptor& descriptor : descriptors_of(snapshot.geometry, state.tile, channel)) {
      if (descriptor.acquire) named.insert(descriptor.acquire->lock);
      if (descriptor.release) named.insert(descriptor.release->lock);
    }
  }
  std::vector<unsigned> buffers;
  for (unsigned lock = 0; lock < state.locks.size(); ++lock) {
    const unsigned count = snapshot.geometry.traits().has_counting_locks ? state.locks[lock]
                           : has_raised(snapshot, {state.tile, Module::memory}, fmt::format("LOCK_{}_ACQ", lock)) ? 1U
                                                                                                                  : 0U;
    if (count > 0 && !named.contains(lock)) buffers.push_back(count);
  }
  return buffers;
}

/// The depths that the buffers of a tile may have: of one, or of two.
std::vector<std::vector<unsigned>> possible_depths(const std::vector<unsigned>& locks, Generation generation,
                                                   bool has_ended) {
  std::vector<std::vector<unsigned>> depths;
  if (!traits_of(generation).has_counting_locks) {
    const unsigned total = std::accumulate(locks.begin(), locks.end(), 0U);
    if (total > 0) depths.push_back({total});
    for (unsigned first = total / 2; first > 0; --first) depths.push_back({first, total - first});
  } else if (!has_ended) {
    for (const unsigned depth : guessed_depths) depths.push_back({depth});
  } else if (!locks.empty()) {
    for (const unsigned depth : locks) depths.push_back({depth});
    if (locks.size() > 1) depths.push_back({locks[0], locks[1]});
  }
  return depths;
}

/// Those of which one owns the memory come first.
std::vector<KernelPair> possible_pairs(const Dataflow& flow, const status::ArraySnapshot& snapshot, Tile memory,
                                       const StageOrder& order) {
  std::vector<StageIndex> users;
  for (const Tile core : status::cores_reaching(snapshot.geometry, memory)) {
    const std::optional<StageIndex> kernel = flow.kernel_at(core);
    if (kernel && has_raised(snapshot, {core, Module::core}, "INSTR_LOCK_ACQUIRE_REQ")) users.push_back(*kernel);
  }
  std::vector<KernelPair> pairs;
  for (const StageIndex from : users) {
    for (const StageIndex to : users) {
      if (from != to && (!order[from] || !order[to] || order[from] <= order[to])) pairs.push_back({from, to});
    }
  }
  std::stable_partition(pairs.begin(), pairs.end(), [&](KernelPair pair) {
    return flow[pair.from].tile == memory || flow[pair.to].tile == memory;
  });
  return pairs;
}

}  // namespace

std::vector<KernelPair> cascades(const Dataflow& flow, const status::ArraySnapshot& snapshot) {
  std::vector<KernelPair> pairs;
  for (const status::TileState& state : snapshot.tiles) {
    const std::optional<StageIndex> writer = flow.kernel_at(state.tile);
    if (!writer || !has_raised(snapshot, {state.tile, Module::core}, "INSTR_CASCADE_PUT")) continue;
    for (const StageIndex reader : flow.neighbours_of(*writer)) {
      const Tile tile = flow[reader].tile;
      if (contains(snapshot.geometry.cascade_successors(state.tile), tile) &&
          has_raised(snapshot, {tile, Module::core}, "INSTR_CASCADE_GET"))
        pairs.push_back({*writer, reader});
    }
  }
  // A core has one cascade in and one out, so a pair is void if both its ends have another partner.
  const std::vector<KernelPair> all = pairs;
  std::erase_if(pairs, [&](KernelPair pair) {
    return std::ranges::count(all, pair.from, &KernelPair::from) > 1 &&
           std::ranges::count(all, pair.to, &KernelPair::to) > 1;
  });
  return pairs;
}

std::vector<SharedMemory> shared_memories(const Dataflow& flow, const status::ArraySnapshot& snapshot,
                                          const StageOrder& order, bool has_ended) {
  std::vector<SharedMemory> memories;
  for (const status::TileState& state : snapshot.tiles) {
    if (snapshot.geometry.kind_of(state.tile) != TileKind::core) continue;
    const std::vector<KernelPair> pairs = possible_pairs(flow, snapshot, state.tile, order);
    SharedMemory memory;
    for (const std::vector<unsigned>& depths :
         possible_depths(spare_locks(snapshot, state), snapshot.geometry.generation, has_ended)) {
      for (const KernelPair& pair : pairs) {
        if (depths.size() == 1) memory.push_back({{pair, depths[0]}});
        for (const KernelPair& other : pairs) {
          const bool is_new = depths.size() == 2 && (depths[0] == depths[1] ? &pair < &other : &pair != &other);
          if (is_new) memory.push_back({{pair, depths[0]}, {other, depths[1]}});
        }
      }
    }
    if (memory.empty()) continue;
    // The locks may also guard a run-time parameter.
    memory.emplace_back();
    memories.push_back(std::move(memory));
  }
  return memories;
}

}  // namespace aieutil::diagnosis
