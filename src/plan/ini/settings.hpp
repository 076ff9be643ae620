#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/module_registers.hpp"
#include "base/source.hpp"
#include "base/units.hpp"
#include "plan/ini/selector.hpp"

namespace aieutil {

/// The most bytes of an ini, and the most entries of one list in it.
constexpr std::uint64_t ini_limit = 1 << 20;
constexpr std::size_t ini_entry_limit = 2048;

/// What the command line says.
struct SettingsRequest {
  /// `--ini`. Without it the file is looked for as XRT does.
  std::optional<std::string> ini;
  /// Each `--set`.
  std::vector<std::string> overrides;
  /// The word after `configure`.
  std::optional<Purpose> purpose;
  /// The program that `record` runs, in whose folder XRT looks.
  std::optional<std::string> application;
};

struct ProfileSettings {
  /// Where it was switched on.
  Location at;
  std::vector<Selector> selectors;
  std::vector<LatencyRequest> latencies;
  std::vector<WatchRequest> watches;
  std::optional<Nanoseconds> interval;
  /// Set if `start_type` is `iteration`.
  std::optional<std::uint32_t> start_iteration;
  Location start_at;
};

/// A delay in cycles, or in a unit of time that needs the clock.
struct StartTime {
  Cycles cycles;
  std::optional<double> seconds;
};

/// What is empty keeps the default of `TracePlan`.
struct TraceSettings {
  /// Where it was switched on.
  Location at;
  std::vector<Selector> selectors;
  TraceStart start = TraceStart::time;
  StartTime start_time;
  std::uint32_t start_iteration = 1;
  /// Of the setting that delays the start.
  Location start_at;
  bool stop_on_event1 = false;
  std::optional<TraceMode> core_mode;
  std::optional<std::uint64_t> buffer_bytes;
  std::optional<bool> periodic_offload;
  std::optional<Nanoseconds> offload_interval;
  std::optional<bool> reuse_buffer;
  std::optional<KeepAlive> keep_alive;
};

/// What the file, the environment and `--set` ask for, checked as far as can be without a design.
struct Settings {
  /// The ini that was read.
  std::optional<std::string> file;
  /// False if there was no file, no `--set` and no override in the environment.
  bool found = false;
  /// Each is present if it is to be done.
  std::optional<ProfileSettings> profile;
  std::optional<TraceSettings> trace;
};

/// Mistakes in settings become diagnostics. Throws `UsageError` for a `--set` without `=` or with a key that needs a
/// prefix, and `Error` for a file that cannot be read or is no text.
[[nodiscard]] Settings read_settings(const SettingsRequest& request, Diagnostics& diagnostics);
/// The same for an ini that is already open, or for none if it is null. Nothing is searched for.
[[nodiscard]] Settings read_settings(const SharedSource& ini, const SettingsRequest& request, Diagnostics& diagnostics);

}  // namespace aieutil
