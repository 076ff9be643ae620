#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "plan/ini/assignments.hpp"
#include "plan/ini/selector.hpp"

namespace aieutil::settings {

/// One entry of a list, split at its colons and without blanks, to be read from left to right.
class ListEntry {
 public:
  ListEntry(Phrase written, const Key& key, Diagnostics& diagnostics);

  [[nodiscard]] const Phrase& written() const { return written_; }
  [[nodiscard]] const Key& key() const { return *key_; }
  /// The number of fields not yet taken.
  [[nodiscard]] std::size_t remaining() const { return fields_.size() - next_; }
  /// The text of a field not yet taken; empty past the last.
  [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool is_all(std::size_t ahead = 0) const;
  /// Whether it starts as a number or a tile does, which no name does.
  [[nodiscard]] bool is_numeric(std::size_t ahead = 0) const;
  Phrase take();

  /// Takes `all`, a tile, a column or a range of them, leaving at least `spared` fields.
  [[nodiscard]] std::optional<Place> take_tiles(std::size_t spared);
  /// Takes a graph and a kernel, buffer or port.
  [[nodiscard]] Place take_names();
  /// Takes a name, or nothing for `all`.
  [[nodiscard]] std::optional<Phrase> take_name();

  /// Reports the entry as wrong, at the field last taken.
  std::nullopt_t fail(std::string_view problem) const;
  /// Says what XRT would do with an entry that is read here as it was meant.
  void xrt_would(std::string_view reaction, std::string_view remedy) const;

 private:
  [[nodiscard]] std::optional<WrittenTile> take_tile();

  Phrase written_;
  const Key* key_;
  Diagnostics* diagnostics_;
  std::vector<Phrase> fields_;
  std::size_t next_ = 0;
};

/// Without the empty ones, and at most `ini_entry_limit`.
[[nodiscard]] std::vector<ListEntry> entries_of(const Assignment& assignment, Diagnostics& diagnostics);

}  // namespace aieutil::settings
