#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace aieutil::design {

/// One MLIR operation as a flat list of tokens, which is all that finding trace set-up takes.
struct MlirOperation {
  /// "aie.tile".
  std::string name;
  /// "%tile_0_2", or empty.
  std::string result;
  /// Those that follow the name, up to the next operation. Strings have lost their quotes.
  std::vector<std::string> tokens;
  std::uint64_t line = 0;
  /// How many braces are open around it.
  std::int64_t depth = 0;

  /// Empty past the end.
  [[nodiscard]] std::string_view token(std::size_t index) const {
    return index < tokens.size() ? std::string_view(tokens[index]) : std::string_view();
  }
  /// The token after `key =`.
  [[nodiscard]] std::optional<std::string_view> attribute(std::string_view key) const;
  /// The tokens that begin with `sigil`: '%' for operands, '@' for symbols.
  [[nodiscard]] std::vector<std::string_view> marked(char sigil) const;
};

/// A decimal or hexadecimal integer. A negative one is in two's complement.
[[nodiscard]] std::optional<std::uint64_t> mlir_integer(std::string_view token);

/// In the file's order, without comments.
void for_each_mlir_operation(const SharedSource& text, const std::function<void(const MlirOperation&)>& take);

}  // namespace aieutil::design
