#pragma once

#include "array/register_access.hpp"
#include "base/source.hpp"
#include "model/design.hpp"

namespace aieutil::status {

/// amdxdna's core dump: the whole address space of each tile of a context, column by column. It has no header.
class CoreDump final : public RegisterAccess {
 public:
  /// The dump's first column is `first` of the array. Throws `Error` if its size does not fit.
  CoreDump(SharedSource bytes, const Geometry& geometry, ArrayColumn first);

  [[nodiscard]] Partition columns() const { return columns_; }

  [[nodiscard]] std::uint32_t read(Tile tile, Offset offset) override;
  [[noreturn]] void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) override;

 private:
  SharedSource bytes_;
  Geometry geometry_;
  Partition columns_;
};

/// The only array whose driver gives a dump.
[[nodiscard]] Geometry dumped_array();

/// By its size, and by stream switches that are set as no other file's bytes would be.
[[nodiscard]] bool looks_like_core_dump(const SharedSource& source);

}  // namespace aieutil::status
