#include "formats/design/packed_json.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace aieutil::design {

std::optional<JsonField> member(const JsonField& parent, std::string_view key) {
  std::optional<JsonField> found = parent.find(key);
  if (found && found->is_text() && found->as_string().empty()) return std::nullopt;
  return found;
}

std::vector<JsonField> items(const JsonField& parent, std::string_view key) {
  const std::optional<JsonField> collection = member(parent, key);
  if (!collection) return {};
  if (!collection->is_object()) return collection->elements();
  std::vector<JsonField> values;
  for (auto& [name, value] : collection->members()) values.push_back(std::move(value));
  return values;
}

std::uint64_t whole_number(const JsonField& field, std::uint64_t most) {
  if (!field.is_text()) return field.as_unsigned(0, most);
  const std::optional<std::uint64_t> number = parse_unsigned(trim(field.as_string()));
  if (!number || *number > most) field.fail_expecting(fmt::format("a whole number from 0 to {}", most));
  return *number;
}

std::uint8_t small_number(const JsonField& field, unsigned most) {
  return static_cast<std::uint8_t>(whole_number(field, most));
}

double real_number(const JsonField& field) {
  if (!field.is_text()) return field.as_real();
  const std::optional<double> number = parse_real(trim(field.as_string()));
  if (!number) field.fail_expecting("a number");
  return *number;
}

bool truth(const JsonField& field) {
  if (!field.is_text()) return field.as_bool();
  if (equal_ignoring_case(field.as_string(), "true")) return true;
  if (!equal_ignoring_case(field.as_string(), "false")) field.fail_expecting("true or false");
  return false;
}

}  // namespace aieutil::design
