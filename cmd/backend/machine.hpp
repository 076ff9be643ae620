#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/status/machine_reports.hpp"
#include "backend/backend.hpp"
#include "boards/kernel.hpp"
#include "line/arguments.hpp"

namespace aieutil::cmd {

/// This machine, or the saved one under `--sysroot`, and the devices on it. It must outlive what it opens.
class Machine {
 public:
  Machine(boards::Kernel& kernel, const std::optional<std::string>& sysroot);

  [[nodiscard]] boards::Kernel& kernel() { return saved_ ? *saved_ : kernel_; }
  /// By index: the boards' BDFs, then "sim" if a simulator is loaded. It opens nothing.
  [[nodiscard]] std::vector<std::string> device_ids();
  /// The device that `-d` names, or the only one, turned to the partition that `--partition` names. The error for any
  /// other device says which there are, or how to get one.
  [[nodiscard]] std::unique_ptr<Backend> open(const Arguments& arguments);
  /// A simulator whose state is damaged is listed with that as its obstacle.
  [[nodiscard]] std::vector<status::HostDevice> devices();
  [[nodiscard]] status::HostReport describe() { return status::describe_host(kernel(), devices()); }

 private:
  [[nodiscard]] std::string choose(const std::string& choice);
  /// Found once, so that each driver's node is opened once.
  [[nodiscard]] const std::vector<std::unique_ptr<boards::BoardDevice>>& found_boards();

  boards::Kernel& kernel_;
  std::unique_ptr<boards::Kernel> saved_;
  std::optional<std::vector<std::unique_ptr<boards::BoardDevice>>> boards_;
  const boards::BoardDevice* opened_ = nullptr;
};

}  // namespace aieutil::cmd
