#pragma once

// Maps plain values to JSON and back from one list of their fields, so that writer and reader cannot disagree:
//
//   struct Point {
//     unsigned x = 0;
//     static void fields(auto& self, auto& field) { field("x", self.x); }
//   };
//
// Numbers, strings, strong types, named enums, optionals, vectors and arrays map by themselves. `to_json` is in
// base/json.hpp, so that a reader need not compile the JSON library.
// When reading, a missing optional or vector is empty; any other missing field is an error. A struct that has
// `void validate(const JsonField&) const` gets the last word on what was read.

#include <array>
#include <limits>
#include <type_traits>

#include "base/enum_names.hpp"
#include "base/json_field.hpp"

namespace aieutil {
namespace json_mapping {

template <typename T>
constexpr bool is_optional = false;
template <typename T>
constexpr bool is_optional<std::optional<T>> = true;
template <typename T>
constexpr bool is_vector = false;
template <typename T>
constexpr bool is_vector<std::vector<T>> = true;
template <typename T>
constexpr bool is_array = false;
template <typename T, std::size_t size>
constexpr bool is_array<std::array<T, size>> = true;
template <typename T>
concept StrongNumber = std::is_arithmetic_v<typename T::Value>;
template <typename T>
concept Packed = requires {
  typename T::PackedElement;
};

}  // namespace json_mapping

template <typename T>
[[nodiscard]] T from_json(const JsonField& field) {
  if constexpr (json_mapping::is_optional<T>) {
    return field.is_null() ? T{} : T{from_json<typename T::value_type>(field)};
  } else if constexpr (json_mapping::is_vector<T> || json_mapping::is_array<T>) {
    const std::vector<JsonField> elements = field.elements();
    T list{};
    if constexpr (json_mapping::is_vector<T>) list.resize(elements.size());
    if (list.size() != elements.size()) field.fail_expecting("a list of " + std::to_string(list.size()));
    for (std::size_t at = 0; at < list.size(); ++at) list[at] = from_json<typename T::value_type>(elements[at]);
    return list;
  } else if constexpr (json_mapping::Packed<T>) {
    T list;
    for (const JsonField& element : field.elements()) list.push_back(from_json<typename T::PackedElement>(element));
    return list;
  } else if constexpr (NamedEnum<T>) {
    const std::optional<T> known = enum_from_name<T>(field.as_string());
    if (!known) field.fail_expecting("a name that this version knows");
    return *known;
  } else if constexpr (json_mapping::StrongNumber<T>) {
    return T{from_json<typename T::Value>(field)};
  } else if constexpr (std::is_same_v<T, bool>) {
    return field.as_bool();
  } else if constexpr (std::is_floating_point_v<T>) {
    return field.as_real();
  } else if constexpr (std::is_unsigned_v<T>) {
    return static_cast<T>(field.as_unsigned(0, std::numeric_limits<T>::max()));
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(field.as_signed(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return field.as_string();
  } else {
    T value{};
    auto read = [&field]<typename Member>(std::string_view key, Member& member) {
      constexpr bool may_be_missing = json_mapping::is_optional<Member> || json_mapping::is_vector<Member>;
      if (!may_be_missing || field.find(key)) member = from_json<Member>(field[key]);
    };
    T::fields(value, read);
    if constexpr (requires { value.validate(field); }) value.validate(field);
    return value;
  }
}

}  // namespace aieutil
