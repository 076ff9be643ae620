#pragma once

// The values that both xrt.ini's settings and a plan hold.

#include <array>
#include <cstdint>

#include "base/enum_names.hpp"

namespace aieutil {

enum class Purpose : std::uint8_t { profile, trace };
constexpr auto enum_names(Purpose /*tag*/) { return std::to_array<std::string_view>({"profile", "trace"}); }

struct Watchpoint {
  std::uint32_t byte_address = 0;
  bool reads = true;
  bool writes = true;

  static void fields(auto& self, auto& field) {
    field("byte_address", self.byte_address);
    field("reads", self.reads);
    field("writes", self.writes);
  }
};

enum class TraceStart : std::uint8_t { time, iteration, kernel_event };
constexpr auto enum_names(TraceStart /*tag*/) {
  return std::to_array<std::string_view>({"time", "iteration", "kernel_event0"});
}

/// The first generation needs counters that fire before its faulty sync frame does.
enum class KeepAlive : std::uint8_t { es1, es2 };
constexpr auto enum_names(KeepAlive /*tag*/) { return std::to_array<std::string_view>({"es1", "es2"}); }

}  // namespace aieutil
