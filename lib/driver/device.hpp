#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/source.hpp"
#include "base/units.hpp"
#include "driver/descriptor.hpp"
#include "driver/error_log.hpp"
#include "driver/register_access.hpp"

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
[[nodiscard]] unsigned resource_count(Generation generation, Module module, ResourceKind kind);

/// Names a trace buffer from one command to the next.
using BufferId = Strong<struct BufferIdTag, std::uint64_t>;

/// The design was replaced or removed since this device was opened, and the configuration went with it.
class DesignGone : public Error {
 public:
  using Error::Error;
};

/// A trace buffer can no longer be read, though the array may still reach it.
class BufferGone : public Error {
 public:
  using Error::Error;
};

/// A board or the simulator. It offers what Linux offers and no more. What a device cannot do throws an `Error` that
/// names what is missing and the way that works.
///
/// Registers, tile memory, reservations and descriptors are reachable only while a `DeviceStep` lives.
class Device : public RegisterAccess {
 public:
  [[nodiscard]] virtual DeviceInfo info() = 0;
  /// The clock that the array runs at now.
  [[nodiscard]] virtual std::optional<Clock> clock() = 0;
  [[nodiscard]] virtual std::optional<LoadedDesign> loaded_design() = 0;
  /// A gated tile refuses every access.
  [[nodiscard]] virtual bool is_gated(Tile tile) = 0;
  [[nodiscard]] virtual ErrorLog error_log() = 0;
  /// Nothing where the design runs without jobs.
  [[nodiscard]] virtual std::optional<JobCounts> jobs() { return std::nullopt; }

  /// Time since boot, the clock of the error log.
  [[nodiscard]] virtual Nanoseconds uptime() = 0;
  /// A board sleeps, and wakes early on a signal; the simulator advances. Not during a step.
  virtual void wait(Nanoseconds duration) = 0;

  virtual void read_memory(Tile tile, Offset offset, std::span<char> bytes) = 0;

  /// The lowest of `kind` that neither the compiler nor another program has reserved. Reservations are advisory, have
  /// no owner and outlive the process, so the caller must remember to free them.
  [[nodiscard]] virtual std::optional<Resource> reserve(Unit unit, ResourceKind kind) = 0;
  /// One broadcast channel that is free in all of `units`, reserved in each.
  [[nodiscard]] virtual std::optional<std::uint8_t> reserve_broadcast(std::span<const Unit> units) = 0;
  virtual void free(Resource resource) = 0;

  /// Zeroed memory that an interface DMA can reach. It lasts until it is released, beyond this process.
  [[nodiscard]] virtual BufferId create_buffer(std::uint64_t bytes) = 0;
  /// The buffer's contents, live. It needs no step, and must not outlive the device.
  [[nodiscard]] virtual SharedSource open_buffer(BufferId buffer) = 0;
  /// The caller has stopped the channel that wrote to it. After a reload this needs no step.
  virtual void release_buffer(BufferId buffer) = 0;
  /// The only way to write an interface descriptor. Its address is an offset into `buffer`; a transfer that would pass
  /// the buffer's end is refused.
  virtual void write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, BufferId buffer) = 0;

 protected:
  friend class DeviceStep;
  /// Throws `DesignGone` if the design is not the first that `loaded_design` gave or a step met, for which the caller
  /// made its plan. Steps may nest.
  virtual void begin_step() = 0;
  virtual void end_step() noexcept = 0;
};

/// One visit to the array: an apply or a poll. A board takes hold of its partition at the first, and keeps it.
class DeviceStep {
 public:
  explicit DeviceStep(Device& device) : device_(device) { device_.begin_step(); }
  DeviceStep(const DeviceStep&) = delete;
  DeviceStep& operator=(const DeviceStep&) = delete;
  ~DeviceStep() { device_.end_step(); }

 private:
  Device& device_;
};

/// Keeps one text for a device from one command to the next: what was configured, and how to undo it.
class LedgerStore {
 public:
  virtual ~LedgerStore() = default;
  /// Waits until no other command is changing the device, and keeps them out until `unlock`. Call it before `load` if
  /// a `save` is to follow.
  virtual void lock() = 0;
  virtual void unlock() = 0;
  [[nodiscard]] virtual std::optional<std::string> load() = 0;
  /// Atomic; nothing removes the text. A board's is on disk at once. The simulator's is stored together with its
  /// registers, when the command commits them.
  virtual void save(std::optional<std::string> text) = 0;
};

}  // namespace aieutil
