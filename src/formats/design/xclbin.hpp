#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "arch/coordinates.hpp"
#include "base/source.hpp"

namespace aieutil::design {

enum class SectionKind : std::uint32_t { aie_metadata = 25, aie_partition = 32, aie_trace_metadata = 35 };

[[nodiscard]] bool is_xclbin(const Source& source);

/// The table of sections of an xclbin. Only the sections asked for are read.
class Xclbin {
 public:
  /// Throws `Error` if the header or the table is cut short.
  explicit Xclbin(SharedSource source);

  /// The first section of a kind that is not empty, or null. Throws `Error` if it lies outside the file.
  [[nodiscard]] SharedSource section(SectionKind kind) const;
  /// The first place that a Ryzen AI design allows itself.
  [[nodiscard]] std::optional<Partition> partition() const;

 private:
  SharedSource source_;
  std::string table_;
};

}  // namespace aieutil::design
