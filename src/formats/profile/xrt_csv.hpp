#pragma once

// The syntax of XRT's aie_profile_*.csv. What its numbers mean is in xrt_analysis.cpp.

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arch/geometry.hpp"
#include "base/text_source.hpp"

namespace aieutil::profile {

/// A line of the METRIC_SETS section.
struct XrtMetricSet {
  std::string name;
  /// `start_to_bytes_transferred` only.
  std::optional<std::uint64_t> bytes;
};

/// A module, with the row that XRT gives it.
struct XrtPlace {
  Module module = Module::core;
  ArrayColumn column;
  RelativeRow row;

  friend constexpr auto operator<=>(const XrtPlace&, const XrtPlace&) = default;
};

/// Older versions lack the generation and the sets.
struct XrtHeader {
  std::optional<Generation> generation;
  /// The generation's number is one that only Ryzen AI has.
  bool is_npu = false;
  std::optional<Megahertz> clock;
  std::map<XrtPlace, XrtMetricSet> sets;
};

/// One reading of one counter. Event numbers include the base that tells the module.
struct XrtRow {
  double milliseconds = 0;
  ArrayColumn column;
  /// Relative on Versal and absolute on Ryzen AI.
  std::uint8_t row = 0;
  std::uint16_t start = 0;
  std::uint16_t end = 0;
  std::uint16_t reset = 0;
  std::uint32_t value = 0;
  Cycles timer;
  std::optional<std::uint64_t> payload;
};

class XrtCsvReader {
 public:
  /// Before the line that names the columns.
  static constexpr std::uint64_t most_header_lines = 100'000;

  explicit XrtCsvReader(const SharedSource& source);

  [[nodiscard]] const XrtHeader& header() const { return header_; }
  [[nodiscard]] std::optional<XrtRow> next();
  /// The last row was left out, because the file ends in the middle of it.
  [[nodiscard]] bool cut_short() const { return cut_short_; }
  /// `next` has passed some by.
  [[nodiscard]] bool has_microcontroller_rows() const { return has_microcontroller_rows_; }
  /// Throws an `Error` that names the present line.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  /// `other` is any that a user has added, and is skipped.
  enum class Column : std::uint8_t { timestamp, column, row, start, end, reset, value, timer, payload, other };
  static constexpr auto column_names = std::to_array<std::string_view>(
      {"timestamp", "column", "row", "start", "end", "reset", "value", "timer", "payload"});
  using Cells = std::array<std::string_view, column_names.size() + 1>;

  void read_header_line(std::string_view line);
  void read_setting(std::string_view key, std::string_view value);
  void read_set(std::string_view line);
  void read_titles(std::string_view line);
  [[nodiscard]] XrtRow parse_row(const Cells& cells) const;
  [[nodiscard]] std::uint64_t number(std::string_view text, std::string_view what, std::uint64_t most) const;

  std::string name_;
  LineReader lines_;
  XrtHeader header_;
  /// Whose sets are being listed; nothing for a kind of tile that this program does not know.
  std::optional<Module> listed_module_;
  /// In the file's order.
  std::vector<Column> columns_;
  /// That of the line that names the columns.
  char separator_ = ',';
  bool rows_end_in_comma_ = false;
  bool cut_short_ = false;
  bool has_microcontroller_rows_ = false;
};

}  // namespace aieutil::profile
