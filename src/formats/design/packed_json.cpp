#include "formats/design/packed_json.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace aieutil::design {
namespace {

const std::string* packed_text(const JsonField& field) { return field.is_text() ? &field.as_string() : nullptr; }

}  // namespace

std::optional<JsonField> member(const JsonField& parent, std::string_view key) {
  std::optional<JsonField> found = parent.find(key);
  if (found && packed_text(*found) != nullptr && packed_text(*found)->empty()) return std::nullopt;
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

std::uint8_t small_number(const JsonField& field, unsigned most) {
  const std::string* text = packed_text(field);
  if (text == nullptr) return static_cast<std::uint8_t>(field.as_unsigned(0, most));
  const std::optional<std::uint64_t> number = parse_unsigned(trim(*text));
  if (!number || *number > most) field.fail_expecting(fmt::format("a whole number from 0 to {}", most));
  return static_cast<std::uint8_t>(*number);
}

double real_number(const JsonField& field) {
  const std::string* text = packed_text(field);
  if (text == nullptr) return field.as_real();
  const std::optional<double> number = parse_real(trim(*text));
  if (!number) field.fail_expecting("a number");
  return *number;
}

bool truth(const JsonField& field) {
  const std::string* text = packed_text(field);
  if (text == nullptr) return field.as_bool();
  if (equal_ignoring_case(*text, "true")) return true;
  if (!equal_ignoring_case(*text, "false")) field.fail_expecting("true or false");
  return false;
}

}  // namespace aieutil::design
