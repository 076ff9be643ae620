#pragma once

#include <cstdint>
#include <cstring>
#include <deque>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "base/json_mapping.hpp"

namespace aieutil {

/// Numbers texts, and keeps each once. It only grows, so lists in one thread can share it.
class TextPool {
 public:
  [[nodiscard]] std::uint32_t number_of(std::string_view text);
  [[nodiscard]] const std::string& text(std::uint32_t number) const { return texts_[number]; }

 private:
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

/// The bytes of a `PackedList`'s elements.
class PackedStore {
 public:
  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] const char* bytes_of(std::size_t index) const;
  void push_back(std::string_view bytes) { places_.push_back(put(bytes)); }
  /// Reuses the element's room if the new bytes fit.
  void replace(std::size_t index, std::string_view bytes);
  /// Keeps the elements that `order` names, in that order.
  void arrange(const std::vector<std::size_t>& order);

 private:
  struct Place {
    std::uint32_t block = 0;
    std::uint32_t offset = 0;
    std::uint32_t room = 0;
  };
  Place put(std::string_view bytes);

  std::vector<std::string> blocks_;
  std::deque<Place> places_;
};

/// A long list of values that have `fields`, most of them empty optionals or texts that recur. Each takes only the
/// bytes of the fields that it has. Copies of a list share their memory until one of them is changed.
template <typename T>
class PackedList {
 public:
  using PackedElement = T;

  struct Iterator {
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    const PackedList* list = nullptr;
    std::size_t index = 0;

    T operator*() const { return (*list)[index]; }
    Iterator& operator++() {
      ++index;
      return *this;
    }
    Iterator operator++(int) { return {list, index++}; }
    friend bool operator==(const Iterator&, const Iterator&) = default;
  };

  /// An empty list for what is made from this one's elements. The texts that both hold are kept once.
  template <typename Made>
  [[nodiscard]] PackedList<Made> list_sharing_texts() const {
    PackedList<Made> list;
    list.texts_ = texts_;
    return list;
  }

  [[nodiscard]] std::size_t size() const { return store_ ? store_->size() : 0; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }

  /// A copy. To change an element, use `update`. Throws past the end.
  [[nodiscard]] T operator[](std::size_t index) const {
    if (!store_) throw std::out_of_range("an empty list has no element");
    T value;
    const char* bytes = store_->bytes_of(index);
    unpack(bytes, value);
    return value;
  }

  void push_back(const T& value) { own_store().push_back(packed(value)); }

  template <typename Change>
  void update(std::size_t index, Change change) {
    T value = (*this)[index];
    change(value);
    own_store().replace(index, packed(value));
  }

  /// Keeps the elements that `order` names, each at most once, in that order.
  void arrange(const std::vector<std::size_t>& order) { own_store().arrange(order); }

 private:
  template <typename Other>
  friend class PackedList;

  PackedStore& own_store() {
    if (!store_) store_ = std::make_shared<PackedStore>();
    if (store_.use_count() > 1) store_ = std::make_shared<PackedStore>(*store_);
    return *store_;
  }

  std::string packed(const T& value) {
    if (!texts_) texts_ = std::make_shared<TextPool>();
    std::string bytes;
    bytes.reserve(sizeof value);
    pack(bytes, value);
    return bytes;
  }

  template <typename Member>
  void pack(std::string& bytes, const Member& member) {
    if constexpr (json_mapping::is_optional<Member>) {
      bytes += static_cast<char>(member.has_value());
      if (member) pack(bytes, *member);
    } else if constexpr (json_mapping::is_vector<Member>) {
      pack(bytes, static_cast<std::uint32_t>(member.size()));
      for (const auto& element : member) pack(bytes, element);
    } else if constexpr (std::is_same_v<Member, std::string>) {
      pack(bytes, texts_->number_of(member));
    } else if constexpr (std::is_trivially_copyable_v<Member>) {
      bytes.append(reinterpret_cast<const char*>(&member), sizeof member);
    } else {
      auto write = [&](const char* /*key*/, const auto& part) { this->pack(bytes, part); };
      Member::fields(member, write);
    }
  }

  template <typename Member>
  void unpack(const char*& bytes, Member& member) const {
    if constexpr (json_mapping::is_optional<Member>) {
      if (*bytes++ != 0) unpack(bytes, member.emplace(typename Member::value_type{}));
    } else if constexpr (json_mapping::is_vector<Member>) {
      member.resize(unpack_number(bytes));
      for (auto& element : member) unpack(bytes, element);
    } else if constexpr (std::is_same_v<Member, std::string>) {
      member = texts_->text(unpack_number(bytes));
    } else if constexpr (std::is_trivially_copyable_v<Member>) {
      std::memcpy(static_cast<void*>(&member), bytes, sizeof member);
      bytes += sizeof member;
    } else {
      auto read = [&](const char* /*key*/, auto& part) { this->unpack(bytes, part); };
      Member::fields(member, read);
    }
  }

  std::uint32_t unpack_number(const char*& bytes) const {
    std::uint32_t number = 0;
    unpack(bytes, number);
    return number;
  }

  std::shared_ptr<PackedStore> store_;
  std::shared_ptr<TextPool> texts_;
};

}  // namespace aieutil
