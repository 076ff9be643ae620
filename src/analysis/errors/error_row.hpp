#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arch/events.hpp"
#include "driver/error_log.hpp"
#include "model/context.hpp"

namespace aieutil::errors {

/// The fields of XRT's 64-bit error code.
struct ErrorCode {
  std::uint16_t number = 0;
  std::uint8_t driver = 0;
  std::uint8_t severity = 0;
  std::uint8_t module = 0;
  std::uint8_t error_class = 0;

  friend constexpr bool operator==(const ErrorCode&, const ErrorCode&) = default;
};

[[nodiscard]] ErrorCode decode_error_code(std::uint64_t code);
/// The code that zocl and amdxdna give an error in a tile.
[[nodiscard]] ErrorCode tile_error_code(std::optional<Module> module, std::optional<ErrorCategory> category);
/// For a message, which no driver classifies: XRT's "unknown" in every field.
[[nodiscard]] ErrorCode unclassified_error_code();
/// Whether a code that a driver stored can be that of the tile error from which the other was derived.
[[nodiscard]] bool same_tile_error(ErrorCode stored, ErrorCode derived);

/// xbutil's strings. A value that has none reads "UNKNOWN(12)".
[[nodiscard]] std::string class_name(ErrorCode code);
[[nodiscard]] std::string module_name(ErrorCode code);
[[nodiscard]] std::string severity_name(ErrorCode code);
[[nodiscard]] std::string driver_name(ErrorCode code);
[[nodiscard]] std::string number_name(ErrorCode code);

/// One error, with all that its sources together know of it.
struct ErrorRow {
  /// Its `source` is the one that told most, and its `event_name` is that of our tables.
  ErrorRecord record;
  /// The driver's code, or the one that the driver would have given.
  ErrorCode code;
  std::vector<std::string> other_sources;
  /// The kernel or buffer on its tile; empty if unknown.
  std::string name;

  static void fields(auto& self, auto& field) {
    field("record", self.record);
    field("code", self.code);
    field("other_sources", self.other_sources);
    field("name", self.name);
  }
};

using ErrorRows = PackedList<ErrorRow>;

/// Fills in what the event tables and the design know. If the array is unknown, that is what all the generations that
/// could have raised the error agree on.
[[nodiscard]] ErrorRow identify(ErrorRecord record, const Context& context);

/// Leaves each error once, oldest first.
void reconcile(ErrorRows& rows, const ErrorLog& log);

/// The wall time at uptime 0: the log's, or else that which some row implies.
[[nodiscard]] std::optional<Nanoseconds> boot_time_of(const ErrorRows& rows, const ErrorLog& log);

/// What usually lies behind such an error; empty if we cannot say.
[[nodiscard]] std::string_view likely_cause(const ErrorRow& row);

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
