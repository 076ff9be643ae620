#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "boards/board_device.hpp"
#include "driver/device.hpp"

namespace aieutil::cmd {

/// A device with its stored state. This is the only place that knows how a board and the simulator differ.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual Device& device() = 0;
  [[nodiscard]] virtual LedgerStore& store() = 0;
  [[nodiscard]] virtual boards::Readiness readiness() = 0;
  /// Keeps what was done to the device. On a board it is done already.
  virtual void commit() = 0;
  /// Does `action` under the store's lock, and commits it.
  void change(const std::function<void()>& action) {
    const std::lock_guard lock(store());
    action();
    commit();
  }
  /// Makes `device` and `store` those of the chosen design as it is now, and forgets the one that they were of.
  virtual void turn_to(boards::DesignChoice choice) = 0;
  /// The design that was chosen. Once it has been found, this names its partition or context.
  [[nodiscard]] virtual boards::DesignChoice choice() const { return {}; }
  /// Closes our descriptors of the array until its next use, so that an application can load a design.
  virtual void let_go() noexcept {}
  /// Null if no application loads designs through a driver.
  [[nodiscard]] virtual std::unique_ptr<boards::DriverCalls> application_calls() { return nullptr; }
  /// Has the NPU's driver dump the array when a job times out (false if it cannot), and fetches that dump.
  virtual bool keep_timeout_dumps() { return false; }
  [[nodiscard]] virtual SharedSource take_core_dump() { return nullptr; }

  /// Whether an application loads the design and starts its graph. The simulator's runs whenever time passes.
  [[nodiscard]] virtual bool is_driven_by_application() const = 0;
  /// Whether the design's work is known to be over, which on a board it never is.
  [[nodiscard]] virtual bool has_finished() { return false; }
  /// The files of the design, where they were given when it was loaded. They stand in for `--design`.
  [[nodiscard]] virtual std::vector<SharedSource> design_files() { return {}; }
  /// The buffers of the design's own trace, which on a board only its application can read.
  [[nodiscard]] virtual std::vector<SharedSource> design_trace() { return {}; }

  /// An application is about to start.
  virtual void begin_keeping_pace() {}
  /// Lets about `time` pass while an application runs. The simulator keeps pace with the host's clock, and is free for
  /// other commands meanwhile.
  virtual void run_beside_application(Nanoseconds time) = 0;
  /// Lets at most `time` pass with no application at work. False once nothing more will happen, which a board never
  /// knows.
  [[nodiscard]] virtual bool run_unattended(Nanoseconds time) = 0;
};

/// `board` must outlive it.
[[nodiscard]] std::unique_ptr<Backend> board_backend(boards::BoardDevice& board);
/// Throws `Error` if none has been loaded.
[[nodiscard]] std::unique_ptr<Backend> simulator_backend();
[[nodiscard]] bool simulator_exists();

}  // namespace aieutil::cmd
