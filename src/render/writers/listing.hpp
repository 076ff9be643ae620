#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "render/writers/section.hpp"

namespace aieutil {

/// What `list` prints: rows of JSON scalars under one set of keys.
struct Listing {
  std::vector<std::string> keys;
  std::vector<std::vector<Json>> rows;
  /// The text to show when there are no rows.
  std::string if_empty;
};

void print(const Listing& listing, Page& page);
/// An array of objects.
[[nodiscard]] Json report_json(const Listing& listing);

}  // namespace aieutil
