#pragma once

#include <optional>

#include "formats/capture/capture_writer.hpp"
#include "measure/configure/ledger.hpp"
#include "measure/profile/poller.hpp"
#include "measure/readings/readings.hpp"
#include "measure/trace/offloader.hpp"
#include "model/routes.hpp"

namespace aieutil::record {

/// Moves the readings of one configuration into a capture, from its first poll to its last. The caller does the
/// waiting, and takes the configuration off afterwards.
class Recording {
 public:
  /// Writes what is known before the run. The first `poll` begins the window. `duration` is how long it is meant to
  /// last.
  Recording(Device& device, configure::Ledger ledger, Design design, const status::Routes& routes,
            std::optional<Nanoseconds> duration, capture::CaptureWriter& writer);

  /// As it must be saved: polling and stopping change it.
  [[nodiscard]] const configure::Ledger& ledger() const { return ledger_; }
  /// How long until something is due.
  [[nodiscard]] Nanoseconds time_to_next_poll();
  /// Takes the readings that are due.
  void poll();
  /// Reads the host's clock beside the array's, as `poll` and `finish` also do.
  void sample_clocks();
  /// Whether the registers still hold the configuration. Loading the same design again gives no other sign.
  [[nodiscard]] bool is_in_force();
  /// For a configuration that was wiped: keeps the dump if our counters are still set up in it, which shows that the
  /// driver took it at a time-out, before its reset.
  bool keep_if_from_timeout(const SharedSource& dump);
  /// Takes the last readings, flushes the trace and reads the array's final state.
  void finish();
  /// After a failure: keeps what has reached the buffers and the error log, as far as that still can be done.
  void salvage() noexcept;

 private:
  /// When one kind of reading is next due, by the device's clock.
  struct Schedule {
    Nanoseconds interval;
    Nanoseconds due;

    [[nodiscard]] bool take(Nanoseconds now);
  };

  void start_trace();
  void finish_trace();
  void save_errors();

  Device& device_;
  configure::Ledger ledger_;
  Design design_;
  capture::CaptureWriter& writer_;
  Unit reference_;
  Output& clocks_;
  Nanoseconds began_;
  std::optional<profile::Poller> poller_;
  std::optional<trace_setup::Offloader> offloader_;
  std::optional<Schedule> counters_due_;
  std::optional<Schedule> offload_due_;
  Schedule clocks_due_{.interval = milliseconds(1)};
  Schedule errors_due_{.interval = milliseconds(1000)};
};

}  // namespace aieutil::record
