// What the macros expand to. The common case is inline: a clock read and a 16-byte store into the thread's own ring.
#pragma once

#include <atomic>

#include "event.hpp"

namespace aieutil::host_trace {
namespace detail {

/// For each channel, one more than the highest level that is kept; 0 while it is off.
extern std::atomic<std::uint8_t> level_limits[channel_count];

/// An event's first 16 bytes. Values and a payload take further slots.
struct Slot {
  std::uint64_t ticks;
  std::uint64_t label;
};

[[nodiscard]] constexpr std::uint64_t make_label(EventKind kind, unsigned channel, std::uint16_t name) {
  return static_cast<std::uint64_t>(kind) | channel << 8 | std::uint64_t{name} << 16;
}

/// The recording thread's end of its ring.
struct RingHead {
  Slot* slots = nullptr;
  std::uint64_t mask = 0;
  std::atomic<std::uint64_t> position{0};
  /// From here on there is more to do than to store: find a ring, wake the writer, or count a loss.
  std::atomic<std::uint64_t> limit{0};
};
extern __thread RingHead* own_ring __attribute__((tls_model("initial-exec")));

/// Stands in for `own_ring` while an event is stored. A signal handler that records just then finds no room in it, so
/// its event is counted as lost and does not tear the other.
extern RingHead ring_in_use;

[[nodiscard]] inline RingHead* take_own_ring() noexcept {
  RingHead* const ring = own_ring;
  own_ring = &ring_in_use;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  return ring;
}

inline void put_back(RingHead* ring) noexcept {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  own_ring = ring;
}

/// Set where the processor's counter does not tick evenly.
extern std::atomic<bool> use_system_clock;
[[nodiscard]] std::uint64_t monotonic_ns() noexcept;

[[nodiscard]] inline std::uint64_t read_ticks() noexcept {
#if defined(__x86_64__)
  return __builtin_expect(use_system_clock.load(std::memory_order_relaxed), false) ? monotonic_ns()
                                                                                   : __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  std::uint64_t ticks = 0;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#else
  return monotonic_ns();
#endif
}

struct Site {
  std::atomic<std::uint16_t> name{0};
};
/// Copies the name, so that events outlive a library that is unloaded.
std::uint16_t register_name(Site& site, const char* name) noexcept;

[[nodiscard]] inline std::uint64_t label_of(EventKind kind, Channel channel, Site& site, const char* name) noexcept {
  const std::uint16_t known = site.name.load(std::memory_order_acquire);
  return make_label(kind, channel.index, __builtin_expect(known != 0, true) ? known : register_name(site, name));
}

/// Any event. `values` has as many as its kind takes.
void record(std::uint64_t label, const std::uint64_t* values, const Payload& payload) noexcept;
void record_at_limit(std::uint64_t label) noexcept;

/// An event that carries nothing.
inline void record(std::uint64_t label) noexcept {
  RingHead& ring = *take_own_ring();
  const std::uint64_t position = ring.position.load(std::memory_order_relaxed);
  if (__builtin_expect(position >= ring.limit.load(std::memory_order_relaxed), false)) {
    put_back(&ring);
    return record_at_limit(label);
  }
  ring.slots[position & ring.mask] = {read_ticks(), label};
  ring.position.store(position + 1, std::memory_order_release);
  put_back(&ring);
}

inline void record(std::uint64_t label, const Payload& payload) noexcept { record(label, nullptr, payload); }

template <typename... Carried>
void begin(Channel channel, Site& site, const char* name, const Carried&... payload) {
  record(label_of(EventKind::begin, channel, site, name), payload...);
}
template <typename... Carried>
void end(Channel channel, Site& site, const char* name, const Carried&... payload) {
  record(label_of(EventKind::end, channel, site, name), payload...);
}
template <typename... Carried>
void mark(Channel channel, Site& site, const char* name, const Carried&... payload) {
  record(label_of(EventKind::mark, channel, site, name), payload...);
}
inline void async_begin(Channel channel, Site& site, const char* name, std::uint64_t id, const Payload& payload = {}) {
  record(label_of(EventKind::async_begin, channel, site, name), &id, payload);
}
inline void async_end(Channel channel, Site& site, const char* name, std::uint64_t id, const Payload& payload = {}) {
  record(label_of(EventKind::async_end, channel, site, name), &id, payload);
}
void boot_mark(Site& site, const char* name) noexcept;

/// A span that was begun is ended, even if its channel has been turned off since.
class Scope {
 public:
  Scope() = default;
  template <typename... Carried>
  Scope(Channel channel, Site& site, const char* name, const Carried&... payload)
      : end_label_(label_of(EventKind::end, channel, site, name)) {
    record(end_label_ - make_label(EventKind::end, 0, 0) + make_label(EventKind::begin, 0, 0), payload...);
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() {
    if (end_label_ != 0) record(end_label_);
  }

 private:
  std::uint64_t end_label_ = 0;
};

}  // namespace detail

[[nodiscard]] inline bool is_on(Channel channel) noexcept {
  return channel.index < channel_count &&
         channel.level < detail::level_limits[channel.index].load(std::memory_order_relaxed);
}

}  // namespace aieutil::host_trace
