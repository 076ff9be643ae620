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
  /// Whose driver told it, which narrows down the event tables when the array is unknown.
  std::optional<Platform> platform;
  /// The driver's own timestamp, in the driver's own unit.
  std::optional<std::uint64_t> raw_time;
  /// A log's time that names no zone or no year, and so cannot be converted.
  std::optional<std::string> local_time;
  /// For a log that spans reboots: how many came after this error.
  std::optional<std::uint32_t> later_boots;
  /// The kernel's name for the event, from a source that gives no number.
  std::optional<std::string> event_name;
  std::optional<std::uint32_t> pid;
  /// The text of an error that is no tile event, or that could not be taken apart.
  std::optional<std::string> message;
  /// For a message that was logged more than once in a burst: how often in all, and when last.
  std::optional<std::uint64_t> count;
  std::optional<Nanoseconds> last_uptime;

  static void fields(auto& self, auto& field) {
    field("source", self.source);
    field("code", self.code);
    field("wall_time_ns", self.wall_time);
    field("uptime_ns", self.uptime);
    field("tile", self.tile);
    field("module", self.module);
    field("event", self.event);
    field("category", self.category);
    field("platform", self.platform);
    field("raw_time", self.raw_time);
    field("local_time", self.local_time);
    field("later_boots", self.later_boots);
    field("event_name", self.event_name);
    field("pid", self.pid);
    field("message", self.message);
    field("count", self.count);
    field("last_uptime_ns", self.last_uptime);
  }
};

/// A place that was asked for errors. "No errors" and "could not read" differ by `problem`.
struct ErrorSource {
  std::string name;
  std::optional<std::string> problem;
  /// It was read, but says that it has dropped errors.
  std::optional<std::string> loss;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("problem", self.problem);
    field("loss", self.loss);
  }
};

/// Raw: in no order, and with each error as often as it was told.
struct ErrorLog {
  std::vector<ErrorRecord> records;
  std::vector<ErrorSource> sources;
  /// The uptime at which the present design was loaded, and at which the log was read.
  std::optional<Nanoseconds> design_loaded;
  std::optional<Nanoseconds> read_at;
  /// The wall time at uptime 0.
  std::optional<Nanoseconds> boot_time;

  static void fields(auto& self, auto& field) {
    field("records", self.records);
    field("sources", self.sources);
    field("design_loaded_ns", self.design_loaded);
    field("read_at_ns", self.read_at);
    field("boot_time_ns", self.boot_time);
  }
};

}  // namespace aieutil
