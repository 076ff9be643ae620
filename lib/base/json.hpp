#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/output.hpp"
#include "base/source.hpp"

namespace aieutil {

/// A JSON value whose members keep their order. nlohmann_json parses and prints it, in one source file, so that the
/// rest of the project does not compile that header.
class Json {
 public:
  using Array = std::vector<Json>;
  using Member = std::pair<std::string, Json>;
  using Object = std::vector<Member>;
  /// An array whose elements are made one at a time while it is printed, so that a long one takes no memory.
  struct LongList {
    std::size_t size = 0;
    std::function<Json(std::size_t index)> element;
  };
  using Value =
      std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, Array, Object, LongList>;

  Json();
  Json(std::nullptr_t);
  Json(bool truth);
  Json(std::int64_t number);
  Json(std::uint64_t number);
  template <std::integral Integer>
  Json(Integer number) : Json(static_cast<std::int64_t>(number)) {}
  /// Not-a-number and the infinities become null.
  Json(double number);
  Json(const char* text);
  Json(std::string_view text);
  Json(std::string text);
  Json(Array elements);
  Json(Object members);
  Json(LongList list);
  template <typename T>
  Json(const std::optional<T>& maybe) : Json(maybe ? Json(*maybe) : Json()) {}

  // Out of line: the variant's code is large.
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  [[nodiscard]] static Json object(std::initializer_list<Member> members = {});
  [[nodiscard]] static Json array();

  /// Adds or replaces a member of an object.
  Json& set(std::string_view key, Json value);
  /// Appends to an array.
  Json& push(Json element);
  [[nodiscard]] const Json* find(std::string_view key) const;

  [[nodiscard]] const Value& value() const { return value_; }
  [[nodiscard]] Value& value() { return value_; }
  [[nodiscard]] bool is_null() const { return std::holds_alternative<std::nullptr_t>(value_); }
  /// Where the parser found it; 0 for a value that the program built.
  [[nodiscard]] std::uint32_t line() const { return line_; }
  void set_line(std::uint32_t line) { line_ = line; }

 private:
  Value value_;
  std::uint32_t line_ = 0;
};

constexpr std::size_t json_depth_limit = 64;

/// Parses UTF-8 text. An error names `file` and the line. A key given twice in one object is an error.
[[nodiscard]] Json parse_json(std::string_view text, std::string_view file);
/// Parses a user's file in any of its encodings, unless it is over `limit` bytes. `kind` is as for `read_all`.
[[nodiscard]] Json read_json(const SharedSource& source, std::uint64_t limit, std::string_view kind);

/// The value is the indentation of one level.
enum class JsonLayout : std::uint8_t { one_line = 0, indented = 2, as_xbutil = 4 };

/// The text of `dump_json` and a newline, written as it is made.
void write_json(const Json& json, Output& output, JsonLayout layout = JsonLayout::indented);
/// Valid UTF-8 with no raw control character and no final newline.
[[nodiscard]] std::string dump_json(const Json& json, JsonLayout layout = JsonLayout::one_line);

}  // namespace aieutil
