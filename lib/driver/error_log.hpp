#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/events.hpp"
#include "base/packed_list.hpp"
#include "base/units.hpp"

namespace aieutil {

/// A log's date that names no zone, as a number. It can be compared only with others of the same machine.
struct LocalDate {
  /// Since 1970 as if the zone were UTC. Without a year, only its distance from others of that kind has a meaning.
  Nanoseconds time;
  bool has_year = false;
  /// The true time may be up to a minute later: `dmesg -H` gives no seconds.
  bool to_the_minute = false;

  [[nodiscard]] Nanoseconds uncertainty() const { return milliseconds(to_the_minute ? 60'000 : 0); }

  static void fields(auto& self, auto& field) {
    field("time_ns", self.time);
    field("has_year", self.has_year);
    field("to_the_minute", self.to_the_minute);
  }
};

/// Where a command stood when it timed out, by the NPU's firmware. What that did not capture stays empty.
struct TimeoutState {
  /// The firmware's number for the hardware context.
  std::optional<std::uint32_t> context;
  /// The last operation of the instruction stream that was begun.
  std::optional<std::uint32_t> operation_index;
  /// The firmware's own program counter in that context. It is no address in a core's program.
  std::optional<std::uint32_t> pc;
  /// For a design that runs as DPU instructions, the one that was begun last.
  std::optional<std::uint32_t> dpu_pc;
  /// Which command of a run list.
  std::optional<std::uint32_t> sub_command;
  /// The type of the firmware's fatal error; 0 for none.
  std::optional<std::uint32_t> fatal_error;

  friend bool operator==(const TimeoutState&, const TimeoutState&) = default;
  static void fields(auto& self, auto& field) {
    field("context", self.context);
    field("operation_index", self.operation_index);
    field("pc", self.pc);
    field("dpu_pc", self.dpu_pc);
    field("sub_command", self.sub_command);
    field("fatal_error", self.fatal_error);
  }
};

/// One error from one source, such as the kernel log or a sysfs node. What that source does not give stays empty.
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
  /// Whose driver reported it, which narrows down the event tables if the array is unknown. Empty for XRT's messages.
  std::optional<Platform> platform;
  /// The driver's own timestamp, in the driver's own unit.
  std::optional<std::uint64_t> raw_time;
  /// A log's time that names no zone, as it was written, and as a number if its month's name is known.
  std::optional<std::string> local_time;
  std::optional<LocalDate> local_date;
  /// For a log that spans reboots: how many came after this error.
  std::optional<std::uint32_t> later_boots;
  /// The kernel's name for the event, from a source that gives no number.
  std::optional<std::string> event_name;
  std::optional<std::uint32_t> pid;
  /// The text of an error that is no tile event, or that could not be taken apart.
  std::optional<std::string> message;
  /// For a message that was logged more than once in a burst: how often in all, and how much later the last came.
  std::optional<std::uint64_t> count;
  std::optional<Nanoseconds> burst_length;
  /// For a command that timed out, if the log has the firmware's report.
  std::optional<TimeoutState> timeout;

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
    field("local_date", self.local_date);
    field("later_boots", self.later_boots);
    field("event_name", self.event_name);
    field("pid", self.pid);
    field("message", self.message);
    field("count", self.count);
    field("burst_ns", self.burst_length);
    field("timeout", self.timeout);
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

/// In no order. An error that several sources report is listed once for each.
struct ErrorLog {
  PackedList<ErrorRecord> records;
  std::vector<ErrorSource> sources;
  /// The uptime at which the present design was loaded, and at which the log was read.
  std::optional<Nanoseconds> design_loaded;
  std::optional<Nanoseconds> read_at;
  /// The wall time at uptime 0.
  std::optional<Nanoseconds> boot_time;
  /// The date of a saved log's last line. A capture has none.
  std::optional<Nanoseconds> last_wall_time;
  std::optional<LocalDate> last_local_date;

  static void fields(auto& self, auto& field) {
    field("records", self.records);
    field("sources", self.sources);
    field("design_loaded_ns", self.design_loaded);
    field("read_at_ns", self.read_at);
    field("boot_time_ns", self.boot_time);
  }
};

/// Nothing for a time before 1970 or after 2112, so that sums and differences of the rest cannot overflow.
[[nodiscard]] constexpr std::optional<Nanoseconds> if_plausible(std::optional<Nanoseconds> time) {
  return time >= Nanoseconds{} && time <= Nanoseconds{4'500'000'000'000'000'000} ? time : std::nullopt;
}

}  // namespace aieutil
