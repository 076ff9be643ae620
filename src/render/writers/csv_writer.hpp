#pragma once

#include <initializer_list>

#include "base/json_fwd.hpp"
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

 private:
  Output& output_;
};

}  // namespace aieutil
