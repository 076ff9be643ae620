#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/source.hpp"
#include "model/stamp_log.hpp"

namespace aieutil::timestamps {

constexpr std::uint64_t names_limit = std::uint64_t{16} << 20;

struct IdNames {
  std::map<std::uint32_t, std::string> from_user;

  /// The user's name, else the vendor's own.
  [[nodiscard]] std::optional<std::string_view> find(Vendor vendor, std::uint32_t id) const;
};

/// Lines of an id and a name, a JSON object of the same, or the Ascend profiler's `--custom-input` file.
[[nodiscard]] IdNames read_id_names(const SharedSource& source);
/// No names without a path.
[[nodiscard]] IdNames read_id_names(const std::optional<std::string>& path);

}  // namespace aieutil::timestamps
