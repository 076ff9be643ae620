#pragma once

#include <vector>

#include "base/source.hpp"
#include "plan/ini/selector.hpp"

namespace aieutil::settings {

struct IniSetting {
  Phrase key;
  /// As written, with any quotes and comment. A list that runs on over several lines has a phrase for each.
  std::vector<Phrase> value;
};

struct IniSection {
  /// Empty for what comes before the first header.
  Phrase name;
  std::vector<IniSetting> settings;
};

/// The sections as written, repeats included. Reads what the writer meant, and warns of each thing for which XRT would
/// drop the whole file. Throws `Error` for a file that is too large or is no text.
[[nodiscard]] std::vector<IniSection> read_ini(const SharedSource& source, Diagnostics& diagnostics);

/// The part of `whole` that `part` points into, at its own column.
[[nodiscard]] Phrase part_of(const Phrase& whole, std::string_view part);

}  // namespace aieutil::settings
