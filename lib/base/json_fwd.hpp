#pragma once

// The name of the JSON type, and its printing. To build a value, include base/json.hpp.

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <type_traits>

#include "base/enum_names.hpp"
#include "base/output.hpp"

namespace aieutil {

using Json = nlohmann::ordered_json;

/// The value is the indentation of one level.
enum class JsonLayout : std::uint8_t { one_line = 0, indented = 2, as_xbutil = 4 };

/// Valid UTF-8 with no raw control character and no final newline. Not-a-number and the infinities become null.
[[nodiscard]] std::string dump_json(const Json& json, JsonLayout layout = JsonLayout::one_line);
/// The text of `dump_json` and a newline, written as it is made. `restyle` may change each element of a long list.
void write_json(const Json& json, Output& output, JsonLayout layout = JsonLayout::indented,
                void (*restyle)(Json&) = nullptr);
/// A scalar as a table's cell: text without quotes, and nothing for null.
[[nodiscard]] std::string plain_text(const Json& scalar);

}  // namespace aieutil

/// Here, so that no file can see the type and write an enum as its number.
/// GCC 11 ignores a constraint on such a specialisation, hence `enable_if`.
template <typename Enum>
struct nlohmann::adl_serializer<Enum, std::enable_if_t<aieutil::NamedEnum<Enum>>> {
  static void to_json(auto& json, Enum value) { json = aieutil::name_of(value); }
};
