#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace aieutil::sim {

/// A workload that is built into the program, from sim/workloads/<name>.json.
struct BundledWorkload {
  std::string_view name;
  std::string_view text;

  [[nodiscard]] std::string board() const;
  [[nodiscard]] std::string description() const;
  [[nodiscard]] SharedSource source() const;
};

[[nodiscard]] std::span<const BundledWorkload> bundled_workloads();
/// Null if there is none of that name.
[[nodiscard]] const BundledWorkload* find_bundled(std::string_view name);
/// What `sim load` takes: a bundled workload's name, else a file. If it is neither, the error suggests a name.
[[nodiscard]] SharedSource open_workload(const std::string& name_or_path);

}  // namespace aieutil::sim
