#pragma once

#include <optional>
#include <span>

#include "boards/drm.hpp"
#include "driver/device.hpp"

namespace aieutil::boards {

/// The open file of a Versal partition, shared with the application. It must be closed before the next load, when zocl
/// drops references that it did not take. What the kernel refuses throws `Error`.
class PartitionFile {
 public:
  PartitionFile(KernelFile file, Geometry geometry, Partition partition)
      : geometry_(geometry), partition_(partition), file_(std::move(file)) {}

  void read(Tile tile, Offset offset, std::span<char> words) const;
  void mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) const;

  [[nodiscard]] std::optional<Resource> reserve(Unit unit, ResourceKind kind) const;
  [[nodiscard]] std::optional<std::uint8_t> reserve_broadcast(std::span<const Unit> units) const;
  void free(Resource resource) const;

  void attach(const KernelFile& buffer) const;
  void detach(const KernelFile& buffer) const;
  /// The kernel adds the buffer's address to the descriptor's. It does not check the length rightly; the caller must.
  void write_descriptor(Tile tile, std::uint8_t index, const Descriptor& descriptor, const KernelFile& buffer) const;

 private:
  [[nodiscard]] PartitionColumn column_of(Tile tile) const;
  [[nodiscard]] std::uint64_t address_of(Tile tile, Offset offset, std::size_t bytes) const;

  Geometry geometry_;
  Partition partition_;
  KernelFile file_;
};

}  // namespace aieutil::boards
