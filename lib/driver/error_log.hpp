#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "driver/events.hpp"

namespace aieutil {

/// One error as one source told it. No source knows everything, so whatever it did not say stays empty.
struct ErrorRecord {
  std::string source;
  /// XRT's 64-bit error code.
  std::optional<std::uint64_t> code;
  /// Since 1970, and since the machine booted.
  std::optional<Nanoseconds> wall_time;
  std::optional<Nanoseconds> uptime;
  std::optional<Tile> tile;
  std::optional<Module> module;
  std::optional<EventId> event;
  std::optional<ErrorCategory> category;

  static void fields(auto& self, auto& field) {
    field("source", self.source);
    field("code", self.code);
    field("wall_time_ns", self.wall_time);
    field("uptime_ns", self.uptime);
    field("tile", self.tile);
    field("module", self.module);
    field("event", self.event);
    field("category", self.category);
  }
};

/// A place that was asked for errors. "No errors" and "could not read" differ by `problem`.
struct ErrorSource {
  std::string name;
  std::optional<std::string> problem;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("problem", self.problem);
  }
};

/// Raw: in no order, and with each error as often as it was told.
struct ErrorLog {
  std::vector<ErrorRecord> records;
  std::vector<ErrorSource> sources;
  /// The uptime at which the present design was loaded, and at which the log was read.
  std::optional<Nanoseconds> design_loaded;
  std::optional<Nanoseconds> read_at;

  static void fields(auto& self, auto& field) {
    field("records", self.records);
    field("sources", self.sources);
    field("design_loaded_ns", self.design_loaded);
    field("read_at_ns", self.read_at);
  }
};

}  // namespace aieutil
