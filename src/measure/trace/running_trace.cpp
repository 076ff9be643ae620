// A set-up after it has been applied: checking, reading and retiring it.
#include <algorithm>
#include <cstdlib>

#include "arch/packet_header.hpp"
#include "base/json_field.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "measure/trace/movers.hpp"
#include "measure/trace/sinks.hpp"
#include "measure/trace/trace_setup.hpp"
#include "measure/trace/unit_control.hpp"

namespace aieutil::trace_setup {
namespace {

/// A packet crosses the array in well under a microsecond, and a board takes longer than that for each read.
constexpr unsigned reads_to_settle = 16;
constexpr unsigned most_attempts = 8;

unsigned settled_tasks(Device& device, Generation generation, Sink sink) {
  unsigned tasks = 0;
  for (unsigned read = 0; read < reads_to_settle; ++read) tasks = unfinished_tasks(device, generation, sink);
  return tasks;
}

/// The DMA writes two packets at a time and holds back an odd one, so a padding packet follows the last.
void flush_stream(TraceSetup& setup, TraceStream& stream, Device& device) {
  const PacketBuffer buffer(device.open_buffer(stream.buffer));
  const bool is_waiting = settled_tasks(device, setup.geometry.generation, stream.sink) != 0;
  stream.filled = buffer.level(0, stream.bytes);
  if (is_waiting) {
    send_padding(setup, stream.sink, device);
    settled_tasks(device, setup.geometry.generation, stream.sink);
    stream.filled = buffer.scan(stream.filled, stream.bytes);
  }
  stream.full = stream.filled == stream.bytes;
}

bool may_hold_packets(const TraceStream& stream, Device& device) {
  try {
    return PacketBuffer(device.open_buffer(stream.buffer)).level(0, trace_packet_bytes) != 0;
  } catch (const BufferGone&) {
    return true;
  }
}

/// Packets that found the buffer full still wait in the switches, and would turn up in the next trace.
void drain_backlog(const TraceSetup& setup, const TraceStream& stream, Device& device) {
  // An idle channel that wrote nothing was never started, and may have no route by which to end a transfer.
  if (!may_hold_packets(stream, device)) return;
  for (unsigned attempt = 0; attempt < most_attempts; ++attempt) {
    if (settled_tasks(device, setup.geometry.generation, stream.sink) != 0) return;
    Driver(device, setup.geometry).queue_descriptor(stream.sink.tile, stream.sink.channel, stream.descriptors.front());
  }
}

/// An interface channel has no reset. The first generation's can be disabled; a later one can be told to finish with
/// the next packet, and is then sent one. False if it goes on all the same.
bool end_transfers(TraceSetup& setup, Sink sink, Device& device) {
  const Generation generation = setup.geometry.generation;
  const DmaRegisters& dma = dma_of(generation, TileKind::interface);
  if (!traits_of(generation).has_dma_tasks) {
    device.write_field(sink.tile, {dma.control(sink.channel), dma.channel_enable}, 0);
  } else {
    device.write_field(sink.tile, finish_on_last_word(generation, sink), 1);
    for (unsigned attempt = 0; attempt < most_attempts && settled_tasks(device, generation, sink) != 0; ++attempt) {
      force_padding(setup, sink, device);
    }
    device.write_field(sink.tile, finish_on_last_word(generation, sink), 0);
  }
  return settled_tasks(device, generation, sink) == 0;
}

bool holds_descriptors(const TraceStream& stream, Driver& driver) {
  return std::ranges::all_of(stream.descriptors, [&](std::uint8_t index) {
    const Descriptor descriptor = driver.read_descriptor(stream.sink.tile, index);
    return descriptor.valid && descriptor.words == stream.bytes_per_descriptor() / 4;
  });
}

}  // namespace

void TraceStream::validate(const JsonField& field) const {
  if (descriptors.empty() || descriptors.size() > 2) field.fail("a trace stream has one or two descriptors");
  if (bytes % (2 * trace_packet_bytes) != 0 || filled > bytes) field.fail("the sizes of this trace buffer do not fit");
}

bool TraceSetup::reuses_buffers() const {
  return std::ranges::any_of(streams, &TraceStream::is_reused) || std::ranges::any_of(movers, &MoverStream::circular);
}

std::vector<Unit> TraceSetup::missing_from(const TracePlan& plan) const {
  std::vector<Unit> missing = transformed(plan.entries, &PlanEntry::unit);
  for (const StreamUnit& unit : units) std::erase(missing, unit.traced.unit);
  return missing;
}

std::optional<std::int64_t> TraceSetup::timer_spread() const {
  std::vector<std::int64_t> offsets;
  for (const StreamUnit& unit : units) {
    if (unit.traced.timer_offset) offsets.push_back(*unit.traced.timer_offset);
  }
  if (offsets.size() < 2) return std::nullopt;
  return std::ranges::max(offsets) - std::ranges::min(offsets);
}

std::vector<TracedUnit> traced_units(const TraceSetup& setup) { return transformed(setup.units, &StreamUnit::traced); }

void measure_timer_offsets(TraceSetup& setup, Device& device) {
  // A timer that its start event will reset says nothing yet.
  std::vector<TracedUnit*> measured;
  std::vector<Unit> units;
  for (StreamUnit& unit : setup.units) {
    if (unit.traced.timer_resets_at_start) continue;
    measured.push_back(&unit.traced);
    units.push_back(unit.traced.unit);
  }
  if (units.empty()) return;
  const DeviceStep step(device);
  setup.timer_reference = units.front();
  const std::vector<TimerOffset> offsets = Driver(device, setup.geometry).measure_timer_offsets(units.front(), units);
  for (std::size_t at = 0; at < offsets.size(); ++at) {
    // Timers usually agree, and the jitter of the reads must not be passed off as a difference.
    const bool agrees = static_cast<std::uint64_t>(std::abs(offsets[at].cycles)) <= offsets[at].uncertainty.value;
    measured[at]->timer_offset = agrees ? 0 : offsets[at].cycles;
  }
}

bool is_in_force(const TraceSetup& setup, Device& device) {
  const DeviceStep step(device);
  Driver driver(device, setup.geometry);
  const auto holds_settings = [&](const StreamUnit& unit) {
    return !device.is_gated(unit.traced.unit.tile) &&
           read_unit_registers(unit.traced.unit, device, setup.geometry) == unit.registers;
  };
  const auto holds_mover = [&](const MoverStream& stream) { return setup.stopped || is_ours(stream, device); };
  return std::ranges::all_of(setup.units, holds_settings) && std::ranges::all_of(setup.movers, holds_mover) &&
         std::ranges::all_of(setup.streams,
                             [&](const TraceStream& stream) { return holds_descriptors(stream, driver); });
}

TraceRecording stop_and_read(TraceSetup& setup, Device& device) {
  if (setup.reuses_buffers()) {
    throw Error("this trace belongs to 'record', which reuses its buffers; examine its capture with -i");
  }
  if (!setup.stopped) {
    const DeviceStep step(device);
    TraceSetup ended = setup;
    stop_units(ended, device);
    stop_movers(ended, device);
    for (TraceStream& stream : ended.streams) flush_stream(ended, stream, device);
    setup = std::move(ended);
  }
  TraceRecording recording{.units = traced_units(setup)};
  for (const TraceStream& stream : setup.streams) {
    recording.buffers.push_back({.bytes = slice_source(device.open_buffer(stream.buffer), 0, stream.filled),
                                 .binary = true,
                                 .full = stream.full});
  }
  for (const MoverStream& stream : setup.movers) {
    recording.buffers.push_back(
        {.bytes = slice_source(device.open_buffer(stream.buffer), 0, std::min(stream.written, stream.bytes)),
         .binary = true,
         .full = stream.is_full()});
  }
  return recording;
}

void retire(TraceSetup& setup, Device& device) {
  const DeviceStep step(device);
  if (!setup.stopped) stop_units(setup, device);
  retire_movers(setup, device);
  Driver driver(device, setup.geometry);
  std::vector<std::string> stuck;
  for (const TraceStream& stream : setup.streams) {
    // Descriptors that hold something else have passed to another program, and the channel with them.
    if (!holds_descriptors(stream, driver)) continue;
    drain_backlog(setup, stream, device);
    if (!end_transfers(setup, stream.sink, device)) {
      stuck.push_back(to_string(stream.sink));
      continue;
    }
    for (const std::uint8_t index : stream.descriptors) {
      device.write_descriptor(stream.sink.tile, index, {.words = trace_packet_words, .valid = false}, stream.buffer);
    }
  }
  if (stuck.empty()) return;
  throw Error(
      "the trace has been stopped, but the transfer on {} does not end; its buffer is kept until the design is loaded "
      "again",
      join(stuck, ", "));
}

}  // namespace aieutil::trace_setup
