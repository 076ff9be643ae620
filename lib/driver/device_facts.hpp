#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arch/geometry.hpp"
#include "base/error.hpp"

namespace aieutil {

struct DeviceInfo {
  /// A BDF as xbutil prints it, or "sim".
  std::string id;
  /// The board's name, for the banner.
  std::string name;
  /// For labelling output, never for behaving differently.
  bool simulated = false;
  /// Unknown for a device that shows nothing but an error node.
  std::optional<Geometry> geometry;

  static void fields(auto& self, auto& field) {
    field("id", self.id);
    field("name", self.name);
    field("simulated", self.simulated);
    field("geometry", self.geometry);
  }
};

/// The design that a device is running.
struct LoadedDesign {
  /// Changes whenever the array was reset or loaded anew, as far as the device can tell.
  std::string identity;
  Partition partition;
  /// The compiler's JSON; empty where the device does not keep it.
  std::string metadata;
  /// What a reader of any report must know.
  std::vector<std::string> notes;
  /// The same, unless the user has given the design's file.
  std::optional<std::string> note_without_file;

  [[nodiscard]] std::vector<std::string> all_notes(bool has_file) const;
};

/// The commands that an application has given to an NPU. Its driver ends one that hangs, and counts it as completed.
struct JobCounts {
  std::uint64_t submitted = 0;
  std::uint64_t completed = 0;
  /// The other contexts that have a job waiting or running in the same columns.
  std::uint32_t rivals = 0;

  [[nodiscard]] bool has_one_running() const { return submitted > completed; }
  /// Whether the job that was running `earlier` still is.
  [[nodiscard]] bool is_on_same_job_as(const JobCounts& earlier) const {
    return earlier.has_one_running() && completed == earlier.completed;
  }
  static void fields(auto& self, auto& field) {
    field("submitted", self.submitted);
    field("completed", self.completed);
    field("rivals", self.rivals);
  }
};

/// What the kernel's resource manager hands out, in its numbering.
enum class ResourceKind : std::uint8_t {
  counter,
  user_event,
  trace_unit,
  pc_event,
  port_selector,
  broadcast,
  combo,
  group
};

constexpr auto enum_names(ResourceKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"counter", "user_event", "trace_unit", "pc_event", "port_selector", "broadcast", "combo", "group"});
}

struct Resource {
  Unit unit;
  ResourceKind kind = ResourceKind::counter;
  std::uint8_t index = 0;

  friend constexpr auto operator<=>(const Resource&, const Resource&) = default;
  static void fields(auto& self, auto& field) {
    Unit::fields(self.unit, field);
    field("kind", self.kind);
    field("index", self.index);
  }
};

/// How many of `kind` a module has.
[[nodiscard]] std::uint8_t resource_count(Generation generation, Module module, ResourceKind kind);

/// Names a trace buffer from one command to the next.
using BufferId = Strong<struct BufferIdTag, std::uint64_t>;

/// AMD's driver takes these for errors and ECC scrubbing, and need not tell the resource manager.
[[nodiscard]] bool always_taken(const Geometry& geometry, Resource resource);

}  // namespace aieutil
