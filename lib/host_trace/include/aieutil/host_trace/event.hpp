#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace aieutil::host_trace {

inline constexpr unsigned channel_count = 32;
inline constexpr std::uint32_t all_channels = 0xFFFFFFFF;
inline constexpr std::uint32_t no_channels = 0;
[[nodiscard]] constexpr std::uint32_t channel_mask(unsigned index) { return index < channel_count ? 1U << index : 0; }

inline constexpr unsigned default_level = 30;
inline constexpr unsigned highest_level = 100;

/// An event is kept if its channel is on and its level is not above the channel's. An index past 31 is never on.
struct Channel {
  constexpr Channel(unsigned channel_index, unsigned event_level = default_level)
      : index(channel_index), level(event_level) {}

  unsigned index;
  unsigned level;
};

/// In bytes. Longer names and texts are cut.
inline constexpr std::size_t longest_name = 127;
inline constexpr std::size_t longest_text = 64;

/// A number or a short text that an event carries. The text is copied when the event is recorded.
struct Payload {
  enum class Type : std::uint8_t { none, integer, real, text };

  constexpr Payload() = default;
  template <typename Integer, std::enable_if_t<std::is_integral_v<Integer>, bool> = true>
  constexpr Payload(Integer value) : type(Type::integer), integer(static_cast<std::int64_t>(value)) {}
  constexpr Payload(double value) : type(Type::real), real(value) {}
  constexpr Payload(const char* value) : type(Type::text), text(value == nullptr ? "" : value) {}
  template <typename Text,
            std::enable_if_t<std::is_class_v<Text> && std::is_convertible_v<const Text&, std::string_view>, int> = 0>
  constexpr Payload(const Text& value) : type(Type::text), text(value) {}

  Type type = Type::none;
  std::int64_t integer = 0;
  double real = 0;
  std::string_view text;
};

enum class EventKind : std::uint8_t { begin, end, mark, async_begin, async_end, device_span, boot_mark, gap };

/// The numbers that events of some kinds carry, by their place in `Event::values`.
namespace value {
inline constexpr std::size_t async_id = 0;
inline constexpr std::size_t boot_uptime_ns = 0;
/// How long before the event's own time the span began.
inline constexpr std::size_t device_lead_ns = 0;
inline constexpr std::size_t device_begin = 1;
inline constexpr std::size_t device_cycles = 2;
inline constexpr std::size_t device_hertz = 3;
/// A gap follows events that found their thread's buffer full. These count all of them, the ends among them of spans
/// begun earlier, and the begins among them of spans still open.
inline constexpr std::size_t gap_events = 0;
inline constexpr std::size_t gap_closed = 1;
inline constexpr std::size_t gap_opened = 2;
inline constexpr std::size_t most = 4;
}  // namespace value

[[nodiscard]] constexpr std::size_t value_count(EventKind kind) {
  constexpr std::uint8_t counts[] = {0, 0, 0, 1, 1, 4, 1, 3};
  return counts[static_cast<std::size_t>(kind)];
}

struct Event {
  EventKind kind = EventKind::mark;
  std::uint8_t channel = 0;
  /// Numbers `name` within one process. Two numbers may have the same text.
  std::uint16_t name_id = 0;
  std::string_view name;
  /// CLOCK_MONOTONIC. It rises with every event of a thread.
  std::int64_t time_ns = 0;
  std::uint64_t values[value::most] = {};
  Payload payload;
};

}  // namespace aieutil::host_trace
