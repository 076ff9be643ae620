#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "arch/events.hpp"

namespace aieutil::sim {

/// Some of one module's events. NONE is never among them, so it can stand for an event that a module lacks.
class EventSet {
 public:
  constexpr EventSet() = default;
  constexpr EventSet(std::initializer_list<EventId> events) {
    for (const EventId event : events) insert(event);
  }
  [[nodiscard]] static constexpr EventSet everything() { return ~EventSet{}; }

  [[nodiscard]] constexpr bool has(EventId event) const {
    return (words_[event.value / 64] >> event.value % 64 & 1) != 0;
  }
  [[nodiscard]] constexpr bool any() const { return (words_[0] | words_[1] | words_[2] | words_[3]) != 0; }
  [[nodiscard]] constexpr bool meets(const EventSet& other) const { return (*this & other).any(); }

  constexpr void insert(EventId event) { assign(event, true); }
  constexpr void assign(EventId event, bool high) {
    const std::uint64_t bit = std::uint64_t{event != event_none} << event.value % 64;
    std::uint64_t& word = words_[event.value / 64];
    word = high ? word | bit : word & ~bit;
  }

  /// As the EVENT_STATUS registers hold them.
  [[nodiscard]] constexpr std::uint32_t status_word(unsigned index) const {
    return static_cast<std::uint32_t>(words_[index / 2] >> 32 * (index % 2));
  }
  constexpr void clear_status_bits(unsigned index, std::uint32_t bits) {
    words_[index / 2] &= ~(std::uint64_t{bits} << 32 * (index % 2));
  }

  friend constexpr EventSet operator&(const EventSet& left, const EventSet& right) {
    const auto &a = left.words_, &b = right.words_;
    return EventSet(Words{a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]});
  }
  friend constexpr EventSet operator|(const EventSet& left, const EventSet& right) {
    const auto &a = left.words_, &b = right.words_;
    return EventSet(Words{a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]});
  }
  friend constexpr EventSet operator^(const EventSet& left, const EventSet& right) {
    const auto &a = left.words_, &b = right.words_;
    return EventSet(Words{a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]});
  }
  constexpr EventSet operator~() const {
    return EventSet(Words{~words_[0] & ~1ULL, ~words_[1], ~words_[2], ~words_[3]});
  }
  constexpr EventSet& operator|=(const EventSet& other) { return *this = *this | other; }

  static void saved(auto& self, auto& archive) { archive(self.words_); }

 private:
  using Words = std::array<std::uint64_t, 4>;
  constexpr explicit EventSet(const Words& words) : words_(words) {}

  Words words_{};
};

/// The event `distance` places after `first`; NONE if the module lacks `first`.
[[nodiscard]] constexpr EventId event_after(EventId first, unsigned distance) {
  return first == event_none ? first : EventId{static_cast<std::uint8_t>(first.value + distance)};
}

}  // namespace aieutil::sim
