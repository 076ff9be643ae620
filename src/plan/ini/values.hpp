#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "plan/ini/keys.hpp"
#include "plan/ini/settings.hpp"

namespace aieutil::settings {

/// A value without its quotes and its comment. Warns where XRT would keep them as part of the value.
[[nodiscard]] Phrase bare_value(const Phrase& written, const Key& key, Diagnostics& diagnostics);
[[nodiscard]] std::string without_blanks(std::string_view text);

/// `true`, `on`, `yes` or `1` and their opposites, in any case.
[[nodiscard]] std::optional<bool> parse_flag(std::string_view text);
/// Bytes, with K, M or G for powers of 1024.
[[nodiscard]] std::optional<std::uint64_t> parse_size(std::string_view text);

// Each reports a value that makes no sense as an error and returns nothing, and warns of one that only XRT misreads.
[[nodiscard]] std::optional<bool> read_flag(const Phrase& value, Diagnostics& diagnostics);
[[nodiscard]] std::optional<std::uint32_t> read_number(const Phrase& value, const Key& key, Diagnostics& diagnostics);
/// In lower case.
[[nodiscard]] std::optional<std::string> read_choice(const Phrase& value, const Key& key, Diagnostics& diagnostics);
[[nodiscard]] std::optional<std::uint64_t> read_size(const Phrase& value, Diagnostics& diagnostics);
[[nodiscard]] std::optional<StartTime> read_time(const Phrase& value, Diagnostics& diagnostics);

}  // namespace aieutil::settings
