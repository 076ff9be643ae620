#pragma once

#include <string>

#include "analysis/check/survey.hpp"
#include "model/design.hpp"

namespace aieutil::check {

/// What messages call the parts of a design: the user's names where the files give them, else their places.
class Names {
 public:
  Names(const Design& design, bool counts_lines) : design_(design), counts_lines_(counts_lines) {}

  /// "instruction 14", or "line 14".
  [[nodiscard]] std::string instruction(std::uint32_t index) const;
  /// "out" for a channel to the host; else "in_cons (S2MM 0 of (0,2))".
  [[nodiscard]] std::string of(TileChannel on) const;
  /// "scale on core (0,2)".
  [[nodiscard]] std::string core(Tile tile) const;
  [[nodiscard]] std::string lock(Tile tile, unsigned number) const;

 private:
  const Design& design_;
  bool counts_lines_;
};

}  // namespace aieutil::check
