#include "writer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "device_pool.hpp"
#include "manners.hpp"

namespace aieutil::host_trace::detail {
namespace {

constexpr std::size_t longest_varint = 10;
constexpr std::size_t longest_encoded_event = 1 + (2 + value::most) * longest_varint + 1 + longest_text;

/// Not on the heap: the last events may be written for a signal handler that has interrupted `malloc`.
constinit std::array<char, sizeof(file::BlockHead) + file::most_block_bytes> events_block{};
constinit std::atomic<std::uint64_t> event_blocks{0};

char* put_varint(char* out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
  *out++ = static_cast<char>(number);
  return out;
}

constexpr std::uint8_t label_byte(std::uint64_t label, unsigned shift) {
  return static_cast<std::uint8_t>(label >> shift);
}

void call_each(Callbacks& callbacks, const Batch& batch) {
  std::erase_if(callbacks, [&](const auto& callback) {
    try {
      callback(batch);
      return false;
    } catch (...) {
      complain("a callback threw an exception, and is not called again");
      return true;
    }
  });
}

}  // namespace

std::uint64_t blocks_written() { return event_blocks.load(); }

void Writer::drain(Callbacks& callbacks) {
  write_rings(callbacks);
  write_losses(0);
}

void Writer::seal(Callbacks& callbacks) {
  // Counted first, so that a span which another thread collects meanwhile is not missed both times.
  const std::uint64_t unfinished = unfinished_device_spans();
  write_rings(callbacks);
  write_losses(unfinished);
  outputs_.seal();
}

void Writer::write_rings(Callbacks& callbacks) {
  const auto write_all = [&] {
    std::array<Ring*, most_threads> room{};
    for (Ring* const ring : rings_in_use(room)) {
      const bool retired = ring->state.load(std::memory_order_acquire) == Ring::State::retired;
      const std::uint64_t end = ring->position.load(std::memory_order_acquire);
      if (ring->tail.load(std::memory_order_relaxed) != end) clock_.compare();
      while (!outputs_.is_disowned() && ring->tail.load(std::memory_order_relaxed) != end)
        write_block(*ring, end, callbacks);
      if (retired && !outputs_.is_disowned()) release_ring(*ring);
    }
  };
  // The application's code needs the application's descriptors. Without any, one change of thread serves all blocks.
  if (callbacks.empty() && !outputs_.has_sink() && has_unwritten_events()) return file_thread_.run(write_all);
  write_all();
}

/// The values and the payload of the event at `position`. A text in `event` is left pointing into the block.
char* Writer::encode_rest(char* out, const Ring& ring, std::uint64_t position, Event& event) {
  const std::uint64_t label = ring.slots[position & ring.mask].label;
  ExtraWords words{};
  for (std::size_t slot = 0; slot < label_byte(label, extra_slots_shift); ++slot) {
    std::memcpy(&words[2 * slot], &ring.slots[(position + 1 + slot) & ring.mask], sizeof(Slot));
  }
  if (event.kind == EventKind::device_span) {
    std::uint64_t& began = words[value::device_lead_ns];
    began = static_cast<std::uint64_t>(std::max<std::int64_t>(event.time_ns - static_cast<std::int64_t>(began), 0));
  }
  const std::size_t count = value_count(event.kind);
  for (std::size_t index = 0; index < count; ++index) out = put_varint(out, event.values[index] = words[index]);
  const std::uint64_t word = words[count];
  switch (static_cast<Payload::Type>(label_byte(label, payload_type_shift))) {
    case Payload::Type::none: return out;
    case Payload::Type::integer:
      event.payload = static_cast<std::int64_t>(word);
      return put_varint(out, word << 1 ^ static_cast<std::uint64_t>(event.payload.integer >> 63));
    case Payload::Type::real:
      event.payload = std::bit_cast<double>(word);
      return std::copy_n(bytes_of(word).data(), sizeof word, out);
    case Payload::Type::text: break;
  }
  const std::uint8_t length = label_byte(label, text_length_shift);
  *out++ = static_cast<char>(length);
  std::memcpy(out, &words[count], length);
  event.payload = std::string_view(out, length);
  return out + length;
}

void Writer::write_block(Ring& ring, std::uint64_t end, Callbacks& callbacks) {
  // Copies in locals, because a store of a byte could alias any of them, and the owner is writing beside the originals.
  const Slot* const slots = ring.slots;
  const std::uint64_t mask = ring.mask;
  const TickClock clock = clock_;
  const bool collecting = !callbacks.empty();
  std::uint64_t position = ring.tail.load(std::memory_order_relaxed);
  std::int64_t time = std::max(ring.last_time_ns, clock.to_ns(slots[position & mask].ticks) - 1);
  file::EventsHead head{.time_ns = time, .thread_id = ring.thread_id};
  std::ranges::copy(ring.thread_name, head.thread_name);
  char* const body = events_block.data() + sizeof(file::BlockHead);
  char* out = body + sizeof head;
  const char* const full = body + outputs_.block_bytes() - longest_encoded_event;
  std::uint32_t events = 0;
  std::uint32_t gaps = 0;
  batch_.events.clear();
  for (; position != end && out < full; ++events) {
    const auto [ticks, label] = slots[position & mask];
    const auto kind = static_cast<EventKind>(label_byte(label, 0));
    const auto name = static_cast<std::uint16_t>(label >> 16);
    if (!outputs_.is_defined(name)) outputs_.define_name(name);
    const std::int64_t step = std::max<std::int64_t>(clock.to_ns(ticks) - time, 1);
    time += step;
    *out++ = static_cast<char>(label_byte(label, 0) << file::kind_shift | label_byte(label, 8));
    out = put_varint(out, std::uint64_t{name} << file::name_shift | label_byte(label, payload_type_shift));
    out = put_varint(out, static_cast<std::uint64_t>(step));
    if (collecting || label >> payload_type_shift != 0) {
      Event event{
          .kind = kind, .channel = label_byte(label, 8), .name_id = name, .name = name_text(name), .time_ns = time};
      out = encode_rest(out, ring, position, event);
      if (collecting) batch_.events.push_back(event);
      gaps += kind == EventKind::gap ? 1 : 0;
      position += label_byte(label, extra_slots_shift);
    }
    ++position;
  }
  ring.last_time_ns = time;
  ring.tail.store(position, std::memory_order_release);
  head.events = events;
  std::memcpy(body, &head, sizeof head);
  const file::BlockHead block_head{.type = file::BlockType::events, .bytes = static_cast<std::uint32_t>(out - body)};
  std::memcpy(events_block.data(), &block_head, sizeof block_head);
  const bool written = outputs_.write({events_block.data(), sizeof block_head + block_head.bytes});
  ++event_blocks;
  (written ? statistics_.written_events : unwritable_) += events - gaps;
  batch_.thread_id = head.thread_id;
  call_each(callbacks, batch_);
}

void Writer::write_losses(std::uint64_t unfinished_spans) {
  outputs_.write_count_of_others();
  const file::Losses losses{.events = dropped_events() + unwritable_,
                            .device_spans = lost_device_spans() + unfinished_spans};
  if (losses.events == statistics_.lost_events && losses.device_spans == statistics_.lost_device_spans) return;
  statistics_.lost_events = losses.events;
  statistics_.lost_device_spans = losses.device_spans;
  outputs_.write(SmallBlock(file::BlockType::losses, bytes_of(losses)).bytes());
}

}  // namespace aieutil::host_trace::detail
