#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/json_field.hpp"
#include "base/source.hpp"

namespace aieutil {

/// The lists of a JSON file that may be too long to hold: every array that is the value of `key`.
struct LongLists {
  std::string_view key;
  /// Gets each element in turn, with the place of its list among the file's, from 0.
  std::function<void(std::size_t list, const JsonField& element)> take;
};

/// Parses a file in the memory of one element of `lists` and of all that lies outside them, which is returned with
/// those lists empty. Errors name the file and the line.
[[nodiscard]] JsonField read_json_by_element(const SharedSource& source, const LongLists& lists);

}  // namespace aieutil
