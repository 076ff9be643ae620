#include "sim/probe.hpp"

#include "arch/packet_header.hpp"
#include "base/json_field.hpp"

namespace aieutil::testing {

Probe::Probe(std::unique_ptr<sim::Simulator> simulator)
    : simulator_(std::move(simulator)), step_(*simulator_), driver_(*simulator_, *simulator_->info().geometry) {}

CounterAt Probe::count(Unit unit, std::string_view start, std::string_view stop) {
  const std::optional<Resource> counter = simulator_->reserve(unit, ResourceKind::counter);
  REQUIRE(counter);
  driver_.set_counter_events(unit, counter->index, event(unit, start), event(unit, stop));
  return {unit, counter->index};
}

bool Probe::has_happened(Unit unit, std::string_view name) {
  const unsigned id = event(unit, name).value;
  return read(unit.tile, {driver_.layout(unit).event_status(id / 32), bit(id % 32)}) != 0;
}

void Probe::open_trace_streams(std::uint64_t bytes) {
  const JsonField metadata = parse_json(simulator_->loaded_design()->metadata, "metadata");
  for (const auto& stream : metadata["aie_metadata"]["TraceGMIOs"].members()) {
    open_trace_stream(tile_at(static_cast<unsigned>(stream.second["shim_column"].as_unsigned()), 0),
                      static_cast<std::uint8_t>(stream.second["channel_number"].as_unsigned()), bytes);
  }
}

void Probe::open_trace_stream(Tile tile, std::uint8_t channel, std::uint64_t bytes) {
  const auto descriptor = static_cast<std::uint8_t>(4 * channel);
  buffers_.push_back(simulator_->create_buffer(bytes));
  simulator_->write_descriptor(tile, descriptor, {.words = static_cast<std::uint32_t>(bytes / 4)}, buffers_.back());
  driver_.enable_channel(tile, {DmaDirection::s2mm, channel});
  driver_.queue_descriptor(tile, {DmaDirection::s2mm, channel}, descriptor);
}

void Probe::start_trace(Unit unit, const std::vector<std::string_view>& slots, TraceMode mode) {
  for (unsigned slot = 0; slot < slots.size(); ++slot) driver_.set_trace_slot(unit, slot, event(unit, slots[slot]));
  driver_.set_trace_packet(unit, {.type = static_cast<std::uint8_t>(unit.module == Module::interface     ? 4
                                                                    : unit.module == Module::memory_tile ? 3
                                                                    : unit.module == Module::memory      ? 1
                                                                                                         : 0)});
  driver_.set_trace_control(unit, driver_.events(unit).user(0), driver_.events(unit).user(1), mode);
  driver_.generate(unit, driver_.events(unit).user(0));
}

std::vector<std::uint32_t> Probe::payload(Unit unit) {
  std::vector<std::uint32_t> words;
  for (const BufferId id : buffers_) {
    const SharedSource buffer = simulator_->open_buffer(id);
    std::array<std::uint32_t, trace_packet_words> packet{};
    const std::span bytes(reinterpret_cast<char*>(packet.data()), trace_packet_bytes);
    for (std::uint64_t at = 0; buffer->read_at(at, bytes) == bytes.size() && packet[0] != 0; at += bytes.size()) {
      const std::optional<PacketHeader> header = PacketHeader::decode(packet[0]);
      REQUIRE(header);
      if (header->source != unit.tile || (header->label.type == 1) != (unit.module == Module::memory)) continue;
      words.insert(words.end(), packet.begin() + 1, packet.end());
    }
  }
  return words;
}

std::vector<trace::RecordedRun> Probe::runs(Unit unit) {
  TraceRecording recording;
  for (const BufferId id : buffers_)
    recording.buffers.push_back({.bytes = simulator_->open_buffer(id), .binary = true});
  return trace::read_runs(recording)[unit];
}

}  // namespace aieutil::testing
