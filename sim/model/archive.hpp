#pragma once

// Turns state into compact bytes and back. A type lists its members once, for both ways:
//
//   static void saved(auto& self, auto& archive) { archive(self.x, self.y); }
//
// One that has `fields` for JSON (base/json_mapping.hpp) needs no second list.

#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/json_mapping.hpp"

namespace aieutil::sim {

/// Throws the `Error` for saved state that cannot be used.
void require_intact(bool intact);

template <typename T>
constexpr bool is_ordered_map = false;
template <typename Key, typename Value>
constexpr bool is_ordered_map<std::map<Key, Value>> = true;

class StateWriter {
 public:
  template <typename T>
  void put(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      put_text(value);
    } else if constexpr (json_mapping::is_optional<T>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (is_ordered_map<T>) {
      put(value.size());
      for (const auto& entry : value) put(entry.first), put(entry.second);
    } else if constexpr (json_mapping::is_vector<T> || json_mapping::is_array<T>) {
      if constexpr (json_mapping::is_vector<T>) put(value.size());
      for (const auto& element : value) put(element);
    } else if constexpr (json_mapping::StrongNumber<T>) {
      put(value.value);
    } else if constexpr (std::is_same_v<T, double>) {
      put_number(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::is_integral_v<T> || NamedEnum<T>) {
      put_number(static_cast<std::uint64_t>(value));
    } else if constexpr (requires { T::saved(value, *this); }) {
      T::saved(value, *this);
    } else {
      auto write = [this](std::string_view /*key*/, const auto& member) { this->put(member); };
      T::fields(value, write);
    }
  }

  void operator()(const auto&... members) { (put(members), ...); }
  [[nodiscard]] std::string take() { return std::move(bytes_); }

 private:
  void put_number(std::uint64_t number);
  void put_text(std::string_view text);

  std::string bytes_;
};

/// Any bytes give values of the right types or an `Error`; whether they make sense is for the caller to check.
class StateReader {
 public:
  explicit StateReader(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  void get(T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      value = get_text();
    } else if constexpr (json_mapping::is_optional<T>) {
      value = get<bool>() ? T{get<typename T::value_type>()} : T{};
    } else if constexpr (is_ordered_map<T>) {
      value.clear();
      for (auto left = get_number(); left > 0; --left) {
        get(value.try_emplace(value.end(), get<typename T::key_type>())->second);
      }
    } else if constexpr (json_mapping::is_vector<T>) {
      value.clear();
      for (auto left = get_number(); left > 0; --left) get(value.emplace_back());
    } else if constexpr (json_mapping::is_array<T>) {
      for (auto& element : value) get(element);
    } else if constexpr (json_mapping::StrongNumber<T>) {
      get(value.value);
    } else if constexpr (std::is_same_v<T, double>) {
      value = std::bit_cast<double>(get_number());
    } else if constexpr (NamedEnum<T>) {
      const std::uint64_t number = get_number();
      require_intact(number < enum_names(T{}).size());
      value = static_cast<T>(number);
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(get_number());
    } else if constexpr (requires { T::saved(value, *this); }) {
      T::saved(value, *this);
    } else {
      auto read = [this](std::string_view /*key*/, auto& member) { this->get(member); };
      T::fields(value, read);
    }
  }

  template <typename T>
  [[nodiscard]] T get() {
    T value{};
    get(value);
    return value;
  }

  void operator()(auto&... members) { (get(members), ...); }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::uint64_t get_number();
  std::string_view get_text();

  std::string_view rest_;
};

}  // namespace aieutil::sim
