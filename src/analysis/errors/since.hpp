#pragma once

#include <optional>
#include <string_view>

#include "driver/error_log.hpp"

namespace aieutil::errors {

/// The moment that `--since` names, on each clock that it can be placed on.
class Since {
 public:
  /// `text` is a length of time, a date or "load". Throws `UsageError` for anything else, and `Error` if the log does
  /// not tell when the design was loaded.
  Since(std::string_view text, const ErrorLog& log, std::optional<Nanoseconds> boot_time);

  /// Nothing if the error's time cannot be compared with the moment.
  [[nodiscard]] std::optional<bool> admits(const ErrorRecord& record) const;

 private:
  std::optional<Nanoseconds> uptime_;
  std::optional<Nanoseconds> wall_time_;
  /// On the clock of a log whose dates name no zone.
  std::optional<LocalDate> local_date_;
  bool is_date_ = false;
  /// Dates, unlike uptimes, go on through a suspend and a reboot.
  bool prefers_dates_ = false;
};

}  // namespace aieutil::errors
