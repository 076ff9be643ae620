#pragma once

#include <string>
#include <vector>

#include "analysis/errors/error_code.hpp"
#include "driver/error_log.hpp"
#include "model/context.hpp"

namespace aieutil::errors {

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

}  // namespace aieutil::errors
