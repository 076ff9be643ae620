#include "base/json_field.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil {
namespace {

std::string describe_value(const Json& json) {
  if (const auto* text = std::get_if<std::string>(&json.value())) return "the text " + quote(*text);
  if (const auto* list = std::get_if<Json::Array>(&json.value())) return "a list of " + count_of(list->size(), "item");
  if (std::holds_alternative<Json::Object>(json.value())) return "an object";
  return dump_json(json);
}

template <typename Integer>
std::optional<Integer> whole_number(const Json& json) {
  const auto fit = [](auto number) {
    return std::in_range<Integer>(number) ? std::optional(static_cast<Integer>(number)) : std::nullopt;
  };
  if (const auto* number = std::get_if<std::uint64_t>(&json.value())) return fit(*number);
  if (const auto* number = std::get_if<std::int64_t>(&json.value())) return fit(*number);
  // Some writers spell 1000 as 1000.0 or 1e3.
  const auto* real = std::get_if<double>(&json.value());
  if (real == nullptr || std::abs(*real) > 0x1p53 || std::floor(*real) != *real) return std::nullopt;
  return fit(static_cast<std::int64_t>(*real));
}

template <typename Integer>
Integer bounded_number(const JsonField& field, Integer least, Integer most) {
  const auto number = whole_number<Integer>(field.json());
  if (number && *number >= least && *number <= most) return *number;
  field.fail_expecting(most == std::numeric_limits<Integer>::max()
                           ? fmt::format("a whole number of at least {}", least)
                           : fmt::format("a whole number from {} to {}", least, most));
}

}  // namespace

JsonField JsonField::child(const Json& json, std::string_view key) const {
  JsonField field(json, file_);
  field.path_.append(path_).append(path_.empty() || key.starts_with('[') ? "" : ".").append(key.substr(0, 80));
  return field;
}

const Json::Object& JsonField::as_object() const {
  const auto* object = std::get_if<Json::Object>(&json_->value());
  if (object == nullptr) fail_expecting("an object");
  return *object;
}

JsonField JsonField::operator[](std::string_view key) const {
  std::optional<JsonField> member = find(key);
  if (!member) fail(fmt::format("the field {} is missing", quote(key)));
  return std::move(*member);
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
  const Json::Object& object = as_object();
  const auto member = std::ranges::find(object, key, &Json::Member::first);
  if (member == object.end() || member->second.is_null()) return std::nullopt;
  return child(member->second, key);
}

std::vector<JsonField> JsonField::elements() const {
  const auto* list = std::get_if<Json::Array>(&json_->value());
  if (list == nullptr) fail_expecting("a list");
  std::vector<JsonField> fields;
  fields.reserve(list->size());
  for (const Json& element : *list) fields.push_back(child(element, fmt::format("[{}]", fields.size())));
  return fields;
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
  std::vector<std::pair<std::string, JsonField>> fields;
  for (const auto& [key, value] : as_object()) fields.emplace_back(key, child(value, key));
  return fields;
}

void JsonField::allow_only(std::span<const std::string> keys) const {
  for (const auto& [key, value] : as_object()) {
    if (std::ranges::find(keys, key) == keys.end()) child(value, key).fail("unknown field; " + suggest(key, keys));
  }
}

bool JsonField::as_bool() const {
  const auto* truth = std::get_if<bool>(&json_->value());
  if (truth == nullptr) fail_expecting("true or false");
  return *truth;
}

const std::string& JsonField::as_string() const {
  const auto* text = std::get_if<std::string>(&json_->value());
  if (text == nullptr) fail_expecting("text in quotes");
  return *text;
}

double JsonField::as_real() const {
  if (const auto* number = std::get_if<double>(&json_->value())) return *number;
  if (const auto* number = std::get_if<std::uint64_t>(&json_->value())) return static_cast<double>(*number);
  if (const auto* number = std::get_if<std::int64_t>(&json_->value())) return static_cast<double>(*number);
  fail_expecting("a number");
}

std::uint64_t JsonField::as_unsigned(std::uint64_t least, std::uint64_t most) const {
  return bounded_number(*this, least, most);
}

std::int64_t JsonField::as_signed(std::int64_t least, std::int64_t most) const {
  return bounded_number(*this, least, most);
}

void JsonField::fail(std::string_view problem) const {
  const std::string line = json_->line() == 0 ? "" : fmt::format(":{}", json_->line());
  throw Error("{}{}: {}{}{}", file_, line, printable(path_), path_.empty() ? "" : ": ", problem);
}

void JsonField::fail_expecting(std::string_view what) const {
  fail(fmt::format("expected {}, found {}", what, describe_value(*json_)));
}

}  // namespace aieutil
