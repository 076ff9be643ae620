#include "render/writers/csv_writer.hpp"

#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil {
namespace {

std::string csv_cell(const Json& cell) { return cell.is_string() ? csv_text(plain_text(cell)) : plain_text(cell); }

}  // namespace

std::string csv_text(std::string_view text) {
  std::string cell = printable(text);
  if (trim(cell).find_first_of("=+-@") == 0) cell.insert(0, 1, '\'');
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

void CsvWriter::row(std::initializer_list<Json> cells) { output_.write(join_each(cells, ",", csv_cell) + '\n'); }

void CsvWriter::header(std::vector<std::string> keys) {
  keys_ = std::move(keys);
  output_.write(join(keys_, ",") + '\n');
}

void CsvWriter::row_of(const Json& object) {
  const auto cell = [&](const std::string& key) { return object.contains(key) ? csv_cell(object[key]) : ""; };
  output_.write(join_each(keys_, ",", cell) + '\n');
}

}  // namespace aieutil
