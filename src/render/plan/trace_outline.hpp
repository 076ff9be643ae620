#pragma once

#include <optional>
#include <vector>

#include "measure/trace/trace_setup.hpp"
#include "render/writers/page.hpp"

namespace aieutil::configure {

/// What became of a trace plan on one array, as `configure` reports it.
struct TraceOutline {
  struct Buffer {
    trace_setup::Sink sink;
    std::vector<std::uint8_t> descriptors;
    std::uint64_t bytes = 0;
    bool laid = false;
    /// Unknown, and so empty, without a device.
    std::vector<Unit> units;

    static void fields(auto& self, auto& field) {
      Tile::fields(self.sink.tile, field);
      field("channel", self.sink.channel.number);
      field("descriptors", self.descriptors);
      field("bytes", self.bytes);
      field("routes_laid", self.laid);
      field("units", self.units);
    }
  };

  struct Mover {
    /// In hexadecimal.
    std::string address;
    std::uint64_t bytes = 0;

    static void fields(auto& self, auto& field) {
      field("address", self.address);
      field("bytes", self.bytes);
    }
  };

  std::vector<Buffer> buffers;
  std::vector<Mover> movers;
  /// Each reaches one of the movers.
  std::vector<Unit> units_of_movers;
  /// Set up at compile time, and read back.
  std::vector<Unit> left_alone;
  /// In the plan, but not to be had.
  std::vector<Unit> not_traced;
  /// Between the units whose timers are furthest apart, if at least two were measured.
  std::optional<std::int64_t> timer_spread;

  static void fields(auto& self, auto& field) {
    field("buffers", self.buffers);
    field("movers", self.movers);
    field("units_of_movers", self.units_of_movers);
    field("left_alone", self.left_alone);
    field("not_traced", self.not_traced);
    field("timer_spread_cycles", self.timer_spread);
  }
};

[[nodiscard]] TraceOutline outline_of(const TracePlan& plan, const trace_setup::TraceSetup& setup);
void print(const TraceOutline& outline, Page& page);

}  // namespace aieutil::configure
