#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driver/device_facts.hpp"
#include "driver/error_log.hpp"
#include "model/clock_sample.hpp"
#include "model/context.hpp"
#include "model/part.hpp"
#include "model/platform.hpp"
#include "model/profile_readings.hpp"
#include "model/routes.hpp"
#include "model/snapshot.hpp"
#include "model/stamp_log.hpp"
#include "model/trace_recording.hpp"

namespace aieutil {

/// Why a capture lacks a part, in words for whoever asks for its report.
struct Absence {
  std::string reason;
  /// Reading it was tried and failed. Otherwise there was simply nothing to read.
  bool failed = false;
};

/// Raw readings, with what is known of the array that they came from. Every report is a function of one of these, so
/// a device, a saved capture and a user's files all give the same reports.
struct Capture {
  DeviceInfo device;
  Context context;
  /// False for a recording that was cut short.
  bool complete = true;
  /// What a reader must know about how it was made.
  std::vector<std::string> notes;

  std::optional<ErrorLog> errors;
  std::optional<profile::ProfileReadings> profile;
  std::optional<TraceRecording> trace;
  std::optional<timestamps::StampLog> timestamps;
  std::vector<SharedSource> host_traces;
  std::vector<host_spans::ClockSample> clock_samples;
  /// One is the array's `state`; several show its `progress`.
  std::vector<status::ArraySnapshot> snapshots;
  /// Status files and core dumps, which become the snapshots once it is known which array they are of.
  std::vector<SharedSource> state_files;
  std::optional<status::Routes> routes;
  std::optional<status::PlatformReport> platform;

  std::map<Part, Absence> absent;

  [[nodiscard]] bool has(Part part) const;
};

}  // namespace aieutil
