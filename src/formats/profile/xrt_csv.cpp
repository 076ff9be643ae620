#include "formats/profile/xrt_csv.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/profile_readings.hpp"

namespace aieutil::profile {
namespace {

/// XRT writes commas. A spreadsheet may save either of the others.
bool is_separator(char letter) { return letter == ',' || letter == ';' || letter == '\t'; }

/// Without blanks, or the quotes and the padding of separators that a spreadsheet adds on saving.
std::string_view bare(std::string_view text) {
  const auto is_padding = [](char letter) { return letter == ' ' || letter == '"' || is_separator(letter); };
  while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
  return text;
}

/// `length` may be past the end.
std::string_view take_cell(std::string_view& rest, std::size_t length) {
  const std::string_view cell = rest.substr(0, length);
  rest.remove_prefix(std::min(cell.size() + 1, rest.size()));
  return bare(cell);
}

std::string_view take_cell(std::string_view& rest) {
  return take_cell(rest, static_cast<std::size_t>(std::ranges::find_if(rest, is_separator) - rest.begin()));
}

/// Where commas do not separate cells, a spreadsheet may write one for the decimal point.
std::optional<double> parse_decimal(std::string_view text) {
  if (text.find(',') == std::string_view::npos) return parse_real(text);
  std::string with_point(text);
  std::ranges::replace(with_point, ',', '.');
  return parse_real(with_point);
}

bool is_title_line(std::string_view line) {
  while (!line.empty()) {
    if (equal_ignoring_case(take_cell(line), "timestamp")) return true;
  }
  return false;
}

std::optional<Module> module_of_heading(std::string_view heading) {
  const std::string lower = to_lower(heading);
  for (const auto& [words, module] : {std::pair{"core module", Module::core},
                                      {"memory module", Module::memory},
                                      {"memory tile", Module::memory_tile},
                                      {"interface", Module::interface}}) {
    if (lower.find(words) != std::string::npos) return module;
  }
  return std::nullopt;
}

}  // namespace

bool looks_like_xrt_csv(const Source& source) {
  const std::string head = to_lower(text_head(source, 4096));
  const auto has = [&](std::string_view text) { return head.find(text) != std::string::npos; };
  // XRT's file of timer samples begins alike, but its first column is "timestamp1(nsec)".
  if (has("metric_sets") || has("metric_data")) return has("target device") || has("file version");
  return std::ranges::any_of(split(head, has("\n") ? '\n' : '\r'), [](std::string_view line) {
    return is_title_line(line) && line.find("column") != std::string_view::npos &&
           line.find("start") != std::string_view::npos;
  });
}

XrtCsvReader::XrtCsvReader(const SharedSource& source) : name_(source->name()), lines_(source) {
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (is_title_line(*line)) {
      read_titles(*line);
      return;
    }
    if (lines_.line_number() > most_header_lines) break;
    read_header_line(bare(*line));
  }
  fail("found no line 'timestamp,column,row,start,...'; the file is cut short, or is no aie_profile_*.csv of XRT's");
}

void XrtCsvReader::read_header_line(std::string_view line) {
  if (line.empty()) return;
  if (line.starts_with('#')) {
    listed_module_ = module_of_heading(line);
  } else if (line.front() >= '0' && line.front() <= '9') {
    read_set(line);
  } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    read_setting(to_lower(trim(line.substr(0, colon))), bare(line.substr(colon + 1)));
  }
}

void XrtCsvReader::read_setting(std::string_view key, std::string_view value) {
  if (key == "file version" && value != "1" && !value.starts_with("1.")) {
    fail(fmt::format("the file has version {}; only versions 1.x are known", quote(value)));
  } else if (key == "hardware generation") {
    const std::uint64_t generation = number(value, "a hardware generation", UINT8_MAX);
    const Family* family = find_family(generation);
    if (family == nullptr) fail("hardware " + unsupported_family(generation));
    header_.generation = family->generation;
    header_.is_npu = family->platform == Platform::ryzen_ai;
  } else if (key == "clock frequency (mhz)") {
    const std::optional<double> rate = parse_real(value);
    if (!rate || *rate < 0 || *rate > 100'000) fail(fmt::format("expected a clock in MHz, found {}", quote(value)));
    if (*rate > 0) header_.clock = Megahertz{*rate};
  }
}

void XrtCsvReader::read_set(std::string_view line) {
  if (!listed_module_) return;
  XrtPlace place{.module = *listed_module_};
  place.column.value = static_cast<std::uint8_t>(number(take_cell(line), "a column", Geometry::most_columns - 1));
  place.row.value = static_cast<std::uint8_t>(number(take_cell(line), "a row", Geometry::most_rows - 1));
  constexpr std::size_t longest_name = 64;
  XrtMetricSet set{.name = to_lower(take_cell(line).substr(0, longest_name))};
  if (set.name == "start_to_bytes_transferred") set.bytes = number(take_cell(line), "a byte count", INT64_MAX);
  header_.sets[place] = std::move(set);
}

void XrtCsvReader::read_titles(std::string_view line) {
  if (const auto* first = std::ranges::find_if(line, is_separator); first != line.end()) separator_ = *first;
  while (!bare(line).empty()) {
    const std::string title = to_lower(take_cell(line));
    const auto known = std::ranges::find(column_names, title);
    const auto column = static_cast<Column>(known - column_names.begin());
    if (column != Column::other && std::ranges::count(columns_, column) != 0) {
      fail(fmt::format("the column {} is there twice", quote(title)));
    }
    columns_.push_back(column);
  }
  for (const Column needed : {Column::column, Column::row, Column::start, Column::value}) {
    if (std::ranges::count(columns_, needed) != 0) continue;
    fail(fmt::format("the column '{}' is missing", column_names.at(static_cast<std::size_t>(needed))));
  }
}

std::optional<XrtRow> XrtCsvReader::next() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (bare(*line).empty()) continue;
    if (line->size() >= LineReader::longest_line) fail("the line is over " + format_bytes(LineReader::longest_line));
    std::string_view rest = *line;
    Cells cells;
    bool whole = true;
    for (const Column column : columns_) {
      whole = !rest.empty() || (whole && column == Column::other);
      cells.at(static_cast<std::size_t>(column)) = take_cell(rest, rest.find(separator_));
    }
    const bool ends_in_comma = is_separator(trim(*line).back());
    cut_short_ = !lines_.line_ended() && (!whole || (rows_end_in_comma_ && !ends_in_comma));
    if (cut_short_) break;
    // XRT writes a microcontroller's counters in the interface row, and stops before the timer.
    const auto cell = [&](Column column) { return cells.at(static_cast<std::size_t>(column)); };
    if (!whole && header_.generation && traits_of(*header_.generation).has_microcontrollers &&
        cell(Column::row) == "0" && !cell(Column::value).empty() && cell(Column::timer).empty()) {
      has_microcontroller_rows_ = true;
      continue;
    }
    if (!whole || !bare(rest).empty())
      fail(fmt::format("expected {} numbers, found {}", columns_.size(), quote(*line)));
    rows_end_in_comma_ = ends_in_comma;
    return parse_row(cells);
  }
  return std::nullopt;
}

XrtRow XrtCsvReader::parse_row(const Cells& cells) const {
  // A column that this version lacks has no text at all, which an empty cell has.
  const auto cell = [&](Column column) { return cells.at(static_cast<std::size_t>(column)); };
  const auto has = [&](Column column) { return cell(column).data() != nullptr; };
  const auto event = [&](Column column) {
    return static_cast<std::uint16_t>(number(cell(column), "an event number", UINT16_MAX));
  };
  XrtRow row;
  const std::optional<double> time = parse_decimal(cell(Column::timestamp));
  if (!time || *time < 0 || *time > 1e12) {
    fail(fmt::format("expected a time in milliseconds, found {}", quote(cell(Column::timestamp))));
  }
  row.milliseconds = *time;
  row.column.value = static_cast<std::uint8_t>(number(cell(Column::column), "a column", Geometry::most_columns - 1));
  row.row = static_cast<std::uint8_t>(number(cell(Column::row), "a row", Geometry::most_rows - 1));
  row.start = event(Column::start);
  row.end = has(Column::end) ? event(Column::end) : row.start;
  if (has(Column::reset)) row.reset = event(Column::reset);
  row.value = static_cast<std::uint32_t>(number(cell(Column::value), "a counter's value", UINT32_MAX));
  if (has(Column::timer)) row.timer = Cycles{number(cell(Column::timer), "a timer's value", UINT64_MAX)};
  if (has(Column::payload)) row.payload = number(cell(Column::payload), "a payload", UINT64_MAX);
  return row;
}

std::uint64_t XrtCsvReader::number(std::string_view text, std::string_view what, std::uint64_t most) const {
  std::uint64_t value = 0;
  const std::from_chars_result parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size() || value > most) {
    fail(fmt::format("expected {} from 0 to {}, found {}", what, most, quote(text)));
  }
  return value;
}

void XrtCsvReader::fail(std::string_view problem) const {
  throw Error("{}:{}: {}", name_, lines_.line_number(), problem);
}

}  // namespace aieutil::profile
