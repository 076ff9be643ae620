#pragma once

#include <optional>
#include <string>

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

  [[nodiscard]] Nanoseconds uptime() override;
  void wait(Nanoseconds duration) override;

 protected:
  BoardDevice(Kernel& kernel, std::string id) : kernel_(kernel), id_(std::move(id)) {}

  [[nodiscard]] Kernel& kernel() const { return kernel_; }
  /// The name of one of this device's files in the state folder.
  [[nodiscard]] std::string state_name(std::string_view extension) const;
  /// Throws `Blocked` under --sysroot.
  void require_live_kernel() const;
  /// What can stand in the way whatever the driver: the kernel log's permissions and the state folder's.
  void add_common_obstacles(Readiness& readiness) const;
  /// Called once no saved ledger remains that could own anything.
  virtual void release_leftovers() {}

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
