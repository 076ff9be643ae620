#pragma once

// Small operations on lists that C++20 lacks.

#include <functional>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace aieutil {

/// The first item whose `key` equals `value`; null if there is none.
template <typename Items, typename Value, typename Key = std::identity>
[[nodiscard]] auto find_by(Items&& items, const Value& value, Key key = {}) -> decltype(&*std::begin(items)) {
  for (auto& item : items) {
    if (std::equal_to{}(std::invoke(key, item), value)) return &item;
  }
  return nullptr;
}

template <typename Items, typename Value, typename Key = std::identity>
[[nodiscard]] bool contains(const Items& items, const Value& value, Key key = {}) {
  return find_by(items, value, key) != nullptr;
}

template <typename Item>
void add_once(std::vector<Item>& items, std::type_identity_t<Item> item) {
  if (!contains(items, item)) items.push_back(std::move(item));
}

/// A vector of what `make` gives for each item.
template <typename Items, typename Make>
[[nodiscard]] auto transformed(const Items& items, Make make) {
  std::vector<std::remove_cvref_t<decltype(std::invoke(make, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(make, item));
  return results;
}

/// The `text_of` each item, with `separator` between.
template <typename Items, typename TextOf = std::identity>
[[nodiscard]] std::string join_each(const Items& items, std::string_view separator, TextOf text_of = {}) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text.append(before).append(std::invoke(text_of, item));
    before = separator;
  }
  return text;
}

template <typename Numbers>
[[nodiscard]] std::string join_numbers(const Numbers& numbers, std::string_view separator) {
  return join_each(numbers, separator, [](auto number) { return std::to_string(number); });
}

/// "a", "a and b", "a, b and c".
[[nodiscard]] inline std::string join_with_and(std::vector<std::string> names) {
  if (names.size() < 2) return join_each(names, "");
  const std::string last = std::move(names.back());
  names.pop_back();
  return join_each(names, ", ") + " and " + last;
}

}  // namespace aieutil
