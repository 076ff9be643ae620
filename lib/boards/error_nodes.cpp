#include "boards/error_nodes.hpp"

#include <array>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "boards/kernel_files.hpp"
#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

/// The part of an xocl record that both of its sizes have.
struct XoclRecord {
  std::uint64_t code;
  std::uint64_t timestamp;
  std::uint32_t pid;
};
static_assert(sizeof(XoclRecord) == 24 && offsetof(XoclRecord, pid) == 16);

constexpr std::size_t xocl_header = 8;
constexpr std::size_t xocl_capacity = 32;
constexpr std::size_t xocl_size_until_2024 = xocl_header + xocl_capacity * 24;
constexpr std::size_t xocl_size_from_2025 = xocl_header + xocl_capacity * 32;
static_assert(xocl_size_until_2024 == 776 && xocl_size_from_2025 == 1032);

/// Calls `parse_line` for each line with text on it; the first that it refuses is the problem.
template <typename ParseLine>
NodeErrors parse_node_lines(std::string_view text, std::string_view expected, ParseLine parse_line) {
  NodeErrors errors;
  // A saved node may have been through an editor.
  LineReader lines(memory_source("the node", std::string(text)));
  while (const std::optional<std::string_view> whole = lines.next()) {
    const std::string_view line = trim(*whole);
    if (line.empty() || parse_line(line, errors.records) || errors.problem) continue;
    errors.problem = fmt::format("line {}: expected {}, found {}", lines.line_number(), expected, quote(line));
  }
  return errors;
}

bool parse_zocl_line(std::string_view line, std::vector<ErrorRecord>& records) {
  // Only padding separates the two numbers, so a time that fills its width runs into the code.
  constexpr std::size_t time_columns = 20;
  std::size_t parting = line.find_first_of(" \t");
  if (parting == line.npos && line.size() > time_columns) parting = line.size() - time_columns;
  if (parting == line.npos) return false;
  const std::optional<std::uint64_t> code = parse_unsigned(line.substr(0, parting));
  const std::optional<std::uint64_t> time = parse_unsigned(trim(line.substr(parting)));
  if (!code || !time) return false;
  if (*code != 0) records.push_back(coded_record(*code, *time, Nanoseconds{1}));
  return true;
}

/// A label that we do not know leaves its field empty: the tile's row and the event's name tell enough.
ErrorRecord labelled_record(Tile tile, std::string_view module, std::string_view category) {
  const std::string label = to_lower(trim(module));
  return {.tile = tile,
          .module = label == "pl" ? Module::interface : enum_from_name<Module>(label),
          .category = enum_from_name<ErrorCategory>(to_lower(trim(category))),
          .platform = Platform::versal};
}

bool parse_partition_line(std::string_view line, std::vector<ErrorRecord>& records) {
  const std::size_t colon = line.find(':');
  const std::optional<Tile> tile = parse_tile_folder(line.substr(0, colon));
  if (!tile || colon == line.npos) return false;
  for (const std::string_view group : split(line.substr(colon + 1), ',')) {
    if (trim(group).empty()) continue;
    const std::vector<std::string_view> parts = split(group, ':');
    if (parts.size() != 2) return false;
    for (const std::string_view category : split(parts[1], '|')) {
      if (!trim(category).empty()) records.push_back(labelled_record(*tile, parts[0], category));
    }
  }
  return true;
}

}  // namespace

ErrorRecord coded_record(std::uint64_t code, std::uint64_t timestamp, Nanoseconds unit) {
  ErrorRecord record{.code = code, .raw_time = timestamp};
  if (timestamp != 0 && timestamp <= static_cast<std::uint64_t>(INT64_MAX / unit.value)) {
    record.wall_time = Nanoseconds{static_cast<std::int64_t>(timestamp) * unit.value};
  }
  return record;
}

NodeErrors parse_zocl_errors(std::string_view text) {
  return parse_node_lines(text, "an error code and a time", parse_zocl_line);
}

NodeErrors parse_xocl_errors(std::string_view bytes) {
  if (scan(bytes, "00, error: device errors not found")) return {.problem = "the driver has no error store"};
  if (bytes.size() != xocl_size_until_2024 && bytes.size() != xocl_size_from_2025) {
    return {.problem = fmt::format("expected {} or {} bytes, found {}", xocl_size_until_2024, xocl_size_from_2025,
                                   bytes.size())};
  }
  std::int32_t count = 0;
  std::memcpy(&count, bytes.data(), sizeof count);
  if (std::cmp_greater(count, xocl_capacity)) {
    return {.problem = fmt::format("it claims {} errors and has room for {}", count, xocl_capacity)};
  }
  NodeErrors errors;
  const std::size_t stride = (bytes.size() - xocl_header) / xocl_capacity;
  for (std::size_t index = 0; std::cmp_less(index, count); ++index) {
    XoclRecord stored{};
    std::memcpy(&stored, bytes.data() + xocl_header + index * stride, sizeof stored);
    if (stored.code == 0) continue;
    // The firewall writes seconds where XRT expects nanoseconds.
    const Nanoseconds unit = stored.timestamp < 100'000'000'000 ? milliseconds(1000) : Nanoseconds{1};
    errors.records.emplace_back(coded_record(stored.code, stored.timestamp, unit)).pid = stored.pid;
  }
  return errors;
}

NodeErrors parse_tile_errors(Tile tile, std::string_view text) {
  return parse_node_lines(text, "'module: category: event'", [&](std::string_view line, auto& records) {
    const std::vector<std::string_view> parts = split(line, ':');
    if (parts.size() != 3) return false;
    for (const std::string_view name : split(parts[2], '|')) {
      ErrorRecord& record = records.emplace_back(labelled_record(tile, parts[0], parts[1]));
      if (!trim(name).empty()) record.event_name = trim(name);
    }
    return true;
  });
}

NodeErrors parse_partition_errors(std::string_view text) {
  return parse_node_lines(text, "'column_row: module: category'", parse_partition_line);
}

std::optional<Tile> parse_tile_folder(std::string_view name) {
  std::array<std::uint64_t, 2> place{};
  if (scan(name, "%_%", place) != "" || place[0] > UINT8_MAX || place[1] > UINT8_MAX) return std::nullopt;
  return tile_at(static_cast<unsigned>(place[0]), static_cast<unsigned>(place[1]));
}

NodeErrors read_error_node(Kernel& kernel, const std::string& path,
                           const std::function<NodeErrors(std::string_view)>& parse) {
  const NodeText node = read_node(kernel, path);
  if (!node) return {.problem = cannot(kernel, "read", path, node.error)};
  NodeErrors errors = parse(node.text);
  if (errors.problem) errors.problem = fmt::format("{}: {}", kernel.shown_path(path), *errors.problem);
  return errors;
}

void add_source(ErrorLog& log, const std::string& name, NodeErrors errors) {
  for (ErrorRecord& record : errors.records) {
    record.source = name;
    log.records.push_back(record);
  }
  log.sources.push_back({.name = name, .problem = std::move(errors.problem)});
}

}  // namespace aieutil::boards
