#pragma once

// Flags' values as the types that they stand for. Each throws `UsageError` for one that is wrong.

#include <optional>

#include "base/units.hpp"
#include "formats/hints.hpp"
#include "line/arguments.hpp"
#include "model/report_options.hpp"

namespace aieutil::cmd {

enum class Format : std::uint8_t {
  text,
  json,
  xbutil_json,
  csv,
  prometheus,
  perfetto,
  chrome,
  vcd,
  intervals,
  html,
  dot,
  transaction
};
constexpr auto enum_names(Format /*tag*/) {
  return std::to_array<std::string_view>({"text", "json", "JSON-2020.2", "csv", "prometheus", "perfetto", "chrome",
                                          "vcd", "intervals", "html", "dot", "transaction"});
}

/// `-f`; without it JSON if there is a `-o`, as in xbutil, and otherwise text.
[[nodiscard]] Format format_from(const Arguments& arguments);
[[nodiscard]] const Board* board_from(const Arguments& arguments);
/// `--design`, `--board` and `--clock`. A file that cannot be opened is an `Error`.
[[nodiscard]] capture::Hints hints_from(const Arguments& arguments);
[[nodiscard]] std::optional<Nanoseconds> seconds_from(const Arguments& arguments, std::string_view flag);
/// `--partition`.
[[nodiscard]] std::optional<ArrayColumn> partition_from(const Arguments& arguments);
[[nodiscard]] ReportOptions report_options_from(const Arguments& arguments);
[[nodiscard]] Tile tile_from(std::string_view text);
/// A whole number, also as 1e9, 1_000 or 1,000.
[[nodiscard]] Cycles cycles_from(std::string_view text, std::string_view flag = "cycles");

}  // namespace aieutil::cmd
