#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace aieutil::testing {

/// The message of the `Error` that `action` throws; empty if it throws none.
template <typename Action>
[[nodiscard]] std::string error_from(Action&& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

/// For `CHECK(text == Containing{"part"})`, which shows both texts when it fails.
struct Containing {
  std::string part;

  friend bool operator==(std::string_view text, const Containing& wanted) {
    return text.find(wanted.part) != std::string_view::npos;
  }
  friend std::ostream& operator<<(std::ostream& out, const Containing& wanted) {
    return out << "text containing \"" << wanted.part << '"';
  }
};

}  // namespace aieutil::testing
