#include "render/writers/listing.hpp"

#include "base/json.hpp"
#include "base/text.hpp"

namespace aieutil {
namespace {

std::string cell_text(const Json& cell) {
  if (!cell.is_boolean()) return plain_text(cell);
  return cell.get<bool>() ? "yes" : "";
}

}  // namespace

void print(const Listing& listing, Page& page) {
  if (listing.rows.empty()) return page.heading(listing.if_empty);
  TextTable table{.most_rows = listing.rows.size(), .wraps_last_column = listing.keys.back() == "description"};
  for (const std::string& key : listing.keys)
    table.columns.push_back({.title = to_upper(key.substr(0, 1)) + key.substr(1)});
  for (const std::vector<Json>& row : listing.rows) {
    TableRow& cells = table.rows.emplace_back();
    for (const Json& cell : row) cells.push_back(cell_text(cell));
  }
  page.table(table);
}

Json report_json(const Listing& listing) {
  Json list = Json::array();
  for (const std::vector<Json>& row : listing.rows) {
    Json object = Json::object();
    for (std::size_t index = 0; index < row.size(); ++index) object[listing.keys.at(index)] = row[index];
    list.push_back(std::move(object));
  }
  return list;
}

}  // namespace aieutil
