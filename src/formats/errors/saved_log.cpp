#include "formats/errors/saved_log.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iterator>

#include "base/json_field.hpp"
#include "boards/error_nodes.hpp"
#include "boards/kernel_log.hpp"
#include "boards/log_time.hpp"
#include "boards/scan.hpp"
#include "formats/errors/log_lines.hpp"

namespace aieutil::errors {
namespace {

/// An application may fill a console for a long time before the kernel says anything.
constexpr std::size_t recognition_window = 1 << 20;

/// So many steps back leave no doubt that a log is newest first.
constexpr std::int64_t surely_backwards = 1000;

bool is_kernel_line(std::string_view line) {
  const boards::LineTime time = boards::LogClock().read(line);
  if (time.uptime || boards::last_uptime_in(line)) return true;
  if (time.is_dated() && (line.starts_with('[') || boards::level_of(line) || boards::mentions(line, "kernel:")))
    return true;
  const std::optional<boards::PhraseMatch> match = boards::find_phrase(line);
  return match && match->phrase != boards::Phrase::xdna_module && match->phrase != boards::Phrase::xdna_category;
}

/// Past the window, only the beginnings of errors are looked for, as they are printed.
bool has_late_error(const Source& source) {
  constexpr std::uint64_t most_searched = std::uint64_t{1} << 30;
  constexpr std::size_t overlap = 64;
  constexpr auto marks = std::to_array<std::string_view>(
      {"[XRT] ERROR", "found in AI Engines", "ERT_CMD_STATE_", "amdxdna ", "Asserted tile error"});
  if (source.size() <= recognition_window) return false;
  std::string chunk(recognition_window, '\0');
  for (std::uint64_t offset = recognition_window - overlap; offset < std::min(source.size(), most_searched);
       offset += chunk.size() - overlap) {
    const std::size_t size = source.read_at(offset, chunk);
    for (const std::string_view mark : marks) {
      if (::memmem(chunk.data(), size, mark.data(), mark.size()) != nullptr) return true;
    }
  }
  return false;
}

/// XRT's codes leave their top 16 bits clear.
bool has_only_codes(const boards::NodeErrors& node, std::uint64_t least) {
  return !node.problem && std::ranges::all_of(node.records, [&](const ErrorRecord& record) {
    return *record.code >= least && *record.code >> 48U == 0;
  });
}

/// Two logs without years are taken to end within half a year of each other.
void align_years(const LocalDate& end, ErrorLog& log) {
  constexpr Nanoseconds year = milliseconds(std::int64_t{365} * 86'400'000);
  const Nanoseconds apart = end.time - log.last_local_date->time;
  const Nanoseconds shift{std::llround(to_seconds(apart) / to_seconds(year)) * year.value};
  if (shift == Nanoseconds{}) return;
  log.last_local_date->time += shift;
  for (std::size_t index = 0; index < log.records.size(); ++index) {
    log.records.update(index, [&](ErrorRecord& record) {
      if (record.local_date && !record.local_date->has_year) record.local_date->time += shift;
    });
  }
}

void merge_local_dates(ErrorLog& log, ErrorLog& more) {
  if (!log.last_local_date) log.last_local_date = more.last_local_date;
  if (!more.last_local_date || log.last_local_date->has_year != more.last_local_date->has_year) return;
  if (!log.last_local_date->has_year) align_years(*log.last_local_date, more);
  if (more.last_local_date->time > log.last_local_date->time) log.last_local_date = more.last_local_date;
}

}  // namespace

std::optional<ErrorLog> read_saved_node(const SharedSource& source) {
  constexpr std::size_t largest_node = 4096;
  if (source->size() > largest_node) return std::nullopt;
  const std::string bytes = source->head(largest_node);
  boards::NodeErrors node = boards::parse_xocl_errors(bytes);
  const bool is_xocl = has_only_codes(node, 1) && bytes.compare(1, 7, std::string(7, '\0')) == 0;
  if (!is_xocl) {
    node = boards::parse_zocl_errors(bytes);
    // Each of zocl's codes has a class, which tells it from other columns of numbers.
    if (node.records.empty() || !has_only_codes(node, std::uint64_t{1} << 40U)) return std::nullopt;
  }
  ErrorLog log;
  boards::add_source(log, source->name(), std::move(node));
  return log;
}

bool looks_like_kernel_log(const Source& source) {
  LogLines lines(memory_source(source.name(), source.head(recognition_window)));
  while (const std::optional<std::string_view> line = lines.next()) {
    if (lines.has_entries() || is_kernel_line(*line)) return true;
  }
  return has_late_error(source);
}

ErrorLog read_kernel_log(const SharedSource& source) {
  boards::KernelLogParser parser(source->name());
  LogLines lines(source);
  for (auto line = lines.next(); line && parser.backward_steps() < surely_backwards; line = lines.next())
    parser.add_line(*line);
  if (parser.backward_steps() > 0) {
    parser = boards::KernelLogParser(source->name());
    for_each_line_backwards(source, [&](std::string_view line) { parser.add_line(line); });
  }
  return std::move(parser).finish();
}

ErrorLog read_stored_log(const SharedSource& source) {
  PackedList<ErrorRecord> records;
  const auto take = [&](std::size_t /*list*/, const JsonField& field) {
    auto record = from_json<ErrorRecord>(field);
    // Some captures give a burst's end instead of its length.
    const std::optional<JsonField> last = field.find("last_uptime_ns");
    const std::optional<Nanoseconds> end = last ? if_plausible(from_json<Nanoseconds>(*last)) : std::nullopt;
    if (end && if_plausible(record.uptime)) record.burst_length = *end - *record.uptime;
    records.push_back(record);
  };
  auto log = from_json<ErrorLog>(read_json_by_element(source, {.key = "records", .take = take}));
  log.records = std::move(records);
  return log;
}

void merge(ErrorLog& log, ErrorLog more) {
  merge_local_dates(log, more);
  if (log.records.empty()) std::swap(log.records, more.records);
  for (const ErrorRecord& record : more.records) log.records.push_back(record);
  std::ranges::move(more.sources, std::back_inserter(log.sources));
  log.design_loaded = std::max(log.design_loaded, more.design_loaded);
  log.read_at = std::max(log.read_at, more.read_at);
  log.last_wall_time = std::max(log.last_wall_time, more.last_wall_time);
  if (!log.boot_time) log.boot_time = more.boot_time;
}

}  // namespace aieutil::errors
