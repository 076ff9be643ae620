#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "arch/coordinates.hpp"
#include "base/source.hpp"
#include "formats/compiled/file_bytes.hpp"

namespace aieutil::design {

enum class SectionKind : std::uint32_t { pdi = 18, aie_metadata = 25, aie_partition = 32, aie_trace_metadata = 35 };

[[nodiscard]] bool is_xclbin(const Source& source);

/// The table of sections of an xclbin. Only the sections asked for are read.
class Xclbin {
 public:
  /// Throws `Error` if the header or the table is cut short.
  explicit Xclbin(SharedSource source);

  /// The first section of a kind that is not empty, or null. Throws `Error` if it lies outside the file.
  [[nodiscard]] SharedSource section(SectionKind kind) const;
  /// The section with the most metadata, or null.
  [[nodiscard]] SharedSource metadata() const;
  /// The leftmost partition that a Ryzen AI design can be loaded into.
  [[nodiscard]] std::optional<Partition> partition() const;
  /// Ryzen AI's, which are alternatives, or Versal's one. They last as long as this does.
  [[nodiscard]] std::vector<compiled::FileWindow> pdis() const;

 private:
  [[nodiscard]] std::optional<compiled::FileWindow> window(SectionKind kind) const;

  SharedSource source_;
  compiled::FileBytes table_;
};

}  // namespace aieutil::design
