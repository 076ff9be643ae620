#include "measure/trace/movers.hpp"

#include <algorithm>

#include "arch/packet_header.hpp"
#include "base/json_field.hpp"

namespace aieutil::trace_setup {
namespace {

MoverDriver driver_of(const MoverStream& stream, Device& device) {
  if (device.movers() == nullptr) throw Error("this device has no trace movers");
  return {*device.movers(), stream.mover};
}

/// The last packets take well under a microsecond to arrive, and a board takes longer than that for these reads.
std::uint64_t settle_and_stop(MoverDriver& driver) {
  for (unsigned read = 0; read < 16; ++read) static_cast<void>(driver.arrived());
  return driver.stop();
}

}  // namespace

void MoverStream::validate(const JsonField& field) const {
  if (mover.word_bytes != 8 && mover.word_bytes != 16) field.fail("a trace mover has words of 8 or 16 bytes");
  if (bytes == 0 || bytes % trace_packet_bytes != 0) field.fail("the size of this trace buffer does not fit");
}

FreeMovers find_movers(Staging& staging, const TraceSetup* replaced) {
  MoverAccess* const access = staging.movers();
  FreeMovers found;
  try {
    if (access != nullptr) found.movers = access->list();
  } catch (const DesignGone&) {
    throw;
  } catch (const Error& error) {
    return {.obstacle = error.what()};
  }
  if (found.movers.empty()) {
    return {.obstacle =
                "the loaded xclbin lists no trace mover; link it with the AI Engine design that was compiled for "
                "trace, or compile with --event-trace-port=gmio"};
  }
  for (const TraceMover& mover : found.movers) {
    MoverDriver driver(*access, mover);
    const auto was_ours = [&](const MoverStream& old) { return old.address == driver.address(); };
    if (!driver.is_active() || (replaced != nullptr && std::ranges::any_of(replaced->movers, was_ours))) continue;
    return {.obstacle = fmt::format("another program has the trace mover at {:#x} running; if that is XRT, set "
                                    "aie_trace = false for the application",
                                    mover.base)};
  }
  return found;
}

void start_movers(const TraceSetup& setup, Device& device) {
  for (const MoverStream& stream : setup.movers) {
    driver_of(stream, device).start(stream.address, stream.bytes, stream.circular);
  }
}

bool is_ours(const MoverStream& stream, Device& device) {
  return driver_of(stream, device).address() == stream.address;
}

void stop_movers(TraceSetup& setup, Device& device) {
  for (MoverStream& stream : setup.movers) {
    MoverDriver driver = driver_of(stream, device);
    if (is_ours(stream, device)) stream.written = settle_and_stop(driver);
  }
}

void retire_movers(const TraceSetup& setup, Device& device) {
  for (const MoverStream& stream : setup.movers) {
    MoverDriver driver = driver_of(stream, device);
    // Our own reset may have cleared the address.
    if (!is_ours(stream, device) && driver.address() != 0) continue;
    driver.stop();
    // Packets that found the buffer full still wait in the switches, and would turn up in the next trace. The mover
    // is started for them only while the buffer is in our hands.
    try {
      const SharedSource held = device.open_buffer(stream.buffer);
      if (PacketBuffer(held).level(stream.bytes - trace_packet_bytes, stream.bytes) != stream.bytes) continue;
      driver.start(stream.address, stream.bytes, stream.mover.may_circle);
      settle_and_stop(driver);
    } catch (const BufferGone&) {
      continue;
    }
  }
}

void MoverCursor::poll() {
  if (lapped_ || !is_ours(stream_, device_)) return;
  copy_up_to(driver_of(stream_, device_).arrived(), true);
}

void MoverCursor::copy_up_to(std::uint64_t end, bool is_running) {
  constexpr std::uint64_t most_at_once = 64 * 1024;
  if (!stream_.circular) end = std::min(end, stream_.bytes);
  while (position_ < end && !lapped_) {
    const std::uint64_t begin = position_ % stream_.bytes;
    const std::uint64_t wanted = std::min({end - position_, stream_.bytes - begin, most_at_once});
    StringOutput piece;
    const std::uint64_t got = buffer_.copy(begin, begin + wanted, piece) - begin;
    // Only a count that is read afterwards shows that the piece was not overwritten while it was read.
    if (stream_.circular && is_running) {
      MoverDriver driver = driver_of(stream_, device_);
      lapped_ = driver.arrived() + driver.most_in_flight() > position_ + stream_.bytes;
    } else {
      lapped_ = end > position_ + stream_.bytes;
    }
    if (lapped_) return;
    output_.write(piece.text());
    position_ += got;
    if (got < wanted) return;
  }
}

std::uint64_t MoverCursor::salvage() {
  const std::uint64_t level = buffer_.settled_level(0, stream_.bytes);
  const bool is_at_end = buffer_.level(stream_.bytes - trace_packet_bytes, stream_.bytes) == stream_.bytes;
  // Without the count, nothing tells one lap from another.
  if (stream_.circular && is_at_end) return position_;
  finish(is_at_end ? stream_.bytes : level);
  return position_;
}

}  // namespace aieutil::trace_setup
