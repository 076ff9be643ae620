#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.hpp"
#include "base/source.hpp"

namespace aieutil {

struct JsonDocument;

/// A place in a parsed document. Each accessor returns the value or throws an `Error` that names the file, the line
/// and the field: "w.json:4: kernels[0].cycles: expected a whole number from 1 to 1000, found 'fast'".
/// It shares the ownership of the document.
class JsonField {
 public:
  /// Over a copy of a value that the program built, which has no lines.
  JsonField(const Json& root, std::string_view file);
  explicit JsonField(std::shared_ptr<const JsonDocument> document);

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

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_object() const;

  [[nodiscard]] bool as_bool() const;
  [[nodiscard]] const std::string& as_string() const;
  [[nodiscard]] double as_real() const;
  [[nodiscard]] std::uint64_t as_unsigned(std::uint64_t least = 0,
                                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
  [[nodiscard]] std::int64_t as_signed(std::int64_t least = std::numeric_limits<std::int64_t>::min(),
                                       std::int64_t most = std::numeric_limits<std::int64_t>::max()) const;

  /// As JSON text on one line.
  [[nodiscard]] std::string dump() const { return dump_json(*json_); }
  [[nodiscard]] const Json& json() const { return *json_; }
  [[noreturn]] void fail(std::string_view problem) const;
  /// Fails with "expected <what>, found <this value>".
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  [[nodiscard]] JsonField child(const Json& json, std::string_view key) const;
  [[nodiscard]] const Json& as_object() const;

  std::shared_ptr<const JsonDocument> document_;
  const Json* json_;
  std::string path_;
};

constexpr std::size_t json_depth_limit = 64;

/// Parses UTF-8 text that begins on `first_line` of `file`. A key given twice in one object is an error.
[[nodiscard]] JsonField parse_json(std::string_view text, std::string_view file, std::uint32_t first_line = 1);
/// Parses a user's file in any of its encodings, unless it is over `limit` bytes. `kind` is as for `read_all`.
[[nodiscard]] JsonField read_json(const SharedSource& source, std::uint64_t limit, std::string_view kind);

/// The lists of a JSON file that may be too long to hold: every array that is the value of `key`.
struct LongLists {
  std::string_view key;
  /// Gets each element in turn, with the place of its list among the file's, from 0.
  std::function<void(std::size_t list, const JsonField& element)> take;
};

/// Parses a file in the memory of one element of `lists` and of all that lies outside them, which is returned with
/// those lists empty.
[[nodiscard]] JsonField read_json_by_element(const SharedSource& source, const LongLists& lists);

}  // namespace aieutil
