#include "analysis/trace/slices.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/spool.hpp"
#include "base/text.hpp"

namespace aieutil::trace {
namespace {

/// A slice's offset counts bytes of the buffer, whichever way the file spells them.
SharedSource as_binary(const TraceBuffer& buffer) {
  SpoolOutput spool(buffer.bytes->name());
  WordReader reader(buffer.bytes, buffer.binary);
  std::vector<std::uint32_t> words(1 << 14);
  for (std::size_t count = words.size(); count == words.size();) {
    count = reader.read(words);
    spool.write({reinterpret_cast<const char*>(words.data()), count * sizeof(std::uint32_t)});
  }
  return spool.finish();
}

void append(TraceReport part, const std::string& design, TraceReport& whole) {
  const std::size_t buffer = whole.buffers.size();
  for (Finding& finding : part.findings) {
    finding.message = fmt::format("in {}, {}", design, finding.message);
    if (finding.position) finding.position->buffer = buffer;
    whole.findings.push_back(std::move(finding));
  }
  for (StreamReport& stream : part.streams) {
    stream.design = design;
    stream.health.first_packet.buffer = buffer;
    whole.streams.push_back(std::move(stream));
  }
  for (const std::string& note : part.notes) whole.notes.push_back(fmt::format("in {}, {}", design, note));
  whole.buffers.push_back(std::move(part.buffers.front()));
  whole.complete = whole.complete && part.complete;
  if (part.slot_source) whole.slot_source = part.slot_source;
  if (part.column_shift) whole.column_shift = part.column_shift;
}

}  // namespace

TraceReport analyse_slices(const TraceRecording& recording, Context context, const ReportOptions& options,
                           StreamObserver* observer) {
  Design& design = *context.design;
  if (recording.buffers.size() != 1) {
    throw Error("{} divides one trace buffer among its designs, but {} were given; examine them one at a time",
                design.source, recording.buffers.size());
  }
  const SharedSource bytes = as_binary(recording.buffers.front());
  TraceReport whole{.clock = context.clock, .range = options.cycles};
  std::uint64_t end = 0;
  for (const TraceSlice& slice : design.slices) {
    end = std::max(end, slice.offset + slice.bytes);
    design.cores = slice.cores;
    design.trace_units = slice.trace_units;
    const TraceRecording part{.buffers = {{.bytes = slice_source(bytes, slice.offset, slice.bytes), .binary = true}}};
    TraceReport report = analyse_whole(part, context, options, {}, observer);
    if (options.tiles.ranges.empty() || !selects_nothing(report)) append(std::move(report), slice.design, whole);
  }
  PacketScanner rest({.bytes = slice_source(bytes, end, bytes->size()), .binary = true});
  if (Packet packet; rest.next(packet)) {
    throw Error(
        "{} has packets beyond the {} that {} divides among its designs; check that it is the design that was run",
        bytes->name(), format_bytes(end), design.source);
  }
  std::ranges::stable_sort(whole.findings, {}, &Finding::kind);
  return whole;
}

}  // namespace aieutil::trace
