#pragma once

// Building JSON. Besides what nlohmann_json converts by itself, these do: optionals (empty is null), strong numbers and
// named enums. A value that has `fields` goes through `to_json`.

#include <array>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>
#include <string_view>

#include "base/json_mapping.hpp"

namespace aieutil {

[[nodiscard]] Json text_or_null(std::string_view text);

// Out of line, because the library's own ways are compiled anew in each file, and for each length of a literal.
void assign_text(Json& json, std::string_view text);
void add_member(Json& object, std::string_view key, Json value);

/// An array of what `to_element` makes of each item.
template <typename Items, typename ToElement>
[[nodiscard]] Json json_list(const Items& items, ToElement to_element) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(Json(to_element(item)));
  return list;
}

/// How a long list is kept in a `Json`: as a binary value, which JSON text never holds, of this and then a closure.
struct LongList {
  std::size_t size;
  Json (*element)(const std::uint8_t* closure, std::size_t index);
};

/// As `json_list`, but each element is made while it is printed, so that the list takes no memory. A null is left out.
/// The value can only be printed, and only while `rows` and what `to_element` refers to last.
template <typename Rows, typename ToElement>
[[nodiscard]] Json long_list(const Rows& rows, ToElement to_element) {
  if (rows.empty()) return Json::array();
  const auto closure = [&rows, to_element](std::size_t index) -> Json { return to_element(rows[index]); };
  using Closure = std::remove_const_t<decltype(closure)>;
  using Bytes = std::array<std::uint8_t, sizeof closure>;
  const LongList list{rows.size(), [](const std::uint8_t* kept, std::size_t index) {
                        Bytes copy;
                        std::memcpy(copy.data(), kept, copy.size());
                        return std::bit_cast<Closure>(copy)(index);
                      }};
  std::vector<std::uint8_t> bytes(sizeof list + sizeof closure);
  std::memcpy(bytes.data(), &list, sizeof list);
  std::memcpy(bytes.data() + sizeof list, &closure, sizeof closure);
  return Json::binary(std::move(bytes));
}
template <typename Rows, typename ToElement>
Json long_list(const Rows&& rows, ToElement to_element) = delete;

/// The inverse of `from_json`. A `PackedList` becomes a `long_list`.
template <typename T>
[[nodiscard]] Json to_json(const T& value) {
  if constexpr (json_mapping::is_optional<T>) {
    return value ? to_json(*value) : Json();
  } else if constexpr (json_mapping::is_vector<T> || json_mapping::is_array<T>) {
    return json_list(value, to_json<typename T::value_type>);
  } else if constexpr (json_mapping::Packed<T>) {
    return long_list(value, to_json<typename T::PackedElement>);
  } else if constexpr (json_mapping::StrongNumber<T>) {
    return value.value;
  } else if constexpr (NamedEnum<T>) {
    return name_of(value);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, Json> ||
                       std::is_convertible_v<T, std::string_view>) {
    return value;
  } else {
    Json object = Json::object();
    auto write = [&object](std::string_view key, const auto& member) { add_member(object, key, to_json(member)); };
    T::fields(value, write);
    return object;
  }
}

}  // namespace aieutil

template <std::size_t length>
struct nlohmann::adl_serializer<char[length], void> {  // NOLINT(modernize-avoid-c-arrays)
  static void to_json(aieutil::Json& json, const char* text) { aieutil::assign_text(json, text); }
};

template <typename T>
struct nlohmann::adl_serializer<
    T, std::enable_if_t<aieutil::json_mapping::is_optional<T> || aieutil::json_mapping::StrongNumber<T>>> {
  static void to_json(aieutil::Json& json, const T& value) { json = aieutil::to_json(value); }
};
