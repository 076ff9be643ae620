#pragma once

// The layout of a capture's folder, which its writer and its reader share.

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/device_facts.hpp"
#include "model/design.hpp"
#include "model/trace_recording.hpp"

namespace aieutil::capture {

constexpr std::string_view manifest_file = "capture.json";
constexpr std::string_view errors_file = "errors.json";
constexpr std::string_view profile_file = "profile.txt";
constexpr std::string_view clocks_file = "clocks.jsonl";
constexpr std::string_view timestamps_file = "timestamps.json";
constexpr std::string_view snapshots_file = "snapshots.json";
constexpr std::string_view wiring_file = "wiring.json";
constexpr std::string_view platform_file = "platform.json";
/// amdxdna's core dump, as the driver took it at a time-out.
constexpr std::string_view timeout_dump_file = "timeout.dump";
constexpr std::array fixed_files{manifest_file,   timeout_dump_file, errors_file, profile_file, clocks_file,
                                 timestamps_file, snapshots_file,    wiring_file, platform_file};
[[nodiscard]] inline std::string trace_file(std::size_t stream) { return fmt::format("trace-{}.bin", stream); }
/// The first design's readings are in the capture itself. Each later one, from `number` 2 on, is a capture within it.
[[nodiscard]] inline std::string later_design_folder(std::size_t number) { return fmt::format("design-{}", number); }

constexpr std::string_view format_name = "aieutil-capture";
constexpr std::uint32_t format_version = 1;
/// The most bytes of any one JSON file in a capture.
constexpr std::uint64_t json_file_limit = std::uint64_t{64} << 20;

struct StoredStream {
  /// Both are unknown until the trace has been stopped.
  std::optional<bool> full;
  std::optional<std::uint64_t> bytes;
  /// Only ever true: see `TraceBuffer::lapped`.
  std::optional<bool> lapped;

  static void fields(auto& self, auto& field) {
    field("full", self.full);
    field("lapped", self.lapped);
    field("bytes", self.bytes);
  }
};

struct StoredTrace {
  std::vector<TracedUnit> units;
  std::vector<StoredStream> streams;

  static void fields(auto& self, auto& field) {
    field("units", self.units);
    field("streams", self.streams);
  }
};

/// A file that is appended to opens wherever it is cut, so only its length shows that it is whole.
struct StoredLength {
  std::string file;
  std::uint64_t bytes = 0;

  static void fields(auto& self, auto& field) {
    field("file", self.file);
    field("bytes", self.bytes);
  }
};

/// Written before the first reading and again after the last, so a capture that was cut short says so by itself.
struct Manifest {
  std::string format{format_name};
  std::uint32_t version = format_version;
  bool complete = false;
  std::vector<std::string> notes;
  std::vector<std::string> command;
  std::optional<int> command_status;
  DeviceInfo device;
  std::optional<Clock> clock;
  std::optional<Design> design;
  /// The files that belong to it besides this one, so that a missing one is noticed.
  std::vector<std::string> files;
  /// Of the clock samples and the host spans, when this was written.
  std::vector<StoredLength> lengths;
  std::optional<StoredTrace> trace;
  /// The folders in this one that hold the designs which the application loaded afterwards.
  std::vector<std::string> later_designs;

  static void fields(auto& self, auto& field) {
    field("format", self.format);
    field("version", self.version);
    field("complete", self.complete);
    field("notes", self.notes);
    field("command", self.command);
    field("command_status", self.command_status);
    field("device", self.device);
    field("clock", self.clock);
    field("design", self.design);
    field("files", self.files);
    field("lengths", self.lengths);
    field("trace", self.trace);
    field("later_designs", self.later_designs);
  }
};

}  // namespace aieutil::capture
