#pragma once

#include <initializer_list>
#include <vector>

#include "base/json.hpp"
#include "base/output.hpp"

namespace aieutil {

/// One cell of text, as `CsvWriter::row` writes it.
[[nodiscard]] std::string csv_text(std::string_view text);

/// RFC 4180 rows with LF line ends.
class CsvWriter {
 public:
  explicit CsvWriter(Output& output) : output_(output) {}

  /// Each cell is a JSON scalar. Null is an empty cell. Text that a spreadsheet would run as a formula gets a
  /// leading apostrophe.
  void row(std::initializer_list<Json> cells);
  /// Writes the header row of a table whose rows are given as objects.
  void header(std::vector<std::string> keys);
  /// The members that the header names. One that the object lacks is an empty cell.
  void row_of(const Json& object);

 private:
  Output& output_;
  std::vector<std::string> keys_;
};

}  // namespace aieutil
