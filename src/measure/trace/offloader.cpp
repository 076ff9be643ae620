#include "measure/trace/offloader.hpp"

#include "measure/trace/sinks.hpp"
#include "measure/trace/unit_control.hpp"

namespace aieutil::trace_setup {
namespace {

/// Far more than the switches can hold back, in halves of the smallest buffer.
constexpr unsigned most_final_turns = 64;

/// Where the descriptor that is being filled ends.
std::uint64_t end_of_turn(const TraceStream& stream, std::uint64_t turns) {
  return (turns % stream.descriptors.size() + 1) * stream.bytes_per_descriptor();
}

/// From its second turn on, a descriptor's stretch holds old packets, which cannot be told from new ones.
bool is_first_lap(const TraceStream& stream, std::uint64_t turns) { return turns < stream.descriptors.size(); }

}  // namespace

Offloader::Offloader(TraceSetup& setup, Device& device, const std::vector<Output*>& outputs)
    : setup_(setup), device_(device) {
  for (std::size_t at = 0; at < setup.streams.size(); ++at) {
    cursors_.push_back(
        {.buffer = PacketBuffer(device.open_buffer(setup.streams[at].buffer)), .output = outputs.at(at)});
  }
  for (std::size_t at = 0; at < setup.movers.size(); ++at) {
    mover_cursors_.emplace_back(setup.movers[at], device, *outputs.at(cursors_.size() + at));
  }
}

bool Offloader::is_full(std::size_t buffer) const {
  if (buffer < cursors_.size()) return setup_.streams[buffer].full;
  return setup_.movers.at(buffer - cursors_.size()).is_full() || was_lapped(buffer);
}

void Offloader::copy_up_to(Cursor& cursor, std::uint64_t end) {
  if (cursor.met_padding || end <= cursor.position) return;
  cursor.position = cursor.buffer.copy(cursor.position, end, *cursor.output);
  cursor.met_padding = cursor.position < end;
}

void Offloader::copy_arrivals(const TraceStream& stream, Cursor& cursor) {
  if (cursor.met_padding || !is_first_lap(stream, cursor.turns)) return;
  copy_up_to(cursor, cursor.buffer.settled_level(cursor.position, end_of_turn(stream, cursor.turns)));
}

/// Copies and queues again each half that has been filled. False if there was none.
bool Offloader::recycle(const TraceStream& stream, Cursor& cursor) {
  const DeviceStep step(device_);
  const std::size_t halves = stream.descriptors.size();
  const unsigned unfinished = unfinished_tasks(device_, setup_.geometry.generation, stream.sink);
  for (std::size_t queued = unfinished; queued < halves; ++queued) {
    const std::uint64_t end = end_of_turn(stream, cursor.turns);
    copy_up_to(cursor, end);
    Driver(device_, setup_.geometry)
        .queue_descriptor(stream.sink.tile, stream.sink.channel, stream.descriptors[cursor.turns % halves]);
    cursor.position = end % stream.bytes;
    ++cursor.turns;
  }
  return unfinished < halves;
}

void Offloader::poll() {
  for (std::size_t at = 0; at < cursors_.size(); ++at) {
    const TraceStream& stream = setup_.streams[at];
    if (stream.is_reused()) recycle(stream, cursors_[at]);
    copy_arrivals(stream, cursors_[at]);
  }
  if (mover_cursors_.empty()) return;
  const DeviceStep step(device_);
  for (MoverCursor& cursor : mover_cursors_) cursor.poll();
}

/// Padding marks the end among the old packets. Of two such packets the DMA can hold back only one.
void Offloader::drain_reused(const TraceStream& stream, Cursor& cursor) {
  const auto catch_up = [&] {
    for (unsigned turn = 0; turn < most_final_turns && recycle(stream, cursor); ++turn) continue;
  };
  catch_up();
  send_padding(setup_, stream.sink, device_);
  send_padding(setup_, stream.sink, device_);
  catch_up();
  const std::uint64_t end = end_of_turn(stream, cursor.turns);
  const std::uint64_t last = cursor.buffer.scan(cursor.position, end);
  if (last < end) copy_up_to(cursor, last);
}

void Offloader::stop_and_drain() {
  if (setup_.reuses_buffers()) {
    const DeviceStep step(device_);
    stop_units(setup_, device_);
    stop_movers(setup_, device_);
    for (std::size_t at = 0; at < cursors_.size(); ++at) drain_reused(setup_.streams[at], cursors_[at]);
  } else {
    static_cast<void>(stop_and_read(setup_, device_));
    for (std::size_t at = 0; at < cursors_.size(); ++at) copy_up_to(cursors_[at], setup_.streams[at].filled);
  }
  for (std::size_t at = 0; at < mover_cursors_.size(); ++at) mover_cursors_[at].finish(setup_.movers[at].written);
}

void Offloader::finish() {
  try {
    stop_and_drain();
  } catch (const DesignGone&) {
    for (std::size_t at = 0; at < cursors_.size(); ++at) {
      TraceStream& stream = setup_.streams[at];
      copy_arrivals(stream, cursors_[at]);
      stream.full = !stream.is_reused() && cursors_[at].buffer.level(0, stream.bytes) == stream.bytes;
    }
    for (std::size_t at = 0; at < mover_cursors_.size(); ++at) setup_.movers[at].written = mover_cursors_[at].salvage();
  }
}

}  // namespace aieutil::trace_setup
