#pragma once

#include <array>
#include <csignal>

namespace aieutil {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP end a sleep and are noted, instead of killing the process with a device
/// half configured. One may live within another.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// The latest signal, or 0.
  [[nodiscard]] int received() const;
  /// How many have come.
  [[nodiscard]] int count() const;
  /// The terminal sent the latest, so every process of the job got it.
  [[nodiscard]] bool came_from_terminal() const;

 private:
  static constexpr std::array<int, 3> signals{SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, signals.size()> previous_{};
};

}  // namespace aieutil
