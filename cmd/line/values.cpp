#include "line/values.hpp"

#include <cmath>

#include "arch/module_registers.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/design/design_file.hpp"

namespace aieutil::cmd {
namespace {

TileRange tile_range_from(std::string_view text) {
  const std::size_t colon = text.find(':');
  const Tile low = tile_from(text.substr(0, colon));
  const Tile high = colon == std::string_view::npos ? low : tile_from(text.substr(colon + 1));
  if (low.column > high.column || low.row > high.row) {
    throw UsageError("--tile {}: give the lower column and row first", quote(text));
  }
  return {.low = low, .high = high};
}

CycleRange cycle_range_from(std::string_view text) {
  const std::vector<std::string_view> ends = split(text, ':');
  if (ends.size() != 2) throw UsageError("--cycles takes FROM:TO, such as 1000:5000 or 1000:, not {}", quote(text));
  CycleRange range;
  if (!trim(ends[0]).empty()) range.begin = cycles_from(trim(ends[0]));
  if (!trim(ends[1]).empty()) range.end = cycles_from(trim(ends[1]));
  if (range.begin >= range.end) throw UsageError("--cycles {} is empty: FROM must be below TO", quote(text));
  return range;
}

/// Without the separators in "1,000,000" or "1_000_000". Any other use of them is left to be refused.
std::string without_digit_groups(std::string_view text) {
  std::string digits(text);
  for (std::size_t end = digits.size(); end > 4 && (digits[end - 4] == ',' || digits[end - 4] == '_'); end -= 4) {
    digits.erase(end - 4, 1);
  }
  return digits;
}

/// `wanted` says what the flag takes, for the message.
std::optional<double> real_from(const Arguments& arguments, std::string_view flag, double least, double most,
                                std::string_view wanted) {
  const std::optional<std::string> text = arguments.value(flag);
  if (!text) return std::nullopt;
  const std::optional<double> number = parse_real(*text);
  if (!number || *number < least || *number > most)
    throw UsageError("--{} takes {}, not {}", flag, wanted, quote(*text));
  return number;
}

}  // namespace

Format format_from(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.value("format");
  if (!name) return arguments.has("output") ? Format::json : Format::text;
  for (const std::string& known : arguments.command->formats) {
    if (equal_ignoring_case(known, *name)) return *enum_from_name<Format>(known);
  }
  throw UsageError("{} has no format {}; {}", arguments.command->name, quote(*name),
                   suggest(*name, arguments.command->formats));
}

const Board* board_from(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.value("board");
  if (!name) return nullptr;
  const Board* board = find_board(*name);
  if (board == nullptr) throw UsageError("{}", unknown_board(*name));
  return board;
}

capture::Hints hints_from(const Arguments& arguments) {
  capture::Hints hints{.designs = design_files(arguments.all("design"))};
  if (const auto rate = real_from(arguments, "clock", 0.001, 100'000, "megahertz from 0.001 to 100000, such as 1250"))
    hints.clock = Clock{.rate = Megahertz{*rate}, .source = "--clock"};
  if (const Board* board = board_from(arguments)) hints.board = board->geometry;
  return hints;
}

std::optional<Nanoseconds> seconds_from(const Arguments& arguments, std::string_view flag) {
  constexpr double year = 365 * 24 * 3600;
  const auto seconds = real_from(arguments, flag, 1e-9, year, "a number of seconds above 0, such as 2 or 0.05");
  return seconds ? std::optional(from_seconds(*seconds)) : std::nullopt;
}

std::optional<ArrayColumn> partition_from(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("partition");
  if (!text) return std::nullopt;
  const std::optional<std::uint64_t> column = parse_unsigned(trim(*text));
  if (!column || *column >= Geometry::most_columns) {
    throw UsageError("--partition takes a partition's first column, as 'examine -r aie-partitions' lists it, not {}",
                     quote(*text));
  }
  return ArrayColumn{static_cast<std::uint8_t>(*column)};
}

Tile tile_from(std::string_view text) {
  const std::optional<Tile> tile = parse_tile(text);
  if (!tile) throw UsageError("a tile is COLUMN,ROW, such as 10,3, not {}", quote(text));
  return *tile;
}

Cycles cycles_from(std::string_view text, std::string_view flag) {
  if (const auto count = parse_unsigned(without_digit_groups(text))) return Cycles{*count};
  const std::optional<double> real = parse_real(text);
  if (!real || *real < 0 || *real > 0x1p53 || std::floor(*real) != *real) {
    throw UsageError("--{} takes whole numbers, such as 50000 or 1e9, not {}", flag, quote(text));
  }
  return Cycles{static_cast<std::uint64_t>(*real)};
}

ReportOptions report_options_from(const Arguments& arguments) {
  ReportOptions options{.since = arguments.value("since"),
                        .id_names = arguments.value("names"),
                        .between = arguments.all("between"),
                        .macs = arguments.all("macs"),
                        .map_metric = arguments.value("map"),
                        .verbose = arguments.has("verbose")};
  for (const std::string& range : arguments.all("tile")) options.tiles.ranges.push_back(tile_range_from(range));
  if (const auto range = arguments.value("cycles")) options.cycles = cycle_range_from(*range);
  if (const auto names = arguments.value("events")) {
    for (const std::string_view name : split(*names, ',')) options.slot_names.emplace_back(trim(name));
    if (options.slot_names.size() > trace_slots) {
      throw UsageError("--events names {} slots, but a trace unit has {}", options.slot_names.size(), trace_slots);
    }
  }
  return options;
}

}  // namespace aieutil::cmd
