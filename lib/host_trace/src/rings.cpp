#include "rings.hpp"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

#include "manners.hpp"
#include "session.hpp"

namespace aieutil::host_trace::detail {
namespace {

/// A child process finds it zeroed, which sends its first event down the slow path.
struct RingTable {
  std::array<Ring, most_threads> rings;
  /// False in a child that was made without the handlers of `fork`, by `_Fork` or `clone`.
  std::atomic<bool> is_of_this_process{true};
};

/// Its limit is 0, so a thread's first event takes the slow path.
constinit RingHead no_ring;
constinit std::atomic<RingTable*> table{nullptr};
__thread Ring* claimed_ring __attribute__((tls_model("initial-exec"))) = nullptr;
/// The memory of each ring. It stands outside the table, so that a child process can use it again.
constinit std::array<std::span<Slot>, most_threads> ring_memory;

constinit std::atomic<std::uint32_t> ring_slots{0};
constinit std::atomic<std::uint32_t> wake_interval{0};
constinit std::atomic<std::uint64_t> claims{0};
constinit std::atomic<std::uint64_t> dropped{0};

enum WriterState : int { busy, asleep, woken };
constinit std::atomic<int> writer_state{busy};

std::span<Ring> all_rings() {
  RingTable* const known = table.load(std::memory_order_acquire);
  return known == nullptr ? std::span<Ring>() : known->rings;
}

bool is_in_use(const Ring& ring) {
  const Ring::State state = ring.state.load(std::memory_order_acquire);
  return state == Ring::State::owned || state == Ring::State::retired;
}

/// Only address space: a page becomes memory when an event first reaches it. Null if there is none.
void* map_memory(std::size_t bytes, int advice) {
  void* const memory =
      ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  ::madvise(memory, bytes, advice);
  return memory;
}

bool resize_ring_memory(std::span<Slot>& memory, std::size_t slots) {
  if (memory.size() == slots) return true;
  if (const std::span<Slot> old = std::exchange(memory, {}); !old.empty()) ::munmap(old.data(), old.size_bytes());
  if (slots == 0) return true;
  if (void* const mapped = map_memory(slots * sizeof(Slot), MADV_DONTDUMP))
    memory = {static_cast<Slot*>(mapped), slots};
  return !memory.empty();
}

Ring* claim_ring() {
  const std::span<Ring> rings = all_rings();
  for (std::size_t index = 0; index < rings.size(); ++index) {
    Ring& ring = rings[index];
    Ring::State state = ring.state.load(std::memory_order_relaxed);
    if (state != Ring::State::free || !ring.state.compare_exchange_strong(state, Ring::State::claimed)) continue;
    if (!resize_ring_memory(ring_memory[index], ring_slots.load(std::memory_order_relaxed))) {
      ring.state.store(Ring::State::free, std::memory_order_release);
      return nullptr;
    }
    ring.slots = ring_memory[index].data();
    ring.mask = ring_memory[index].size() - 1;
    ring.wake_at = 0;
    ring.gap = {};
    ring.claim = claims++;
    ring.thread_id = static_cast<std::uint32_t>(::syscall(SYS_gettid));
    ::prctl(PR_GET_NAME, ring.thread_name.data());
    ring.state.store(Ring::State::owned, std::memory_order_release);
    return &ring;
  }
  return nullptr;
}

/// Null if the thread can have none.
Ring* find_own_ring() {
  const RingTable* const known = table.load(std::memory_order_acquire);
  if (known == nullptr) return nullptr;
  if (!known->is_of_this_process.load(std::memory_order_relaxed)) {
    give_up_in_unknown_child();
    return nullptr;
  }
  if (claimed_ring == nullptr) {
    const Unnoticed unnoticed;
    expect_events();
    claimed_ring = claim_ring();
  }
  return claimed_ring;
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
std::uint64_t store(RingHead& ring, std::uint64_t position, const Packed& event) {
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

constinit RingHead ring_in_use;

void record(std::uint64_t label, const std::uint64_t* values, const Payload& payload) noexcept {
  RingHead* const head = take_own_ring();
  const Packed event = pack(label, values, payload);
  const std::uint64_t position = head->position.load(std::memory_order_relaxed);
  if (position + event.extra_slots < head->limit.load(std::memory_order_relaxed)) {
    head->position.store(store(*head, position, event), std::memory_order_release);
    return put_back(head);
  }
  Ring* const ring = head == &ring_in_use ? nullptr : find_own_ring();
  if (ring == nullptr) {
    dropped.fetch_add(1, std::memory_order_relaxed);
    return put_back(head);
  }
  record_with_checks(*ring, event);
  put_back(ring);
}

void record_at_limit(std::uint64_t label) noexcept { record(label, nullptr, {}); }

bool configure_rings(const Config& config) {
  ring_slots.store(config.buffer_events, std::memory_order_relaxed);
  wake_interval.store(config.flush_events, std::memory_order_relaxed);
  for (Ring& ring : all_rings()) ring.limit.store(0, std::memory_order_relaxed);
  if (table.load() != nullptr) return true;
  void* const memory = map_memory(sizeof(RingTable), MADV_WIPEONFORK);
  if (memory != nullptr) table.store(new (memory) RingTable, std::memory_order_release);
  return memory != nullptr;
}

std::span<Ring*> rings_in_use(std::array<Ring*, most_threads>& room) {
  // A ring claimed during the search waits for the next, since an older one of its thread may have been passed over.
  const std::uint64_t later = claims.load();
  std::size_t count = 0;
  for (Ring& ring : all_rings()) {
    if (is_in_use(ring) && ring.claim < later) room[count++] = &ring;
  }
  const std::span<Ring*> found(room.data(), count);
  std::ranges::sort(found, {}, &Ring::claim);
  return found;
}

bool has_unwritten_events() {
  return std::ranges::any_of(all_rings(), [](const Ring& ring) { return ring.position.load() != ring.tail.load(); });
}

void retire_own_ring() {
  own_ring = &no_ring;
  Ring* const ring = std::exchange(claimed_ring, nullptr);
  if (ring == nullptr) return;
  ring->state.store(Ring::State::retired, std::memory_order_release);
  wake_writer();
}

void release_ring(Ring& ring) {
  ring.position.store(0, std::memory_order_relaxed);
  ring.limit.store(0, std::memory_order_relaxed);
  ring.tail.store(0, std::memory_order_relaxed);
  ring.last_time_ns = 0;
  ring.state.store(Ring::State::free, std::memory_order_release);
}

void discard_rings() {
  for (Ring& ring : all_rings()) {
    const Ring::State state = ring.state.load(std::memory_order_acquire);
    if (state == Ring::State::retired) release_ring(ring);
    if (state == Ring::State::owned)
      ring.tail.store(ring.position.load(std::memory_order_acquire), std::memory_order_release);
  }
  dropped.store(0, std::memory_order_relaxed);
}

void release_all_rings() {
  own_ring = &no_ring;
  claimed_ring = nullptr;
  if (RingTable* const known = table.load()) new (known) RingTable;
  dropped.store(0);
  writer_state.store(busy);
}

void empty_all_rings() {
  const std::span<Ring> rings = all_rings();
  for (std::size_t index = 0; index < rings.size(); ++index) {
    std::span<Slot>& memory = ring_memory[index];
    if (Ring::State state = Ring::State::free;
        rings[index].state.compare_exchange_strong(state, Ring::State::claimed)) {
      resize_ring_memory(memory, 0);
      rings[index].state.store(Ring::State::free, std::memory_order_release);
    } else if (state != Ring::State::claimed) {
      ::madvise(memory.data(), memory.size_bytes(), MADV_DONTNEED);
    }
  }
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
