#include <algorithm>

#include "sim/compiler/steps.hpp"

namespace aieutil::sim {
namespace {

/// A first-generation lock that is free, with the value 1.
constexpr std::uint8_t binary_lock_full = 2;

/// Buffers in a core tile that a writer fills and a reader empties in turn. Later generations count the free and the
/// full ones in two locks; the first has a lock for each, whose value says which it is.
class Ring {
 public:
  /// In data memory, with the tile's locks.
  static Ring in_memory(Layout& layout, Tile tile, const Edge& edge, unsigned initial) {
    const bool binary = !layout.geometry().traits().has_counting_locks;
    const std::uint32_t address = layout.take_memory(tile, std::uint64_t{4} * edge.words * edge.depth, edge);
    const std::uint8_t lock = layout.take_locks(tile, binary ? edge.depth : 2, edge);
    return {layout,
            {.tile = tile,
             .address = address,
             .bytes = 4 * edge.words,
             .depth = static_cast<std::uint8_t>(edge.depth),
             .lock_per_slot = binary},
            lock,
            initial};
  }

  /// Of a stream or a cascade, which no register shows.
  static Ring hidden(Layout& layout, Tile tile, unsigned depth, unsigned initial) {
    return {
        layout, {.tile = tile, .depth = static_cast<std::uint8_t>(depth)}, layout.take_private_locks(tile, 2), initial};
  }

  void withhold(Layout& layout) const { layout.binary().locks.push_back({buffers_.tile, first_lock_, 0}); }

  [[nodiscard]] Handover handover(const Edge& edge, bool writes, unsigned stall_bit) const {
    Handover use{.via = edge.via,
                 .words = edge.words,
                 .buffers = buffers_,
                 .stall_bit = static_cast<std::uint8_t>(stall_bit),
                 .is_shallow = edge.is_shallow,
                 .turn = writes ? edge.from_turn : edge.to_turn};
    use.buffers.written = writes;
    use.buffers.first_slot = static_cast<std::uint8_t>(writes ? initial_ % buffers_.depth : 0);
    const auto other_lock = static_cast<std::uint8_t>(first_lock_ + 1);
    if (buffers_.lock_per_slot) {
      constexpr std::int8_t empty = 0;
      constexpr std::int8_t full = 1;
      use.acquire = {.lock = first_lock_, .value = writes ? empty : full};
      use.release = {.lock = first_lock_, .value = writes ? full : empty};
    } else {
      use.acquire = {.lock = writes ? first_lock_ : other_lock, .value = -1};
      use.release = {.lock = writes ? other_lock : first_lock_, .value = 1};
    }
    return use;
  }

 private:
  Ring(Layout& layout, Rotation buffers, std::uint8_t first_lock, unsigned initial)
      : buffers_(buffers), first_lock_(first_lock), initial_(initial) {
    const auto set = [&](unsigned lock, unsigned value) {
      layout.binary().locks.push_back(
          {buffers.tile, static_cast<std::uint8_t>(first_lock + lock), static_cast<std::uint8_t>(value)});
    };
    if (buffers.lock_per_slot) {
      for (unsigned slot = 0; slot < initial; ++slot) set(slot, binary_lock_full);
    } else {
      set(0, buffers.depth - initial);
      set(1, initial);
    }
  }

  Rotation buffers_;
  std::uint8_t first_lock_;
  unsigned initial_;
};

/// One descriptor for each buffer, from the one that is used first.
std::vector<Descriptor> chain_for(const Handover& use) {
  const Rotation& buffers = use.buffers;
  std::vector<Descriptor> chain;
  for (unsigned turn = 0; turn < buffers.depth; ++turn) {
    const unsigned slot = (buffers.first_slot + turn) % buffers.depth;
    const auto step = [&](LockStep action) {
      return LockStep{.lock = static_cast<std::uint8_t>(action.lock + (buffers.lock_per_slot ? slot : 0)),
                      .value = action.value};
    };
    chain.push_back({.byte_address = buffers.address + buffers.bytes * slot,
                     .words = use.words,
                     .acquire = step(use.acquire),
                     .release = step(use.release)});
  }
  return chain;
}

/// The side on which a core finds a tile's memory, if it reaches it.
std::optional<Side> memory_side(const Geometry& geometry, Tile core, Tile memory) {
  const int east = memory.column.value - core.column.value;
  const int north = memory.row.value - core.row.value;
  if (east == 0 && north == 0) return own_memory_side(geometry, core);
  if (east == 0 && (north == 1 || north == -1)) return north == 1 ? Side::north : Side::south;
  if (north != 0 || east != (geometry.memory_is_east(core) ? -1 : 1)) return std::nullopt;
  return east == 1 ? Side::east : Side::west;
}

std::pair<Handover, Handover> lay_shared_edge(Layout& layout, const Edge& edge, Tile from, Tile to) {
  for (const Tile memory : {from, to}) {
    const std::optional<Side> writer_side = memory_side(layout.geometry(), from, memory);
    const std::optional<Side> reader_side = memory_side(layout.geometry(), to, memory);
    if (!writer_side || !reader_side) continue;
    const Ring ring = Ring::in_memory(layout, memory, edge, edge.initial);
    return {ring.handover(edge, true, static_cast<unsigned>(*writer_side)),
            ring.handover(edge, false, static_cast<unsigned>(*reader_side))};
  }
  layout.workload().refuse(
      edge, "via", fmt::format("cannot share memory: {} and {} are not neighbours", to_string(from), to_string(to)));
}

void check_cascade(const Layout& layout, const Edge& edge, Tile from, Tile to) {
  const Workload& workload = layout.workload();
  const std::vector<Tile> successors = layout.geometry().cascade_successors(from);
  if (std::ranges::count(successors, to) == 0) {
    std::string places = successors.empty() ? "nowhere" : "only to " + to_string(successors.front());
    if (successors.size() > 1) places += " or " + to_string(successors.back());
    workload.refuse(edge, "via", fmt::format("has no cascade: that of {} leads {}", to_string(from), places));
  }
  for (const Edge* earlier = workload.edges.data(); earlier != &edge; ++earlier) {
    if (earlier->via == Via::cascade && (earlier->from == edge.from || earlier->to == edge.to)) {
      workload.refuse(edge, "via", "needs a second cascade, and a core has one in and one out");
    }
  }
}

}  // namespace

Side own_memory_side(const Geometry& geometry, Tile core) {
  return geometry.memory_is_east(core) ? Side::east : Side::west;
}

std::pair<Handover, TilePort> lay_routed_end(Layout& layout, const Edge& edge, EdgeEnd end) {
  const bool writes = end == EdgeEnd::from;
  const Tile tile = layout.workload().tile_of(writes ? edge.from : edge.to);
  const unsigned initial = writes ? 0 : edge.initial;
  if (edge.via == Via::stream) {
    const SwitchPort port = layout.take_core_stream(tile, writes ? PortRole::slave : PortRole::master, edge);
    // A shallow stream starts with neither a free nor a full buffer, so each step waits for the kernel.
    const Ring ring = Ring::hidden(layout, tile, writes ? 1 : edge.depth, initial);
    if (edge.is_shallow) ring.withhold(layout);
    const Handover stream = ring.handover(edge, !writes, 0);
    layout.binary().image.feeds.push_back({.port = {tile, port},
                                           .tasks = layout.workload().iterations,
                                           .words = edge.words,
                                           .acquire = stream.acquire,
                                           .release = stream.release});
    return {ring.handover(edge, writes, port.number), {tile, port}};
  }
  const DmaChannel channel = layout.take_channel(tile, writes ? DmaDirection::mm2s : DmaDirection::s2mm, edge);
  const Ring ring = Ring::in_memory(layout, tile, edge, initial);
  layout.start_channel({tile, channel}, chain_for(ring.handover(edge, !writes, 0)), edge.depth, edge);
  return {ring.handover(edge, writes, static_cast<unsigned>(own_memory_side(layout.geometry(), tile))),
          {tile, dma_port(channel)}};
}

std::pair<Handover, Handover> lay_direct_edge(Layout& layout, const Edge& edge) {
  const Tile from = layout.workload().tile_of(edge.from);
  const Tile to = layout.workload().tile_of(edge.to);
  if (edge.via == Via::shared) return lay_shared_edge(layout, edge, from, to);
  check_cascade(layout, edge, from, to);
  const Ring ring = Ring::hidden(layout, to, edge.depth, edge.initial);
  return {ring.handover(edge, true, 0), ring.handover(edge, false, 0)};
}

}  // namespace aieutil::sim
