// One ring for each recording thread. It is mapped at the first event, and serves another thread when its own has
// ended.
#pragma once

#include <aieutil/host_trace/control.hpp>
#include <aieutil/host_trace/recording.hpp>
#include <array>
#include <span>

namespace aieutil::host_trace::detail {

/// What a label holds above the fields of `make_label`.
inline constexpr unsigned payload_type_shift = 32;
inline constexpr unsigned text_length_shift = 40;
inline constexpr unsigned extra_slots_shift = 48;

/// The slots after an event's first, as words: its values, then its payload.
using ExtraWords = std::array<std::uint64_t, value::most + longest_text / sizeof(std::uint64_t)>;

inline constexpr std::size_t cache_line = 64;

/// Only the owner moves `position` and only the writer moves `tail`.
struct alignas(cache_line) Ring : RingHead {
  enum class State : std::uint8_t { free, claimed, owned, retired };

  /// The owner's: where it next wakes the writer, and the events that it has dropped since it last found room.
  std::uint64_t wake_at = 0;
  std::array<std::uint64_t, value_count(EventKind::gap)> gap{};

  alignas(cache_line) std::atomic<std::uint64_t> tail{0};
  std::atomic<State> state{State::free};
  /// Rises with each ring that is claimed.
  std::uint64_t claim = 0;
  std::uint32_t thread_id = 0;
  std::array<char, 16> thread_name{};
  /// The writer's: the time that it gave to the latest event.
  std::int64_t last_time_ns = 0;
};

/// Maps the table of rings if this is the first call. False, with `errno` set, if that fails.
[[nodiscard]] bool configure_rings(const Config& config);
/// Those that a thread has or had, oldest first: a thread that records while it ends may have had two.
[[nodiscard]] std::span<Ring*> rings_in_use(std::array<Ring*, most_threads>& room);
[[nodiscard]] bool has_unwritten_events();
/// The calling thread ends.
void retire_own_ring();
/// The writer has emptied a ring whose thread is gone.
void release_ring(Ring& ring);
/// Forgets what has not been written, and the count of losses.
void discard_rings();
/// In the child of a fork, which has only the calling thread.
void release_all_rings();
/// Gives their memory back. Those in use stay mapped, for threads that still record while the process ends.
void empty_all_rings();
[[nodiscard]] std::uint64_t dropped_events();

/// Takes no lock. The writer sleeps until then, or for `milliseconds` unless that is 0.
void wake_writer() noexcept;
void wait_for_wake(std::uint32_t milliseconds);

/// The text of a name that an event has used.
[[nodiscard]] std::string_view name_text(std::uint16_t name);

}  // namespace aieutil::host_trace::detail
