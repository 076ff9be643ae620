#pragma once

// The xclbin packer turns every scalar into a string, and every empty list or object into "". These read a value in
// either form. So does the library with which XRT writes its JSON.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/json_field.hpp"

namespace aieutil::design {

/// Nothing if the member is absent or packed to "".
[[nodiscard]] std::optional<JsonField> member(const JsonField& parent, std::string_view key);
/// The elements of a list or the values of an object, in the file's order.
[[nodiscard]] std::vector<JsonField> items(const JsonField& parent, std::string_view key);
/// A whole number from 0 to `most`.
[[nodiscard]] std::uint64_t whole_number(const JsonField& field, std::uint64_t most = UINT64_MAX);
[[nodiscard]] std::uint8_t small_number(const JsonField& field, unsigned most = UINT8_MAX);
[[nodiscard]] double real_number(const JsonField& field);
[[nodiscard]] bool truth(const JsonField& field);

}  // namespace aieutil::design
