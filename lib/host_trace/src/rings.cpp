#include "rings.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

namespace aieutil::host_trace::detail {
namespace {

/// Its limit is 0, so a thread's first event takes the slow path.
constinit RingHead no_ring;
constinit std::array<Ring, most_threads> rings;
constinit std::atomic<Slot*> pool{nullptr};
pthread_key_t exit_key;

constinit std::atomic<std::uint32_t> ring_slots{0};
constinit std::atomic<std::uint32_t> wake_interval{0};
constinit std::atomic<std::uint64_t> dropped{0};

enum WriterState : int { busy, asleep, woken };
constinit std::atomic<int> writer_state{busy};

void retire(void* ring) {
  own_ring = &no_ring;
  static_cast<Ring*>(ring)->state.store(Ring::State::retired, std::memory_order_release);
  wake_writer();
}

Ring* claim_ring() {
  Slot* const slots = pool.load(std::memory_order_acquire);
  if (slots == nullptr) return nullptr;
  for (std::size_t index = 0; index < rings.size(); ++index) {
    Ring& ring = rings[index];
    Ring::State state = ring.state.load(std::memory_order_relaxed);
    if (state != Ring::State::free || !ring.state.compare_exchange_strong(state, Ring::State::claimed)) continue;
    ring.slots = slots + index * most_buffer_events;
    ring.mask = ring_slots.load(std::memory_order_relaxed) - 1;
    ring.wake_at = 0;
    ring.gap = {};
    ring.thread_id = static_cast<std::uint32_t>(::syscall(SYS_gettid));
    ::prctl(PR_GET_NAME, ring.thread_name.data());
    ::pthread_setspecific(exit_key, &ring);
    ring.state.store(Ring::State::owned, std::memory_order_release);
    own_ring = &ring;
    return &ring;
  }
  return nullptr;
}

/// An event as it will lie in a ring, but for its time.
struct Packed {
  std::uint64_t label = 0;
  std::size_t extra_slots = 0;
  ExtraWords words{};
};

Packed pack(std::uint64_t label, const std::uint64_t* values, const Payload& payload) {
  Packed packed;
  std::size_t words = value_count(static_cast<EventKind>(label & 0xFF));
  std::copy_n(values, words, packed.words.begin());
  const std::string_view text = payload.text.substr(0, longest_text);
  if (payload.type == Payload::Type::integer) packed.words[words++] = static_cast<std::uint64_t>(payload.integer);
  if (payload.type == Payload::Type::real) packed.words[words++] = std::bit_cast<std::uint64_t>(payload.real);
  if (!text.empty()) std::memcpy(&packed.words[words], text.data(), text.size());
  packed.extra_slots = (words * sizeof(std::uint64_t) + text.size() + sizeof(Slot) - 1) / sizeof(Slot);
  packed.label = label | static_cast<std::uint64_t>(payload.type) << payload_type_shift |
                 text.size() << text_length_shift | packed.extra_slots << extra_slots_shift;
  return packed;
}

/// Returns the position after it.
std::uint64_t store(Ring& ring, std::uint64_t position, const Packed& event) {
  ring.slots[position++ & ring.mask] = {read_ticks(), event.label};
  for (std::size_t slot = 0; slot < event.extra_slots; ++slot) {
    ring.slots[position++ & ring.mask] = {event.words[2 * slot], event.words[2 * slot + 1]};
  }
  return position;
}

/// Keeps track of the nesting, so that a reader does not pair a begin before the gap with the wrong end after it.
void drop(Ring& ring, EventKind kind) {
  dropped.fetch_add(1, std::memory_order_relaxed);
  ++ring.gap[value::gap_events];
  std::uint64_t& opened = ring.gap[value::gap_opened];
  if (kind == EventKind::begin) ++opened;
  if (kind == EventKind::end) opened != 0 ? --opened : ++ring.gap[value::gap_closed];
  ring.limit.store(0, std::memory_order_relaxed);
  wake_writer();
}

void record_with_checks(Ring& ring, const Packed& event) {
  constexpr std::size_t gap_slots = 1 + (value_count(EventKind::gap) + 1) / 2;
  const bool after_gap = ring.gap[value::gap_events] != 0;
  const std::uint64_t room_ends = ring.tail.load(std::memory_order_acquire) + ring.mask + 1;
  std::uint64_t position = ring.position.load(std::memory_order_relaxed);
  if (position + (after_gap ? gap_slots : 0) + 1 + event.extra_slots > room_ends) {
    return drop(ring, static_cast<EventKind>(event.label & 0xFF));
  }
  // A small ring is written when half full, whatever the interval.
  const std::uint64_t interval = std::min<std::uint64_t>(wake_interval.load(std::memory_order_relaxed), ring.mask / 2);
  if (ring.wake_at == 0 || ring.wake_at > position + interval) ring.wake_at = position + interval;
  if (after_gap) position = store(ring, position, pack(make_label(EventKind::gap, 0, 0), ring.gap.data(), {}));
  ring.gap = {};
  position = store(ring, position, event);
  ring.position.store(position, std::memory_order_release);
  if (position >= ring.wake_at) {
    ring.wake_at = position + interval;
    wake_writer();
  }
  ring.limit.store(std::min(room_ends, ring.wake_at - 1), std::memory_order_relaxed);
}

}  // namespace

__thread RingHead* own_ring = &no_ring;

void record(std::uint64_t label, const std::uint64_t* values, const Payload& payload) noexcept {
  Ring* const ring = own_ring == &no_ring ? claim_ring() : static_cast<Ring*>(own_ring);
  if (ring == nullptr) {
    dropped.fetch_add(1, std::memory_order_relaxed);
    return;
  }
  const Packed event = pack(label, values, payload);
  const std::uint64_t position = ring->position.load(std::memory_order_relaxed);
  if (position + event.extra_slots >= ring->limit.load(std::memory_order_relaxed))
    return record_with_checks(*ring, event);
  ring->position.store(store(*ring, position, event), std::memory_order_release);
}

void record_at_limit(std::uint64_t label) noexcept { record(label, nullptr, {}); }

bool configure_rings(const Config& config) {
  ring_slots.store(config.buffer_events, std::memory_order_relaxed);
  wake_interval.store(config.flush_events, std::memory_order_relaxed);
  for (Ring& ring : rings) ring.limit.store(0, std::memory_order_relaxed);
  if (pool.load() != nullptr) return true;
  // Only address space: a page becomes memory when an event first reaches it.
  constexpr std::size_t bytes = most_threads * most_buffer_events * sizeof(Slot);
  void* const memory =
      ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return false;
  ::madvise(memory, bytes, MADV_DONTDUMP);
  if (const int error = ::pthread_key_create(&exit_key, retire); error != 0) {
    ::munmap(memory, bytes);
    errno = error;
    return false;
  }
  pool.store(static_cast<Slot*>(memory), std::memory_order_release);
  return true;
}

std::span<Ring> all_rings() { return rings; }

void release_ring(Ring& ring) {
  ring.position.store(0, std::memory_order_relaxed);
  ring.limit.store(0, std::memory_order_relaxed);
  ring.tail.store(0, std::memory_order_relaxed);
  ring.last_time_ns = 0;
  ring.state.store(Ring::State::free, std::memory_order_release);
}

void discard_rings() {
  for (Ring& ring : rings) {
    const Ring::State state = ring.state.load(std::memory_order_acquire);
    if (state == Ring::State::retired) release_ring(ring);
    if (state == Ring::State::owned)
      ring.tail.store(ring.position.load(std::memory_order_acquire), std::memory_order_release);
  }
  dropped.store(0, std::memory_order_relaxed);
}

void release_all_rings() {
  if (own_ring != &no_ring) ::pthread_setspecific(exit_key, nullptr);
  own_ring = &no_ring;
  for (Ring& ring : rings) release_ring(ring);
  writer_state.store(busy);
}

std::uint64_t dropped_events() { return dropped.load(std::memory_order_relaxed); }

void wake_writer() noexcept {
  if (writer_state.exchange(woken) != asleep) return;
  ::syscall(SYS_futex, &writer_state, FUTEX_WAKE_PRIVATE, 1);
}

void wait_for_wake(std::uint32_t milliseconds) {
  const timespec timeout{.tv_sec = milliseconds / 1000, .tv_nsec = milliseconds % 1000 * 1'000'000L};
  if (int state = busy; writer_state.compare_exchange_strong(state, asleep)) {
    ::syscall(SYS_futex, &writer_state, FUTEX_WAIT_PRIVATE, asleep, milliseconds == 0 ? nullptr : &timeout);
  }
  writer_state.exchange(busy);
}

}  // namespace aieutil::host_trace::detail
