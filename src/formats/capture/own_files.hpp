#pragma once

// Tells what `record` wrote in a capture's folder from what its user has put there.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace aieutil::capture {

/// The prefix of the folder that holds an overwritten capture until the new one has readings.
constexpr std::string_view set_aside_prefix = ".replaced-by-";

/// Whether `folder` has a manifest that `record` wrote, and not just a file of that name.
[[nodiscard]] bool has_own_manifest(const std::string& folder);

/// The files that `record` wrote, as paths from `folder`. Each manifest comes after the files that it lists.
[[nodiscard]] std::vector<std::string> own_files(const std::string& folder);

/// The path from `folder` of a file that `record` did not write, and whose name a new capture may need.
[[nodiscard]] std::optional<std::string> file_in_the_way(const std::string& folder);

/// Removes `own_files`, and the folders within `folder` that this leaves empty.
void remove_own_files(const std::string& folder);
/// The same, but the files go to the same places under `destination`. If one cannot, none does, and it throws `Error`.
void move_own_files(const std::string& folder, const std::string& destination);

}  // namespace aieutil::capture
