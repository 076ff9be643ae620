#include "render/writers/csv_writer.hpp"

#include "base/text.hpp"

namespace aieutil {

std::string csv_text(std::string_view text) {
  std::string cell = printable(text);
  if (trim(cell).find_first_of("=+-@") == 0) cell.insert(0, 1, '\'');
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

void CsvWriter::row(std::initializer_list<Json> cells) {
  std::string line;
  for (const Json& cell : cells) {
    if (&cell != cells.begin()) line += ',';
    line += cell.is_string() ? csv_text(plain_text(cell)) : plain_text(cell);
  }
  output_.write(line + '\n');
}

}  // namespace aieutil
