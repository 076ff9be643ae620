#include "model/activity.hpp"

#include <algorithm>
#include <array>

namespace aieutil::status {
namespace {

struct StatusMeaning {
  Field field;
  CoreActivity activity;
};

constexpr auto waiting_bits = std::to_array<StatusMeaning>({
    {.field = CoreRegisters::lock_stall, .activity = CoreActivity::waits_for_lock},
    {.field = CoreRegisters::stream_in_stall, .activity = CoreActivity::reads_stream},
    {.field = CoreRegisters::stream_out_stall, .activity = CoreActivity::writes_stream},
    {.field = CoreRegisters::cascade_in_stall, .activity = CoreActivity::reads_cascade},
    {.field = CoreRegisters::cascade_out_stall, .activity = CoreActivity::writes_cascade},
});

std::optional<Tile> core_tile_beside(const Geometry& geometry, Tile tile, Side side) {
  const int column = tile.column.value + (side == Side::east) - (side == Side::west);
  const int row = tile.row.value + (side == Side::north) - (side == Side::south);
  if (column < 0 || column >= geometry.columns || row <= geometry.memory_rows || row >= geometry.rows) return {};
  return tile_at(static_cast<unsigned>(column), static_cast<unsigned>(row));
}

}  // namespace

CoreActivity activity_of(const CoreState& core) {
  const auto has = [&](Field field) { return field.is_set(core.status); };
  if (has(CoreRegisters::error_halt) || has(CoreRegisters::debug_halt) || has(CoreRegisters::ecc_error_stall)) {
    return CoreActivity::halted;
  }
  if (has(CoreRegisters::done)) return CoreActivity::done;
  if (!has(CoreRegisters::enabled) || has(CoreRegisters::reset)) return CoreActivity::off;
  for (const StatusMeaning& meaning : waiting_bits) {
    if (has(meaning.field)) return meaning.activity;
  }
  return CoreActivity::executing;
}

std::optional<Tile> memory_beside(const Geometry& geometry, Tile core, Side side) {
  if (side == (geometry.memory_is_east(core) ? Side::east : Side::west)) return core;
  return core_tile_beside(geometry, core, side);
}

std::optional<Tile> awaited_memory(const Geometry& geometry, Tile tile, const CoreState& core) {
  const std::uint32_t sides = CoreRegisters::lock_stall.get(core.status);
  for (const Side side : all_sides) {
    if (bit(static_cast<unsigned>(side)).is_set(sides)) return memory_beside(geometry, tile, side);
  }
  return std::nullopt;
}

std::vector<Tile> cores_reaching(const Geometry& geometry, Tile memory) {
  std::vector<Tile> cores{memory};
  for (const Side side : {Side::south, Side::north, geometry.memory_is_east(memory) ? Side::east : Side::west}) {
    if (const std::optional<Tile> core = core_tile_beside(geometry, memory, side)) cores.push_back(*core);
  }
  return cores;
}

ChannelView channel_view(const Geometry& geometry, Tile tile, const ChannelState& state) {
  const ChannelStatusFields fields = dma_of(geometry.generation, geometry.kind_of(tile)).status(state.channel);
  ChannelView view{.queue_size = static_cast<std::uint8_t>(fields.queue_size.get(state.status)),
                   .queue_overflow = fields.queue_overflow.is_set(state.status),
                   .current_descriptor = static_cast<std::uint8_t>(fields.current_descriptor.get(state.status))};
  if (fields.stalled_on_lock.is_set(state.status)) {
    view.activity = ChannelActivity::waits_for_lock;
  } else if (fields.stalled_on_stream.is_set(state.status)) {
    view.activity = ChannelActivity::waits_for_stream;
  } else if (fields.state.get(state.status) == 1) {
    view.activity = ChannelActivity::starting;
  } else if (fields.state.is_set(state.status) || fields.running.is_set(state.status)) {
    view.activity = ChannelActivity::running;
  }
  return view;
}

Descriptor descriptor_of(const Geometry& geometry, Tile tile, const DescriptorState& state) {
  DescriptorWords words{};
  std::copy_n(state.registers.begin(), std::min(state.registers.size(), words.size()), words.begin());
  return decode_descriptor(geometry.generation, geometry.kind_of(tile), words);
}

std::vector<Descriptor> descriptors_of(const Geometry& geometry, Tile tile, const ChannelState& state) {
  std::vector<Descriptor> descriptors;
  if (!state.descriptors) return descriptors;
  for (const DescriptorState& one : *state.descriptors) descriptors.push_back(descriptor_of(geometry, tile, one));
  return descriptors;
}

std::vector<const EventInfo*> errors_in(Generation generation, const RaisedEvents& raised) {
  const EventTable& table = events_of(generation, raised.module);
  std::vector<const EventInfo*> errors;
  for (const EventInfo& event : table.all()) {
    if (table.is_error(event) && raised.contains(event.id)) errors.push_back(&event);
  }
  return errors;
}

bool never_raised(Generation generation, const TileState& state, std::initializer_list<std::string_view> events) {
  const RaisedEvents* raised = state.events_of(Module::core);
  if (raised == nullptr) return false;
  const auto was_raised = [&](std::string_view name) {
    return raised->contains(events_of(generation, Module::core).id_of(name));
  };
  return was_raised("ACTIVE") && std::ranges::none_of(events, was_raised);
}

bool is_in_use(const Geometry& geometry, const TileState& state) {
  const auto has_task = [&](const ChannelState& channel) {
    return channel_view(geometry, state.tile, channel).activity != ChannelActivity::idle;
  };
  const auto has_error = [&](const RaisedEvents& raised) { return !errors_in(geometry.generation, raised).empty(); };
  return (state.core && activity_of(*state.core) != CoreActivity::off) ||
         std::ranges::any_of(state.channels, has_task) || std::ranges::any_of(state.events, has_error);
}

}  // namespace aieutil::status
