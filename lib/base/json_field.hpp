#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace aieutil {

/// A place in a parsed document. Each accessor returns the value or throws an `Error` that names the file, the line
/// and the field: "w.json:4: kernels[0].cycles: expected a whole number from 1 to 1000, found 'fast'".
/// The document and the file name must outlive it.
class JsonField {
 public:
  JsonField(const Json& root, std::string_view file) : json_(&root), file_(file) {}

  /// A member that must be there.
  [[nodiscard]] JsonField operator[](std::string_view key) const;
  /// A member that may be absent or null.
  [[nodiscard]] std::optional<JsonField> find(std::string_view key) const;
  /// The elements of an array.
  [[nodiscard]] std::vector<JsonField> elements() const;
  /// The keys and values of an object, in the file's order.
  [[nodiscard]] std::vector<std::pair<std::string, JsonField>> members() const;
  /// Refuses any member not named, with a suggestion.
  void allow_only(std::span<const std::string> keys) const;

  [[nodiscard]] bool as_bool() const;
  [[nodiscard]] const std::string& as_string() const;
  [[nodiscard]] double as_real() const;
  [[nodiscard]] std::uint64_t as_unsigned(std::uint64_t least = 0,
                                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
  [[nodiscard]] std::int64_t as_signed(std::int64_t least = std::numeric_limits<std::int64_t>::min(),
                                       std::int64_t most = std::numeric_limits<std::int64_t>::max()) const;

  [[nodiscard]] const Json& json() const { return *json_; }
  [[noreturn]] void fail(std::string_view problem) const;
  /// Fails with "expected <what>, found <this value>".
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  [[nodiscard]] JsonField child(const Json& json, std::string_view key) const;
  [[nodiscard]] const Json::Object& as_object() const;

  const Json* json_;
  std::string_view file_;
  std::string path_;
};

}  // namespace aieutil
