#pragma once

// What the parts of the lowering share: the operations of one device, and what its values stand for.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "array/builder.hpp"
#include "base/error.hpp"
#include "formats/design/mlir_operations.hpp"

namespace aieutil::lowering {

using design::MlirOperation;
using Operations = std::span<const MlirOperation>;

/// An operation cannot be lowered. What it belongs to is left out, and the rest goes on.
class Omission : public Error {
 public:
  Omission(const MlirOperation& operation, std::string_view what) : Error("line {} has {}", operation.line, what) {}
};

struct Place {
  Tile tile;
  std::uint32_t number = 0;  ///< Of a lock or a channel, or a buffer's address.
};

struct Scope {
  Geometry geometry;
  std::map<std::string, Tile, std::less<>> tiles;
  std::map<std::string, Place, std::less<>> locks;
  std::map<std::string, Place, std::less<>> buffers;
  std::map<std::string, TileChannel, std::less<>> host_channels;
  std::map<std::string, std::uint64_t, std::less<>> constants;

  void note_constant(const MlirOperation& operation);
  /// These throw `Omission`.
  [[nodiscard]] std::uint64_t number(const MlirOperation& operation, std::string_view token) const;
  /// An attribute that is at most `most`.
  [[nodiscard]] std::uint32_t attribute(const MlirOperation& operation, std::string_view key,
                                        std::optional<std::uint32_t> otherwise = {},
                                        std::uint32_t most = UINT32_MAX) const;
  [[nodiscard]] Tile tile(const MlirOperation& operation, std::uint64_t column, std::uint64_t row) const;
  [[nodiscard]] DmaChannel channel(const MlirOperation& operation, Tile tile, std::string_view direction,
                                   std::string_view number) const;
  [[nodiscard]] const DmaRegisters& dma(Tile tile) const { return dma_of(geometry.generation, geometry.kind_of(tile)); }
};

template <typename Value>
[[nodiscard]] const Value& look_up(const std::map<std::string, Value, std::less<>>& values,
                                   const MlirOperation& operation, std::string_view name) {
  const auto found = values.find(name);
  if (found == values.end()) throw Omission(operation, "a value whose place is not known");
  return found->second;
}

/// The operations inside the regions of the first.
[[nodiscard]] Operations body_of(Operations from);
/// The label of the block that begins after an operation, if one does.
[[nodiscard]] std::string_view label_after(const MlirOperation& operation);
/// The labels that it goes to.
[[nodiscard]] std::vector<std::string_view> labels_in(const MlirOperation& operation);

struct LockUse {
  Place lock;
  bool acquires = false;
  std::int8_t value = 0;  ///< As in `LockStep`.
};
[[nodiscard]] LockUse lock_use(const MlirOperation& operation, const Scope& scope);

/// The bytes of so many elements of the first memref that an operation names, or of all of them.
[[nodiscard]] std::uint64_t bytes_of(const MlirOperation& operation, std::optional<std::uint64_t> elements);

struct ListedDescriptor {
  const MlirOperation* operation = nullptr;
  std::string_view label;  ///< Of its block.
  Descriptor descriptor;   ///< Without `next`.
};
/// Each `aie.dma_bd` of a region, with the locks around it.
[[nodiscard]] std::vector<ListedDescriptor> descriptors_in(Operations body, Tile tile, const Scope& scope);

/// The text of a program for the assembler.
[[nodiscard]] std::string lower_core(Operations body, Tile tile, Scope scope);
void lower_sequence(Operations body, Scope scope, compiled::Builder& run);

}  // namespace aieutil::lowering
