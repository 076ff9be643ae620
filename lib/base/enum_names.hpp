#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace aieutil {

/// An enum that counts from 0 and has `enum_names(Enum)` beside it, an array of its names in order.
template <typename Enum>
concept NamedEnum = requires(Enum value) {
  enum_names(value);
};

template <NamedEnum Enum>
[[nodiscard]] constexpr std::string_view name_of(Enum value) {
  return enum_names(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
[[nodiscard]] constexpr std::optional<Enum> enum_from_name(std::string_view name) {
  const auto names = enum_names(Enum{});
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

}  // namespace aieutil
