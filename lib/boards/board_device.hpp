#pragma once

#include <memory>
#include <optional>
#include <string>

#include "boards/driver_calls.hpp"
#include "boards/kernel.hpp"
#include "boards/readiness.hpp"
#include "driver/device.hpp"

namespace aieutil::boards {

/// A device behind a Linux driver. The `Kernel` must outlive it.
class BoardDevice : public Device, private LedgerStore {
 public:
  /// Reachable with or without a design. Saving nothing also gives back any buffer that a killed command left.
  [[nodiscard]] LedgerStore& ledger_store() { return *this; }
  /// Asks the driver and changes nothing. What goes wrong is an obstacle, not an exception.
  [[nodiscard]] virtual Readiness readiness() = 0;
  /// A BDF as xbutil prints it. Unlike `info`, this reads nothing.
  [[nodiscard]] const std::string& id() const { return id_; }

  /// Releases the partition and switches to this design. Not during a step or under the store's lock.
  void choose(DesignChoice choice);
  /// The user's choice of design, narrowed to the design in use once there is one.
  [[nodiscard]] const DesignChoice& choice() const { return choice_; }
  /// Releases the partition, so that applications can load an xclbin again. The next `DeviceStep` takes it back.
  virtual void let_go() noexcept {}
  /// Null for a device without a driver that applications load designs through. It must not outlive the device.
  [[nodiscard]] virtual std::unique_ptr<DriverCalls> application_calls(const SectionFinder& /*find_section*/) {
    return nullptr;
  }

  /// Has the driver keep a dump of the array at a time-out, for as long as a ledger is saved. False if it will not.
  virtual bool keep_timeout_dumps() { return false; }
  /// A core dump of the design in use: the one kept at a time-out, or else one of the array as it is now.
  [[nodiscard]] virtual SharedSource take_core_dump() { throw Error("this device gives no core dump"); }

  [[nodiscard]] Nanoseconds uptime() override;
  void wait(Nanoseconds duration) override;

 protected:
  BoardDevice(Kernel& kernel, std::string id) : kernel_(kernel), id_(std::move(id)) {}

  [[nodiscard]] Kernel& kernel() const { return kernel_; }
  /// The name of one of the files in the state folder, for the partition that begins at `first`.
  [[nodiscard]] std::string state_name(ArrayColumn first, std::string_view extension) const;
  /// Where the partition begins whose state this command is about.
  [[nodiscard]] virtual ArrayColumn state_column() { return {}; }
  virtual void forget_design() {}
  /// Throws `Blocked` under --sysroot.
  void require_live_kernel() const;
  /// What can stand in the way whatever the driver: the kernel log's permissions and the state folder's.
  void add_common_obstacles(Readiness& readiness) const;
  /// Called once no saved ledger remains that could own anything.
  virtual void release_leftovers() {}

  DesignChoice choice_;

 private:
  void lock() override;
  void unlock() override;
  [[nodiscard]] std::optional<std::string> load() override;
  void save(std::optional<std::string> text) override;

  Kernel& kernel_;
  std::string id_;
  FileDescriptor lock_;
};

}  // namespace aieutil::boards
