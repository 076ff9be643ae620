#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "array/descriptor.hpp"
#include "array/register_access.hpp"
#include "base/error.hpp"
#include "base/source.hpp"
#include "base/units.hpp"
#include "driver/device_facts.hpp"
#include "driver/error_log.hpp"

namespace aieutil {

class MoverAccess;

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
  /// The way to the trace movers in the PL. Null for a device that has no PL.
  [[nodiscard]] virtual MoverAccess* movers() { return nullptr; }

 protected:
  friend class DeviceStep;
  /// Throws `DesignGone` if the design has changed since `loaded_design` or the first step, when the caller
  /// made its plan. Steps may nest.
  virtual void begin_step() = 0;
  virtual void end_step() noexcept = 0;
};

/// One burst of register accesses, such as a poll. A board takes hold of its partition at the first, and keeps it.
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
