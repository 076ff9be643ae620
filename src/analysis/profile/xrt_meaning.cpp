#include "analysis/profile/xrt_meaning.hpp"

#include <algorithm>

#include "arch/event_meaning.hpp"

namespace aieutil::profile {
namespace {

constexpr std::uint16_t transfer_number = 3600;
constexpr std::uint16_t latency_number = 3601;

struct EventBase {
  std::uint16_t first;
  std::uint16_t count;
  Module module;
};
/// The first four are those of XRT up to 2024.1. They do not overlap the later ones, so the version need not be known.
constexpr std::array event_bases{
    EventBase{.first = 0, .count = 128, .module = Module::core},
    EventBase{.first = 128, .count = 128, .module = Module::memory},
    EventBase{.first = 256, .count = 128, .module = Module::interface},
    EventBase{.first = 384, .count = 256, .module = Module::memory_tile},
    EventBase{.first = 1000, .count = 128, .module = Module::memory},
    EventBase{.first = 2000, .count = 256, .module = Module::interface},
    EventBase{.first = 3000, .count = 256, .module = Module::memory_tile},
    EventBase{.first = transfer_number, .count = 2, .module = Module::interface},
};

const EventBase* base_of(std::uint16_t number) {
  const auto* found = std::ranges::find_if(
      event_bases, [&](const EventBase& base) { return number >= base.first && number - base.first < base.count; });
  return found != event_bases.end() ? found : nullptr;
}

EventId without_base(std::uint16_t number) {
  const EventBase* base = base_of(number);
  return EventId{static_cast<std::uint8_t>(number - (base != nullptr ? base->first : 0))};
}

struct PortPayload {
  std::uint8_t number;
  bool is_channel;
  bool is_master;
};

PortPayload port_payload(std::uint64_t payload) {
  const auto word = static_cast<std::uint32_t>(payload);
  return {.number = static_cast<std::uint8_t>(bits(0, 7).get(word)),
          .is_channel = bit(7).is_set(word),
          .is_master = bit(8).is_set(word)};
}

/// In a core tile the payload's master bit stands for MM2S, whose port is in truth a slave.
void name_tile_channel(PortPayload payload, XrtCounter& counter) {
  const TileKind kind = tile_kind_of(counter.entry.unit.module);
  const EventMeaning meaning = meaning_of(counter.count.event);
  const bool on_port = meaning.port.has_value();
  // That set watches the trace's stream, though XRT gives it a channel's payload.
  if (counter.entry.metric_set == "mem_trace") return;
  if (kind == TileKind::memory ? !on_port && !meaning.dma : !on_port || !payload.is_channel) return;
  const bool is_input = payload.is_master == (kind == TileKind::memory);
  counter.entry.direction = is_input ? Direction::input : Direction::output;
  counter.entry.channel = payload.number;
  if (on_port) counter.count.port = (is_input ? master_port : slave_port)(PortKind::dma, payload.number);
}

}  // namespace

XrtMeaning::XrtMeaning(const XrtCsvReader& reader, const Context& context, bool has_timers)
    : reader_(reader),
      generation_(
          reader.header().generation.value_or(context.geometry ? context.geometry->generation : Generation::aie)),
      rows_are_absolute_(!has_timers && traits_of(generation_).has_memory_tiles),
      generation_assumed_(!reader.header().generation && !context.geometry) {
  const bool has_memory_tiles = traits_of(generation_).has_memory_tiles;
  context_ignored_ = context.geometry && context.geometry->traits().has_memory_tiles != has_memory_tiles;
  if (context.design && !context_ignored_) design_ = &*context.design;
  if (context.geometry && !context_ignored_) {
    memory_rows_ = context.geometry->memory_rows;
  } else if (has_memory_tiles) {
    rows_assumed_ = !rows_are_absolute_ && !reader.header().is_npu;
    memory_rows_ = reader.header().is_npu ? 1 : 2;
  }
}

std::uint8_t XrtMeaning::rows_below(Module module) const {
  if (module == Module::interface) return 0;
  return static_cast<std::uint8_t>(module == Module::memory_tile ? 1 : 1 + memory_rows_);
}

XrtCounter XrtMeaning::counter_of(const XrtRow& row) {
  const EventBase* base = base_of(row.start);
  if (base == nullptr || events_of(generation_, base->module).all().empty() ||
      without_base(row.start).value >> registers_of(generation_, base->module).event_bits != 0) {
    reader_.fail(fmt::format("{} is the number of no event of generation {}", row.start, name_of(generation_)));
  }
  const Module module = base->module;
  const unsigned below = rows_below(module);
  const Tile tile = tile_at(row.column.value, rows_are_absolute_ ? row.row : row.row + below);
  has_core_tiles_ |= tile_kind_of(module) == TileKind::core;

  XrtCounter counter{.entry = {.unit = {tile, module}, .word_bytes = traits_of(generation_).stream_word_bytes}};
  const RelativeRow relative{static_cast<std::uint8_t>(tile.row.value - below)};
  const auto set = reader_.header().sets.find({.module = module, .column = row.column, .row = relative});
  if (set != reader_.header().sets.end()) {
    counter.entry.metric_set = set->second.name;
    counter.bytes = set->second.bytes;
  }
  if (row.start == latency_number) {
    counter.kind = XrtCounterKind::latency;
    name_latency_end(row.payload.value_or(0), counter.entry);
    return counter;
  }
  if (row.start == transfer_number) {
    counter.kind = XrtCounterKind::transfer;
  } else {
    const EventTable& events = events_of(generation_, module);
    counter.count = {.source = module, .event = events.name_of(without_base(row.start)), .id = without_base(row.start)};
    if (row.end != row.start) counter.count.event += " until " + events.name_of(without_base(row.end));
    counter.is_reset = without_base(row.reset) != event_none;
  }
  if (module == Module::interface) {
    if (row.payload) name_interface_port(*row.payload, counter);
  } else {
    if (design_ != nullptr) counter.entry.name = name_at(*design_, tile);
    if (row.payload) name_tile_channel(port_payload(*row.payload), counter);
  }
  return counter;
}

std::string XrtMeaning::port_name(Tile tile, SwitchPort port) const {
  if (design_ == nullptr) return "";
  const auto found = std::ranges::find_if(
      design_->ports, [&](const DesignPort& known) { return known.tile == tile && known.stream == port; });
  return found != design_->ports.end() ? found->name : "";
}

void XrtMeaning::name_interface_port(std::uint64_t payload, XrtCounter& counter) const {
  const PortPayload port = port_payload(payload);
  SwitchPort stream = (port.is_master ? master_port : slave_port)(PortKind::south, port.number);
  if (port.is_channel && port.number < dma_of(generation_, TileKind::interface).channels) {
    stream = port_of(generation_, TileKind::interface,
                     {port.is_master ? DmaDirection::s2mm : DmaDirection::mm2s, port.number});
  }
  counter.entry.direction = port.is_master ? Direction::output : Direction::input;
  counter.entry.channel = port.number;
  counter.entry.name = port_name(counter.entry.unit.tile, stream);
  if (meaning_of(counter.count.event).port) counter.count.port = stream;
}

void XrtMeaning::name_latency_end(std::uint64_t payload, ProfileEntry& entry) const {
  // From high to low: the column, row and stream of the source, then those of the destination.
  const auto byte = [&](unsigned index) { return static_cast<std::uint8_t>(payload >> (8 * (5 - index))); };
  const TilePort source{tile_at(byte(0), 0), slave_port(PortKind::south, byte(2))};
  const TilePort destination{tile_at(byte(3), 0), master_port(PortKind::south, byte(5))};
  const bool is_source = source.tile == entry.unit.tile;
  const TilePort own = is_source ? source : destination;
  const TilePort other = is_source ? destination : source;
  entry.direction = is_source ? Direction::input : Direction::output;
  entry.channel = own.port.number;
  entry.name = port_name(own.tile, own.port);
  entry.peer = port_name(other.tile, other.port);
  if (entry.peer.empty()) entry.peer = to_string(other.tile);
}

std::vector<std::string> XrtMeaning::assumptions() const {
  std::vector<std::string> notes;
  if (generation_assumed_) {
    notes.emplace_back(
        "The file names no hardware generation, like those from before AIE-ML, so events are named as "
        "on the first. Give --board if that is wrong.");
  }
  if (context_ignored_) {
    notes.push_back(fmt::format("The file is from generation {}, and the board or design is not, so that was ignored.",
                                name_of(generation_)));
  }
  if (reader_.has_microcontroller_rows()) {
    notes.emplace_back("The file also has readings of the microcontrollers' own counters, which are left out.");
  }
  if (rows_assumed_ && has_core_tiles_) {
    notes.emplace_back(
        "XRT counts core rows from the lowest core. They are placed above two rows of memory tiles, as "
        "on a VEK280; give --design or --board for another array.");
  }
  return notes;
}

}  // namespace aieutil::profile
