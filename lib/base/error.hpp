#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace aieutil {

/// A failure that ends a command with status 1. The message says where, what was found and what to do.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A wrong command line: status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Whoever was reading our output has stopped, as `head` does. That is their choice and needs no message.
class ClosedPipe : public Error {
 public:
  using Error::Error;
};

/// An `Error` that reads "<action>: <the system's text for error_number>".
[[nodiscard]] Error system_error(std::string_view action, int error_number);

}  // namespace aieutil
